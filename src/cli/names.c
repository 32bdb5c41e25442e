#include "names.h"

#include "allocate.h"
#include "spelling.h"
#include <string.h>

name_index new_name_index(size_t room)
{
    size_t slots = 2;
    while (slots < 2 * room) {
        slots *= 2;
    }
    return (name_index){
        .names = NEW(const char *, room), .slots = NEW(size_t, slots), .mask = slots - 1};
}

/* The slot that holds the name, or the free one where it belongs. The hash is FNV-1a. */
static size_t *slot_of(const name_index *index, const char *text, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
    }
    for (hash ^= hash >> 32;; hash++) {
        size_t *slot = &index->slots[hash & index->mask];
        const char *name = *slot > 0 ? index->names[*slot - 1] : NULL;
        if (name == NULL || (strncmp(name, text, length) == 0 && name[length] == '\0')) {
            return slot;
        }
    }
}

void add_name(name_index *index, const char *name)
{
    size_t length = strlen(name);
    size_t *slot = slot_of(index, name, length);
    index->names[index->count++] = name;
    index->longest = length > index->longest ? length : index->longest;
    *slot = *slot > 0 ? *slot : index->count;
}

size_t look_up_name(const name_index *index, const char *text, size_t length)
{
    size_t slot = *slot_of(index, text, length);
    return slot > 0 ? slot - 1 : NO_NAME;
}

name_index index_variables(const billiard_body *body)
{
    name_index index = new_name_index(billiard_body_variables(body));
    for (size_t j = 0; j < billiard_body_variables(body); j++) {
        add_name(&index, billiard_body_variable_name(body, j));
    }
    return index;
}

size_t count_facets(const billiard_body *body)
{
    size_t count = 0;
    while (billiard_body_facet_name(body, count, &(char){0}, 1, NULL) == BILLIARD_OK) {
        count++;
    }
    return count;
}

name_index index_facets(const billiard_body *body)
{
    size_t facet_numbers = count_facets(body);
    name_index index = new_name_index(facet_numbers);
    for (size_t i = 0; i < facet_numbers; i++) {
        char name[FACET_NAME_ROOM] = "";
        (void)billiard_body_facet_name(body, i, name, sizeof name, NULL);
        add_name(&index, new_text("%s", name));
    }
    return index;
}

outcome refuse_unknown(const name_index *index, const char *option, const char *kind,
                       const char *text, size_t length)
{
    const char *unknown = new_text("%.*s", (int)length, text);
    char nearest[SUGGESTION_ROOM];
    suggest_names(unknown, index->names, index->count, nearest);
    if (nearest[0] != '\0' || index->count == 0) {
        return FAIL(MISUSED, "%s: there is no %s '%s'%s", option, kind, unknown, nearest);
    }
    return FAIL(MISUSED, "%s: there is no %s '%s'; the names run from '%s' to '%s'", option, kind,
                unknown, index->names[0], index->names[index->count - 1]);
}
