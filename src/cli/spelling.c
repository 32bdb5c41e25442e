#include "spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Only the first LONGEST bytes of a name are compared. */
enum { LONGEST = 63, MOST_SUGGESTIONS = 3 };

typedef struct {
    char letters[LONGEST + 1];
    size_t length;
} folded_name;

static folded_name fold_case(const char *name)
{
    folded_name folded = {.length = strnlen(name, LONGEST)};
    for (size_t i = 0; i < folded.length; i++) {
        folded.letters[i] = (char)tolower((unsigned char)name[i]);
    }
    return folded;
}

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t count_edits(const folded_name *a, const folded_name *b)
{
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a->length; i++) {
        size_t *row = rows[i % 3];
        const size_t *last = rows[(i + 2) % 3], *before_last = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b->length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const char *x = a->letters + i - 1, *y = b->letters + j - 1;
            row[j] = lesser(lesser(last[j], row[j - 1]) + 1, last[j - 1] + (*x != *y));
            if (i > 1 && j > 1 && x[0] == y[-1] && x[-1] == y[0]) {
                row[j] = lesser(row[j], before_last[j - 2] + 1);
            }
        }
    }
    return rows[a->length % 3][b->length];
}

static bool has_letters_in_order(const char *name, const char *letters)
{
    for (; *name != '\0'; name++) {
        letters += *name == *letters;
    }
    return *letters == '\0';
}

/* SIZE_MAX if the names are unlike. One that holds the other is near however long it is, since
 * prefixes and suffixes are easily forgotten. So are letters within, which count half. */
static size_t distance(const folded_name *unknown, const folded_name *known)
{
    size_t shorter = lesser(unknown->length, known->length);
    size_t gap = unknown->length + known->length - 2 * shorter;
    size_t allowed = 1 + unknown->length / 4;
    if (shorter >= 3 && (strstr(known->letters, unknown->letters) != NULL ||
                         strstr(unknown->letters, known->letters) != NULL)) {
        return gap;
    }
    if (2 * gap <= unknown->length && has_letters_in_order(known->letters, unknown->letters)) {
        return gap;
    }
    size_t edits = gap <= allowed ? count_edits(unknown, known) : SIZE_MAX;
    return edits <= allowed ? 2 * edits : SIZE_MAX;
}

void suggest_names(const char *unknown, const char *const *known, size_t count,
                   char text[static SUGGESTION_ROOM])
{
    struct {
        const char *name;
        size_t distance;
    } nearest[MOST_SUGGESTIONS + 1];
    size_t found = 0;
    folded_name wanted = fold_case(unknown);
    for (size_t i = 0; i < count; i++) {
        folded_name candidate = fold_case(known[i] != NULL ? known[i] : "");
        size_t apart = candidate.length > 0 ? distance(&wanted, &candidate) : SIZE_MAX;
        if (apart != SIZE_MAX) {
            size_t at = found;
            for (; at > 0 && nearest[at - 1].distance > apart; at--) {
                nearest[at] = nearest[at - 1];
            }
            nearest[at].name = known[i];
            nearest[at].distance = apart;
            found = lesser(found + 1, MOST_SUGGESTIONS);
        }
    }
    text[0] = '\0';
    for (size_t k = 0, used = 0; k < found; k++) {
        const char *before = k == 0 ? "; did you mean" : k + 1 < found ? "," : " or";
        size_t length = (size_t)snprintf(text + used, SUGGESTION_ROOM - used, "%s '%s'?", before,
                                         nearest[k].name);
        if (used + length >= SUGGESTION_ROOM) {
            snprintf(text + used, 2, "%s", used > 0 ? "?" : "");
            return;
        }
        used += length - 1;
    }
}
