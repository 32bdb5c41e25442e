#include "name_finder.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *past_marks(const char *name)
{
    name += name[0] == '\'';
    return name + (name[0] == 'X' && isdigit((unsigned char)name[1]));
}

static int loose_letter(char letter)
{
    return letter != '\0' && strchr(" !\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", letter) != NULL
               ? '.'
               : tolower((unsigned char)letter);
}

static int compare_loosely(const char *one, const char *other)
{
    one = past_marks(one);
    other = past_marks(other);
    for (; *one != '\0' && loose_letter(*one) == loose_letter(*other); one++) {
        other++;
    }
    return loose_letter(*one) - loose_letter(*other);
}

/* Names that are loosely the same end up as neighbours. */
static int in_order(const void *a, const void *b)
{
    const numbered_name *one = a, *other = b;
    int loose = compare_loosely(one->name, other->name);
    return loose != 0 ? loose : strcmp(one->name, other->name);
}

static int in_loose_order(const void *a, const void *b)
{
    return compare_loosely(((const numbered_name *)a)->name, ((const numbered_name *)b)->name);
}

outcome make_name_finder(size_t count, const char *const *names, name_finder *finder)
{
    *finder = (name_finder){count, calloc(count + 1, sizeof *finder->sorted)};
    if (finder->sorted == NULL) {
        return NO_MEMORY();
    }
    for (size_t i = 0; i < count; i++) {
        finder->sorted[i] = (numbered_name){names[i], i};
    }
    qsort(finder->sorted, count, sizeof *finder->sorted, in_order);
    return DONE;
}

void free_name_finder(name_finder *finder) { free(finder->sorted); }

size_t find_name(const name_finder *finder, const char *name)
{
    numbered_name key = {.name = name};
    const numbered_name *found = bsearch(&key, finder->sorted, finder->count, sizeof key, in_order);
    return found != NULL ? found->number : NOT_FOUND;
}

size_t find_name_loosely(const name_finder *finder, const char *name)
{
    size_t exact = find_name(finder, name);
    numbered_name key = {.name = name};
    const numbered_name *found =
        bsearch(&key, finder->sorted, finder->count, sizeof key, in_loose_order);
    if (exact != NOT_FOUND || found == NULL) {
        return exact;
    }
    bool alone = (found == finder->sorted || in_loose_order(found - 1, &key) != 0) &&
                 (found + 1 == finder->sorted + finder->count || in_loose_order(found + 1, &key));
    return alone ? found->number : NOT_FOUND;
}

const char *repeated_name(const name_finder *finder)
{
    for (size_t i = 1; i < finder->count; i++) {
        if (strcmp(finder->sorted[i - 1].name, finder->sorted[i].name) == 0) {
            return finder->sorted[i].name;
        }
    }
    return NULL;
}
