#include "presolve/parallel.h"
#include "core/order.h"
#include "linalg/metric.h"
#include <math.h>

/* Of its noise: by how much a constant row may miss its bound before the body is empty. */
#define INCONSISTENT (16 * BL_CANCELLED)

/* The same once sides have been found tight. They may have had a trace of room, which small weights
 * in the proof magnify. The centre is checked against them in the end. */
#define SQUEEZED 1e-9

#define KEY_WINDOW 1e-6 /* Keys lie between 0 and 1. */
#define MOST_COMPARED 32
#define ASKEW                                                                                      \
    1e-9 /* Of their noise: probes that differ by more are not those of parallel rows.             \
          */

typedef struct grouping {
    const bl_rows *rows;
    const bl_flat *flat;
    const bool *trusted;
    const bl_progress *progress;
    bool *tight;
    bl_member *members;
    double leniency; /* The share of its noise by which a bound may be missed. */
    bl_form forms[2];
    size_t reduced[2]; /* The rows that the forms hold. */
    bool *solved;      /* Equations that gave a pivot. */
    bool *joined;      /* Leaders of more than themselves. */
    bl_keyed *keys;
    size_t count;
} grouping;

static const bl_form *reduce(grouping *g, size_t which, size_t i)
{
    if (g->reduced[which] != i) {
        g->reduced[which] = i;
        bl_form_clear(&g->forms[which]);
        bl_load_row(g->rows, i, 0, &g->forms[which]);
        bl_echelon_reduce(&g->flat->echelon, &g->forms[which]);
    }
    return &g->forms[which];
}

static bool check_constant(const grouping *g, size_t i, const bl_form *form)
{
    bool holds = true;
    for (size_t side = 2 * i; side < 2 * i + 2; side++) {
        double bound = *bl_side_bound(g->rows, side);
        if (isfinite(bound) && !(g->trusted != NULL && g->trusted[side])) {
            double slack = bl_side_sign(side) * (bound - form->value[form->variables]);
            double noise = bl_larger(fabs(bound), form->noise[form->variables]);
            g->tight[side] |= slack <= BL_CANCELLED * noise;
            holds &= slack >= -g->leniency * noise;
        }
    }
    return holds;
}

/* Makes row i a group of its own. False if it cannot hold. */
static bool start_group(const grouping *g, size_t i, double level, double level_noise)
{
    const bl_rows *rows = g->rows;
    bl_member *member = &g->members[i];
    *member = (bl_member){.leader = i, .level = level, .ratio = 1};
    double horizon = BL_HORIZON * bl_rows_largest(rows, i);
    bool holds = rows->lower[i] <= rows->upper[i];
    for (size_t end = 0; end < 2; end++) {
        double bound = *bl_side_bound(rows, 2 * i + end);
        member->gap[end] = bound - level;
        member->noise[end] = bl_larger(fabs(bound), level_noise);
        member->owner[end] = 2 * i + end;
        if (!(fabs(member->gap[end]) < horizon)) {
            holds &= bl_side_sign(end) * member->gap[end] > 0;
            member->gap[end] = bl_side_sign(end) * INFINITY;
            member->owner[end] = BL_NO_SIDE;
        }
    }
    return holds;
}

/* False if the row cannot hold. */
static bool add_row(grouping *g, size_t i)
{
    bl_probe probe = bl_probe_row(g->flat, g->rows, i);
    bool tight = g->tight[2 * i] || g->tight[2 * i + 1];
    if ((tight || bl_may_be_constant(&probe)) && bl_form_largest(reduce(g, 0, i)) == 0) {
        return check_constant(g, i, &g->forms[0]);
    }
    double total = fabs(probe.value[1]) + fabs(probe.value[2]);
    g->keys[g->count++] = (bl_keyed){total > 0 ? fabs(probe.value[1]) / total : 0, i};
    return start_group(g, i, probe.value[0], probe.noise[0]);
}

static bool may_be_parallel(const bl_probe *a, const bl_probe *b)
{
    for (size_t p = 1; p < BL_PROBES; p++) {
        size_t q = p % (BL_PROBES - 1) + 1;
        double noise = a->noise[p] * fabs(b->value[q]) + a->noise[q] * fabs(b->value[p]) +
                       b->noise[p] * fabs(a->value[q]) + b->noise[q] * fabs(a->value[p]);
        if (fabs(a->value[p] * b->value[q] - a->value[q] * b->value[p]) > ASKEW * noise) {
            return false;
        }
    }
    return true;
}

/* The multiple of b that is a, or 0; `doubt` gets its relative noise. */
static double multiple(const bl_form *a, const bl_form *b, double *doubt)
{
    size_t best = 0;
    for (size_t k = 1; k < b->count; k++) {
        best = fabs(bl_form_coefficient(b, k)) > fabs(bl_form_coefficient(b, best)) ? k : best;
    }
    size_t place = b->places[best];
    if (a->value[place] == 0 || bl_form_coefficient(b, best) == 0) {
        return 0;
    }
    double ratio = a->value[place] / b->value[place];
    *doubt =
        bl_larger(a->noise[place] / fabs(a->value[place]), b->noise[place] / fabs(b->value[place]));
    for (size_t k = 0; k < a->count + b->count; k++) {
        size_t j = k < a->count ? a->places[k] : b->places[k - a->count];
        double noise = bl_larger(bl_larger(a->noise[j], fabs(ratio) * b->noise[j]),
                                 *doubt * fabs(a->value[j]));
        if (j < a->variables && fabs(a->value[j] - ratio * b->value[j]) > BL_CANCELLED * noise) {
            return 0;
        }
    }
    return ratio;
}

