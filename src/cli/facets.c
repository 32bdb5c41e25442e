#include "facets.h"

#include "allocate.h"
#include "names.h"
#include "typed_numbers.h"
#include <string.h>

/* Marks every facet of this name, since a mesh's triangles can share one. False if there is none.
 */
static bool mark_named(const name_index *facets, const char *name, bool *chosen)
{
    bool found = false;
    for (size_t i = 0; i < facets->count; i++) {
        if (strcmp(facets->names[i], name) == 0) {
            found = chosen[i] = true;
        }
    }
    return found;
}

static outcome mark(const name_index *facets, const char *text, bool *chosen)
{
    if (text[0] != '\0' && text[strspn(text, "0123456789")] == '\0') {
        uint64_t number;
        if (!parse_count("--on-facet", text, 1, facets->count, &number)) {
            return MISUSED;
        }
        chosen[number - 1] = true;
        return DONE;
    }
    if (mark_named(facets, text, chosen) || mark_named(facets, new_text("row %s", text), chosen)) {
        return DONE;
    }
    return refuse_unknown(facets, "--on-facet", "facet", text, strlen(text));
}

outcome choose_facets(const request *asked, const billiard_body *body, billiard_options *options)
{
    if (!is_given(asked, ON_FACET)) {
        return DONE;
    }
    name_index facets = index_facets(body);
    bool *chosen = NEW(bool, facets.count);
    for (size_t k = 0; k < asked->uses[ON_FACET].count; k++) {
        TRY(mark(&facets, asked->uses[ON_FACET].texts[k], chosen));
    }
    size_t *numbers = NEW(size_t, facets.count);
    for (size_t i = 0; i < facets.count; i++) {
        if (chosen[i]) {
            numbers[options->facet_count++] = i;
        }
    }
    options->facets = numbers;
    return DONE;
}
