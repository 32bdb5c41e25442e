#include "cell_numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* More than any tool prints of a double. */
enum { LONGEST_NUMBER = 400 };

/* The length of what stands between thousands: the other mark, an apostrophe or a kind of blank. */
static size_t group_mark_length(const char *text, char decimal_mark)
{
    const char *const marks[] = {decimal_mark == '.' ? "," : ".",
                                 "'",
                                 " ",
                                 "\xC2\xA0",
                                 "\xE2\x80\xAF",
                                 "\xE2\x80\x89",
                                 "\xE2\x80\x99"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (text[0] == marks[i][0] && strncmp(text, marks[i], strlen(marks[i])) == 0) {
            return strlen(marks[i]);
        }
    }
    return 0;
}

double cell_value(const char *cell, char mark)
{
    char plain[LONGEST_NUMBER], *end = plain;
    size_t length = strlen(cell);
    if (length == 0 || length >= sizeof plain) {
        return NAN;
    }
    bool typeset = strncmp(cell, "\xE2\x88\x92", 3) == 0;
    bool bracketed = cell[0] == '(' && cell[length - 1] == ')';
    if (typeset || bracketed || cell[0] == '-' || cell[0] == '+') {
        *end++ = cell[0] == '+' ? '+' : '-';
        cell += typeset ? 3 : 1;
    }
    size_t digits = strspn(cell, DIGITS);
    bool may_group = digits >= 1 && digits <= 3 && cell[0] != '0';
    end = mempcpy(end, cell, digits);
    for (cell += digits; may_group;) {
        size_t gap = group_mark_length(cell, mark);
        may_group = gap > 0 && strspn(cell + gap, DIGITS) == 3;
        if (may_group) {
            end = mempcpy(end, cell + gap, 3);
            cell += gap + 3;
        }
    }
    if (*cell == mark) {
        *end++ = '.';
        cell++;
    }
    size_t rest = strlen(cell) - bracketed;
    if (strspn(cell, DIGITS "eE+-") != rest) {
        return NAN;
    }
    *(end = mempcpy(end, cell, rest)) = '\0';
    char *stop;
    double value = strtod(plain, &stop);
    return stop == end && stop != plain && isfinite(value) ? value : NAN;
}

bool is_number(const char *cell)
{
    return !isnan(cell_value(cell, '.')) || !isnan(cell_value(cell, ','));
}
