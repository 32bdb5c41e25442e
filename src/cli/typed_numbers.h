/* Numbers as users type them. Messages start with `subject`. */
#ifndef CLI_TYPED_NUMBERS_H
#define CLI_TYPED_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads a whole number from `least` to `most`, such as 1000000 or 1e6. */
bool parse_count(const char *subject, const char *text, uint64_t least, uint64_t most,
                 uint64_t *count);

/* Reads any number, which may be infinite. */
bool parse_number(const char *subject, const char *text, double *value);

/* Reads a number from 0 to 1. */
bool parse_fraction(const char *subject, const char *text, double *value);

/* Reads a finite number above 0. */
bool parse_positive(const char *subject, const char *text, double *value);

/* Reads numbers with commas or blanks between them, and stores the first `room`. Returns how many
 * there are, or 0 after a message if there is none or anything else. */
size_t parse_list(const char *subject, const char *text, double *values, size_t room);

#endif
