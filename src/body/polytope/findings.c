#include "body/polytope/findings.h"
#include <math.h>

static billiard_list list_marked(bl_pool *pool, const bool *marked, size_t count)
{
    size_t found = 0;
    for (size_t k = 0; k < count; k++) {
        found += marked[k];
    }
    size_t *items = BL_NEW(pool, size_t, found);
    for (size_t k = 0, next = 0; k < count && items != NULL; k++) {
        if (marked[k]) {
            items[next++] = k;
        }
    }
    return (billiard_list){found, items};
}

typedef enum side_kind { CONFLICTING, FORGIVEN, IMPLIED, REDUNDANT } side_kind;

static bool is_of_kind(const bl_polytope *polytope, const bool *facets, size_t side, side_kind kind)
{
    const bl_prepared *prepared = polytope->prepared;
    bool equation = bl_is_equation(&polytope->rows, side / 2);
    switch (kind) {
    case CONFLICTING:
        return prepared->conflict[side | equation];
    case FORGIVEN:
        return prepared->forgiven[side];
    case IMPLIED:
        return !equation && prepared->tight[side];
    default:
        return !equation && !prepared->tight[side] && !facets[side];
    }
}

static billiard_list list_sides(bl_pool *pool, const bl_polytope *polytope, const bool *facets,
                                side_kind kind)
{
    const bl_rows *rows = &polytope->rows;
    bool *marked = BL_NEW(pool, bool, polytope->facet_numbers);
    if (marked == NULL) {
        return (billiard_list){0};
    }
    for (size_t side = 0; side < 2 * rows->count; side++) {
        if (isfinite(*bl_side_bound(rows, side)) && is_of_kind(polytope, facets, side, kind)) {
            marked[bl_side_facet(rows, side)] = true;
        }
    }
    billiard_list list = list_marked(pool, marked, polytope->facet_numbers);
    bl_pool_release(pool, marked);
    return list;
}

void bl_list_redundant(bl_pool *pool, const bl_polytope *polytope, const bool *facets,
                       billiard_info *info)
{
    info->redundant = list_sides(pool, polytope, facets, REDUNDANT);
    info->facets = 0;
    for (size_t side = 0; side < 2 * polytope->rows.count; side++) {
        info->facets += facets[side];
    }
}

void bl_list_findings(bl_pool *pool, const bl_polytope *polytope, billiard_info *info)
{
    const bl_prepared *prepared = polytope->prepared;
    info->miss = prepared->miss;
    if (prepared->conflict != NULL) {
        info->conflict = list_sides(pool, polytope, NULL, CONFLICTING);
        return;
    }
    if (prepared->forgiven != NULL) {
        info->forgiven = list_sides(pool, polytope, NULL, FORGIVEN);
    }
    info->implied = list_sides(pool, polytope, NULL, IMPLIED);
    bl_list_redundant(pool, polytope, prepared->facets, info);
    bool *fixed = BL_NEW(pool, bool, info->variables);
    if (fixed != NULL) {
        for (size_t j = 0; j < info->variables; j++) {
            fixed[j] = prepared->reduced.form.column[j] == BL_NO_COLUMN;
        }
        info->fixed = list_marked(pool, fixed, info->variables);
        bl_pool_release(pool, fixed);
    }
}
