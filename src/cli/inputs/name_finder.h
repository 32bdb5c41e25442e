/* Finds names in a list. */
#ifndef CLI_INPUTS_NAME_FINDER_H
#define CLI_INPUTS_NAME_FINDER_H

#include "print.h"

#define NOT_FOUND SIZE_MAX

typedef struct {
    const char *name;
    size_t number;
} numbered_name;

typedef struct {
    size_t count;
    numbered_name *sorted; /* Points to the caller's names. */
} name_finder;

/* Free the finder whatever the outcome. */
outcome make_name_finder(size_t count, const char *const *names, name_finder *finder);
void free_name_finder(name_finder *finder);

/* The number of a name in the list, or NOT_FOUND. */
size_t find_name(const name_finder *finder, const char *name);

/* Likewise, but where no name is equal, takes the only one that differs in no more than R and
 * spreadsheets change: case, punctuation, and an X before a leading digit. */
size_t find_name_loosely(const name_finder *finder, const char *name);

/* A name that the list holds twice, or NULL. */
const char *repeated_name(const name_finder *finder);

#endif
