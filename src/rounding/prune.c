#include "rounding/prune.h"
#include "core/order.h"
#include "rounding/tableau.h"
#include <math.h>
#include <string.h>

/* In multiplications. */
#define FIRST_BUDGET 5e7
#define MOST_BUDGET 2e9
#define PASSES_EARNED 2000 /* Over the slabs, by each end dropped: walks make many more. */

#define KEY_BITS 18
#define FEW 16
#define CROWDED 12 /* Slabs for each dimension, from which they are screened first. */

typedef struct pruning {
    const bl_rows *rows;
    bl_slabs *slabs;
    bl_matrix *tolerances;
    bl_tableau tableau;
    bl_keyed *queue; /* Sides, farthest first. */
    size_t *ends;    /* By side. */
    bool *needed;    /* By side. */
    double *rates;
    double budget;
    const bl_progress *progress;
    billiard_error *error;
    billiard_status status; /* A cancellation ends the work by taking the budget away. */
} pruning;

static void index_ends(pruning *p)
{
    for (size_t end = 0; end < 2 * p->slabs->normals.rows; end++) {
        if (*bl_end_owner(p->slabs, end) != BL_NO_SIDE) {
            p->ends[*bl_end_owner(p->slabs, end)] = end;
        }
    }
    bl_tableau_reset(&p->tableau);
}

/* The ray along an end's normal shows the first end that it meets to be a facet, ties apart. */
static void shoot(pruning *p, size_t aim)
{
    const bl_slabs *slabs = p->slabs;
    bl_project(&slabs->normals, bl_row(&slabs->normals, aim / 2), p->rates);
    p->tableau.work += (double)(slabs->normals.rows * (slabs->normals.columns + 5));
    size_t first = aim;
    double nearest = INFINITY;
    double next = INFINITY;
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        double rate = bl_side_sign(aim) * p->rates[i];
        size_t end = 2 * i + (rate > 0);
        double distance = fabs(*bl_end_bound(slabs, end) / rate);
        first = distance < nearest ? end : first;
        next = bl_smaller(next, bl_larger(distance, nearest));
        nearest = bl_smaller(nearest, distance);
    }
    if ((next - nearest) * fabs(p->rates[first / 2]) > *bl_row(p->tolerances, first / 2)) {
        p->needed[*bl_end_owner(slabs, first)] = true;
    }
}

/* Below 1, and close for close directions, which are few pivots apart: a Z-order curve. */
static double direction_key(const bl_slabs *slabs, size_t end)
{
    size_t used = slabs->normals.columns < KEY_BITS ? slabs->normals.columns : KEY_BITS;
    unsigned key = 0;
    for (size_t bit = 0; bit < KEY_BITS; bit++) {
        double entry = bl_side_sign(end) * bl_row(&slabs->normals, end / 2)[bit % used];
        unsigned level = (unsigned)((entry + 1) * 0.4999 * (double)(2UL << bit / used));
        key = 2 * key + level % 2;
    }
    return ldexp(key, -KEY_BITS);
}

/* Of ends that are alike, and may be duplicates, the highest number is tried first. */
static size_t queue_sides(const pruning *p)
{
    size_t count = 0;
    for (size_t end = 0; end < 2 * p->slabs->normals.rows; end++) {
        size_t side = *bl_end_owner(p->slabs, end);
        if (side != BL_NO_SIDE && !p->needed[side]) {
            double band = floor(log2(fabs(*bl_end_bound(p->slabs, end))));
            double number = (double)bl_side_facet(p->rows, side);
            double key = direction_key(p->slabs, end) - band - 0x1p-42 * number;
            p->queue[count++] = (bl_keyed){key, side};
        }
    }
    bl_sort_keyed(p->queue, count);
    return count;
}