static void offer_end(const bl_rows *rows, bl_member *leader, size_t end, double gap, double noise,
                      size_t side)
{
    if (leader->owner[end] != BL_NO_SIDE) {
        double gain = bl_side_sign(end) * (leader->gap[end] - gap);
        bool equal = fabs(gain) <= BL_CANCELLED * bl_larger(noise, leader->noise[end]);
        if (equal ? bl_side_facet(rows, side) > bl_side_facet(rows, leader->owner[end])
                  : gain < 0) {
            return;
        }
    }
    leader->gap[end] = gap;
    leader->noise[end] = noise;
    leader->owner[end] = side;
}

static bool absorb(grouping *g, size_t first, size_t second, const bl_probe *probe)
{
    bl_probe other = bl_probe_row(g->flat, g->rows, first);
    double doubt = 0;
    double ratio = may_be_parallel(&other, probe)
                       ? multiple(reduce(g, 0, first), reduce(g, 1, second), &doubt)
                       : 0;
    if (ratio == 0) {
        return false;
    }
    /* The reduced rows have their levels with less noise than the probes. */
    for (size_t which = g->joined[first]; which < 2; which++) {
        const bl_form *form = &g->forms[which];
        start_group(g, g->reduced[which], form->value[form->variables],
                    form->noise[form->variables]);
    }
    g->joined[first] = true;
    bl_member *member = &g->members[second];
    member->leader = first;
    member->ratio = ratio;
    for (size_t end = 0; end < 2; end++) {
        if (member->owner[end] != BL_NO_SIDE) {
            double gap = ratio * member->gap[end];
            double noise = bl_larger(fabs(ratio) * member->noise[end], doubt * fabs(gap));
            offer_end(g->rows, &g->members[first], end ^ (ratio < 0), gap, noise,
                      member->owner[end]);
        }
    }
    return true;
}

/* Leaves the leaders in `keys`. */
static billiard_status merge(grouping *g, billiard_error *error)
{
    bl_keyed *keys = g->keys;
    bl_sort_keyed(keys, g->count);
    size_t kept = 0;
    for (size_t k = 0; k < g->count; k++) {
        BL_TRY(bl_form_tick(&g->forms[1], g->progress, error));
        bool absorbed = false;
        bl_probe probe = {0};
        for (size_t back = 1; back <= kept && back <= MOST_COMPARED && !absorbed; back++) {
            if (keys[k].key - keys[kept - back].key > KEY_WINDOW) {
                break;
            }
            probe = back == 1 ? bl_probe_row(g->flat, g->rows, keys[k].index) : probe;
            absorbed = absorb(g, keys[kept - back].index, keys[k].index, &probe);
        }
        if (!absorbed) {
            keys[kept++] = keys[k];
        }
    }
    g->count = kept;
    return BILLIARD_OK;
}

static billiard_status find_shut_groups(const grouping *g, bl_finding *finding,
                                        billiard_error *error)
{
    for (size_t k = 0; k < g->count; k++) {
        const bl_member *leader = &g->members[g->keys[k].index];
        double width = leader->gap[1] - leader->gap[0];
        double noise = isfinite(width) ? bl_larger(leader->noise[0], leader->noise[1]) : 0;
        if (width < -g->leniency * noise) {
            *finding = BL_FOUND_EMPTY;
            return BILLIARD_OK;
        }
        if (width <= BL_CANCELLED * noise) {
            /* The user has said that this row has room, but it is lost in rounding. */
            if (leader->owner[0] / 2 == leader->owner[1] / 2) {
                return bl_ill_conditioned(error, "tell its sides apart");
            }
            g->tight[leader->owner[0]] = g->tight[leader->owner[1]] = true;
            *finding = BL_FOUND_TIGHT;
        }
    }
    return BILLIARD_OK;
}

static billiard_status group(grouping *g, bl_finding *finding, billiard_error *error)
{
    const bl_rows *rows = g->rows;
    for (size_t k = 0; k < g->flat->echelon.rank; k++) {
        size_t i = g->flat->echelon.sources[k];
        if (i < rows->count) {
            g->solved[i] = bl_is_equation(rows, i);
        }
    }
    for (size_t side = 0; side < 2 * rows->count; side++) {
        g->leniency = g->tight[side] && !bl_is_equation(rows, side / 2) ? SQUEEZED : g->leniency;
    }
    *finding = BL_FOUND_EMPTY;
    for (size_t i = 0; i < rows->count; i++) {
        BL_TRY(bl_form_tick(&g->forms[0], g->progress, error));
        g->members[i].leader = BL_NO_ROW;
        bool has_sides = isfinite(rows->lower[i]) || isfinite(rows->upper[i]);
        if (has_sides && !g->solved[i] && !add_row(g, i)) {
            return BILLIARD_OK;
        }
    }
    *finding = BL_FOUND_NOTHING;
    BL_TRY(merge(g, error));
    return find_shut_groups(g, finding, error);
}

billiard_status bl_group_rows(const bl_rows *rows, const bl_flat *flat, const bool *trusted,
                              const bl_progress *progress, bool *tight, bl_member *members,
                              bl_finding *finding, billiard_error *error)
{
    bl_pool work = {0};
    grouping g = {.rows = rows, .flat = flat, .trusted = trusted, .progress = progress};
    g.tight = tight;
    g.members = members;
    g.leniency = INCONSISTENT;
    for (size_t which = 0; which < 2; which++) {
        g.forms[which] = bl_form_new(&work, rows->variables);
        g.reduced[which] = BL_NO_ROW;
    }
    g.solved = BL_NEW(&work, bool, rows->count);
    g.joined = BL_NEW(&work, bool, rows->count);
    g.keys = BL_NEW(&work, bl_keyed, rows->count);
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : group(&g, finding, error);
    bl_pool_free(&work);
    return status;
}
