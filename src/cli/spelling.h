/* Guessing which name a user meant. */
#ifndef CLI_SPELLING_H
#define CLI_SPELLING_H

#include <stddef.h>

enum { SUGGESTION_ROOM = 160 };

/* Writes "; did you mean 'a' or 'b'?" with the known names that are nearest to the unknown one, or
 * "" if none is near. Entries of `known` may be NULL. */
void suggest_names(const char *unknown, const char *const *known, size_t count,
                   char text[static SUGGESTION_ROOM]);

#endif