/* Tries each end not yet marked as needed against the other slabs, and marks those that stay. */
static void sweep(pruning *p)
{
    const bl_matrix *normals = &p->slabs->normals;
    size_t count = queue_sides(p);
    size_t dropped = 0;
    index_ends(p);
    for (size_t k = 0; k < count && p->tableau.work < p->budget; k++) {
        p->status = bl_progress_tick(p->progress, p->error);
        if (p->status != BILLIARD_OK) {
            p->budget = 0;
            break;
        }
        size_t side = p->queue[k].index;
        size_t end = p->ends[side];
        if (!p->needed[side]) {
            shoot(p, end);
        }
        if (p->needed[side] ||
            !bl_tableau_implies(&p->tableau, end, *bl_row(p->tolerances, end / 2), p->budget)) {
            p->needed[side] = true;
            continue;
        }
        bl_end_drop(p->slabs, end);
        double earned = PASSES_EARNED * (double)(normals->rows * normals->columns);
        p->budget = bl_smaller(p->budget + earned, MOST_BUDGET);
        if (++dropped > FEW + normals->rows / 4) {
            bl_slabs_tidy(p->slabs, p->tolerances);
            index_ends(p);
            dropped = 0;
        }
    }
    bl_slabs_tidy(p->slabs, p->tolerances);
}

static void append(const bl_slabs *from, const bl_matrix *from_tolerances, size_t i, bl_slabs *to,
                   bl_matrix *to_tolerances)
{
    size_t k = to->normals.rows++;
    memcpy(bl_row(&to->normals, k), bl_row(&from->normals, i),
           to->normals.columns * sizeof(double));
    *bl_row(to_tolerances, to_tolerances->rows++) = *bl_row(from_tolerances, i);
    for (size_t upper = 0; upper < 2; upper++) {
        *bl_end_bound(to, 2 * k + upper) = *bl_end_bound(from, 2 * i + upper);
        *bl_end_owner(to, 2 * k + upper) = *bl_end_owner(from, 2 * i + upper);
    }
}

/* Takes the slabs in a few at a time, roughly nearest first, so that each is tried only against
 * those that have survived so far. */
static void screen(bl_pool *work, pruning *p)
{
    size_t m = p->slabs->normals.rows;
    size_t d = p->slabs->normals.columns;
    bl_slabs all = bl_slabs_new(work, m, d);
    bl_matrix tolerances = bl_matrix_zeros(work, m, 1);
    bl_keyed *order = BL_NEW(work, bl_keyed, m);
    if (work->failed) {
        return;
    }
    all.normals.rows = tolerances.rows = 0;
    for (size_t i = 0; i < m; i++) {
        append(p->slabs, p->tolerances, i, &all, &tolerances);
        order[i] = (bl_keyed){bl_smaller(all.upper[i], -all.lower[i]), i};
    }
    bl_sort_keyed(order, m);
    for (size_t k = 0; k < m; k++) {
        order[k].key = ilogb((double)(k + 1)) + direction_key(&all, 2 * order[k].index + 1);
    }
    bl_sort_keyed(order, m);
    p->slabs->normals.rows = p->tolerances->rows = 0;
    size_t next_sweep = 2 * d + FEW;
    for (size_t k = 0; k < m; k++) {
        append(&all, &tolerances, order[k].index, p->slabs, p->tolerances);
        if (p->slabs->normals.rows == next_sweep && p->tableau.work < p->budget) {
            sweep(p);
            next_sweep = p->slabs->normals.rows * 5 / 4 + FEW;
        }
    }
    memset(p->needed, 0, 2 * p->rows->count * sizeof *p->needed);
}

billiard_status bl_prune(const bl_rows *rows, bl_slabs *slabs, bl_matrix *tolerances,
                         const bl_progress *progress, billiard_error *error)
{
    bl_pool work = {0};
    pruning p = {.rows = rows, .slabs = slabs, .tolerances = tolerances, .budget = FIRST_BUDGET};
    p.progress = progress;
    p.error = error;
    p.tableau = bl_tableau_new(&work, slabs);
    p.queue = BL_NEW(&work, bl_keyed, 2 * slabs->normals.rows);
    p.ends = BL_NEW(&work, size_t, 2 * rows->count);
    p.needed = BL_NEW(&work, bool, 2 * rows->count);
    p.rates = BL_NEW(&work, double, slabs->normals.rows);
    if (!work.failed && slabs->normals.rows > CROWDED * (slabs->normals.columns + FEW)) {
        screen(&work, &p);
    }
    if (!work.failed && p.tableau.work < p.budget) {
        sweep(&p);
    }
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : p.status;
    bl_pool_free(&work);
    return status;
}
