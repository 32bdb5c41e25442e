#include "body/polytope/messages.h"
#include "presolve/sides.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NAME_BYTES 56 /* Of a name within a message. */
#define MOST_NAMED 6

/* Writes `before`, and the name if there is one or else `unnamed` and the number from 1. */
static void write_name(char *text, size_t size, const char *before, const char *const *names,
                       const char *unnamed, size_t index)
{
    if (names != NULL && names[index] != NULL) {
        snprintf(text, size, "%s%s", before, names[index]);
    } else {
        snprintf(text, size, "%s%s%zu", before, unnamed, index + 1);
    }
}

static void name_standard(const billiard_body *body, size_t facet, char *name, size_t size)
{
    const bl_polytope *polytope = body->polytope;
    size_t n = polytope->rows.variables;
    size_t m = polytope->rows.count - n;
    if (facet < m) {
        write_name(name, size, "row ", polytope->row_names, "", facet);
    } else if (facet < m + 2 * n) {
        write_name(name, size, (facet - m) % 2 == 0 ? "lower bound of " : "upper bound of ",
                   body->variable_names, "x", (facet - m) / 2);
    } else {
        write_name(name, size, "lower side of row ", polytope->row_names, "", facet - m - 2 * n);
    }
}

static void name_facet(const billiard_body *body, size_t facet, char *name, size_t size)
{
    const bl_polytope *polytope = body->polytope;
    if (polytope != NULL && polytope->standard) {
        name_standard(body, facet, name, size);
        return;
    }
    if (body->triangle_names != NULL) {
        const char *own = body->triangle_names[facet];
        write_name(name, size, own != NULL ? "" : "triangle ", body->triangle_names, "", facet);
        return;
    }
    size_t sides = polytope != NULL && polytope->row_names != NULL ? 2 * polytope->rows.count : 0;
    for (size_t side = 0; side < sides; side++) {
        if (isfinite(*bl_side_bound(&polytope->rows, side)) &&
            bl_side_facet(&polytope->rows, side) == facet &&
            polytope->row_names[side / 2] != NULL) {
            write_name(name, size, "row ", polytope->row_names, "", side / 2);
            return;
        }
    }
    write_name(name, size, "face ", NULL, "", facet);
}

billiard_status billiard_body_facet_name(const billiard_body *body, size_t facet, char *name,
                                         size_t size, billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_GIVEN(name, error);
    BL_REQUIRE(size > 0, error, "size is 0");
    BL_REQUIRE(facet < body->info.facet_numbers, error, "the body has no facet numbered %zu",
               facet);
    name_facet(body, facet, name, size);
    return BILLIARD_OK;
}

/* Rows with bounds of 0 never conflict by themselves, so of too many the others are named. */
static size_t choose_named(const billiard_body *body, const bool *sides, size_t facets[MOST_NAMED])
{
    const billiard_list *conflict = &body->info.conflict;
    if (conflict->count <= MOST_NAMED) {
        memcpy(facets, conflict->items, conflict->count * sizeof *facets);
        return conflict->count;
    }
    const bl_rows *rows = &body->polytope->rows;
    size_t named = 0;
    for (size_t side = 0; side < 2 * rows->count && named < MOST_NAMED; side++) {
        if (sides[side] && *bl_side_bound(rows, side) != 0) {
            facets[named++] = bl_side_facet(rows, side);
        }
    }
    return named;
}

void bl_describe_empty(billiard_body *body, const bool *sides)
{
    const billiard_list *conflict = &body->info.conflict;
    size_t facets[MOST_NAMED];
    size_t named = choose_named(body, sides, facets);
    char list[(MOST_NAMED + 1) * (NAME_BYTES + 5)] = "";
    char *end = list;
    for (size_t k = 0; k < named; k++) {
        if (k > 0) {
            end = stpcpy(end, k + 1 < conflict->count ? ", " : " and ");
        }
        name_facet(body, facets[k], end, NAME_BYTES);
        end += strlen(end);
    }
    if (named < conflict->count) {
        snprintf(end, NAME_BYTES, " and %zu more", conflict->count - named);
    }
    char miss[NAME_BYTES] = "";
    if (body->info.miss > 0) {
        snprintf(miss, sizeof miss, "; %s by %.3g", conflict->count > 1 ? "they miss" : "it misses",
                 body->info.miss);
    }
    bl_describe(&body->defect, BILLIARD_ERROR_EMPTY, "the body is empty: %s cannot hold%s%s", list,
                conflict->count > 1 ? " together" : "", miss);
}

void bl_describe_unbounded(billiard_body *body, size_t variable, bool falls)
{
    char name[NAME_BYTES];
    write_name(name, sizeof name, "", body->variable_names, "x", variable);
    bl_describe(&body->defect, BILLIARD_ERROR_UNBOUNDED,
                "the body is unbounded: %s can %s without limit", name, falls ? "fall" : "grow");
}
