/* Finding a body's variables and facets by the names that users type. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include "print.h"

#define NO_NAME SIZE_MAX

/* A hash table of strings, which are numbered in the order of their arrival and are not copied. */
typedef struct {
    const char **names;
    size_t count, longest;
    size_t *slots, mask; /* A slot holds a number plus one, or 0. */
} name_index;

name_index new_name_index(size_t room);

/* Takes the next number even if the name is there already; the earlier one is still the one found.
 */
void add_name(name_index *index, const char *name);

/* The number of the name that is the first `length` bytes of `text`, or NO_NAME. */
size_t look_up_name(const name_index *index, const char *text, size_t length);

name_index index_variables(const billiard_body *body);
name_index index_facets(const billiard_body *body);

/* How many facet numbers there are, without the work that billiard_body_info() may do. */
size_t count_facets(const billiard_body *body);

/* Says that `option` names an unknown `kind` of thing, with the nearest names, and yields MISUSED.
 */
outcome refuse_unknown(const name_index *index, const char *option, const char *kind,
                       const char *text, size_t length);

#endif
