#include "presolve/reduce.h"
#include "core/order.h"
#include "linalg/dense.h"
#include "linalg/metric.h"
#include "presolve/parallel.h"
#include <math.h>

/* Of its noise: by how much a constant row may miss its bound before the body is empty. */
#define INCONSISTENT (16 * BL_CANCELLED)

/* The same once sides have been found tight. They may have had a trace of room, which small weights
 * in the proof magnify. The frame is checked against them in the end. */
#define SQUEEZED 1e-9

/* Of the columns' correlations: a least eigenvalue above this is no rounding error. */
#define PLAIN_EIGENVALUE 1e-7

void bl_load_row(const bl_rows *rows, size_t i, double level, bl_form *form)
{
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        bl_form_set(form, rows->columns[k], rows->values[k], fabs(rows->values[k]));
    }
    bl_form_set(form, form->variables, -level, fabs(level));
}

/* Writes the reduced row after the slabs so far, and returns its largest entry. */
static double gather(const bl_reduced *reduced, const bl_form *form)
{
    const bl_matrix *normals = &reduced->slabs.normals;
    double *normal = bl_row(normals, normals->rows);
    double *noise = bl_row(&reduced->noise, normals->rows);
    double largest = 0;
    for (size_t j = 0; j < normals->columns; j++) {
        normal[j] = form->value[reduced->variables[j]];
        noise[j] = form->noise[reduced->variables[j]];
        largest = bl_larger(largest, fabs(normal[j]));
    }
    return largest;
}

/* Adds a slab for row i, given as a reduced form, unless it is constant. False if it cannot hold.
 */
static bool add_row(bl_reduced *reduced, const bl_rows *rows, size_t i, const bl_form *form,
                    double least_noise, bool *tight)
{
    bl_slabs *slabs = &reduced->slabs;
    size_t slab = slabs->normals.rows;
    double largest = gather(reduced, form);
    double scale = largest > 0 ? ldexp(1, -ilogb(bl_larger(largest, 0x1p-1000))) : 1;
    bool holds = true;
    for (size_t side = 2 * i; side < 2 * i + 2; side++) {
        double bound = *bl_side_bound(rows, side);
        double gap = bound - form->value[form->variables];
        gap = fabs(gap) <= BL_CANCELLED * least_noise ? 0 : gap;
        double noise = bl_larger(bl_larger(fabs(bound), form->noise[form->variables]), least_noise);
        if (largest == 0 && isfinite(bound)) {
            tight[side] |= bl_side_sign(side) * gap <= BL_CANCELLED * noise;
            holds &= bl_side_sign(side) * gap >= -reduced->leniency * noise;
        }
        *bl_end_bound(slabs, 2 * slab + side % 2) = scale * gap;
        *bl_end_owner(slabs, 2 * slab + side % 2) = side;
        if (largest > 0 && !(fabs(scale * gap) < BL_HORIZON)) {
            holds &= bl_side_sign(side) * gap > 0;
            bl_end_drop(slabs, 2 * slab + side % 2);
        }
        reduced->bound_noise[side] = scale * noise;
    }
    if (largest > 0) {
        bl_scale(slabs->normals.columns, scale, bl_row(&slabs->normals, slab));
        bl_scale(slabs->normals.columns, scale, bl_row(&reduced->noise, slab));
        reduced->noise.rows = ++slabs->normals.rows;
    }
    return holds;
}

static bool has_sides(const bl_rows *rows, size_t i)
{
    return isfinite(rows->lower[i]) || isfinite(rows->upper[i]);
}

static size_t count_inequalities(const bl_rows *rows, size_t rank)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        count += has_sides(rows, i);
    }
    return count - rank;
}

billiard_status bl_check_limits(const bl_rows *rows, size_t rank, billiard_error *error)
{
    size_t d = rows->variables > rank ? rows->variables - rank : 0;
    if (d > BILLIARD_MAX_DIMENSION) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "the polytope has %zu more variables than independent equations, and the "
                       "limit is %d dimensions",
                       d, BILLIARD_MAX_DIMENSION);
    }
    size_t count = count_inequalities(rows, rank);
    size_t height = count > rows->variables ? count : rows->variables;
    if (d > 0 && height > BILLIARD_MAX_ENTRIES / d) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "%zu rows or variables in %zu dimensions are past the limit of %d entries",
                       height, d, BILLIARD_MAX_ENTRIES);
    }
    return BILLIARD_OK;
}

static billiard_status allocate(bl_pool *pool, const bl_rows *rows, const bl_echelon *equations,
                                bl_reduced *reduced, billiard_error *error)
{
    BL_TRY(bl_check_limits(rows, equations->rank, error));
    size_t d = rows->variables - equations->rank;
    size_t count = count_inequalities(rows, equations->rank);
    *reduced = (bl_reduced){.line = SIZE_MAX};
    reduced->variables = BL_NEW(pool, size_t, d);
    reduced->slabs = bl_slabs_new(pool, count + d + 1, d);
    reduced->noise = bl_matrix_zeros(pool, count + d + 1, d);
    reduced->bound_noise = BL_NEW(pool, double, 2 * rows->count);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    reduced->noise.rows = reduced->slabs.normals.rows = 0;
    for (size_t j = 0, next = 0; j < rows->variables; j++) {
        if (equations->pivot_of[j] == BL_FREE) {
            reduced->variables[next++] = j;
        }
    }
    return BILLIARD_OK;
}

static billiard_status find_shut_slabs(const bl_reduced *reduced, bool *tight, bl_finding *finding,
                                       billiard_error *error)
{
    const bl_slabs *slabs = &reduced->slabs;
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        if (isinf(slabs->lower[i])) {
            continue;
        }
        size_t low = slabs->lower_facet[i];
        size_t high = slabs->upper_facet[i];
        double width = slabs->upper[i] - slabs->lower[i];
        double noise = bl_larger(reduced->bound_noise[low], reduced->bound_noise[high]);
        if (width < -reduced->leniency * noise) {
            *finding = BL_FOUND_EMPTY;
            return BILLIARD_OK;
        }
        if (width <= BL_CANCELLED * noise) {
            /* The user has said that this row has room, but it is lost in rounding. */
            if (low / 2 == high / 2) {
                return bl_ill_conditioned(error, "tell its sides apart");
            }
            tight[low] = tight[high] = true;
            *finding = BL_FOUND_TIGHT;
        }
    }
    return BILLIARD_OK;
}

/* The farthest side that cuts the origin off, or else the nearest: loose bounds do not count. */
static double guess_reach(const bl_slabs *slabs)
{
    double farthest = 0;
    double nearest = INFINITY;
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        double slack = bl_side_sign(end) * *bl_end_bound(slabs, end);
        farthest = bl_larger(farthest, -slack);
        nearest = slack > 0 ? bl_smaller(nearest, slack) : nearest;
    }
    if (farthest > 0) {
        return farthest;
    }
    return isfinite(nearest) ? nearest : 1;
}

typedef struct selection {
    const bl_reduced *reduced;
    const bool *chosen;
} selection;

static void load_normal(const void *source, size_t i, bl_form *form)
{
    const selection *s = source;
    for (size_t j = 0; j < form->variables && (s->chosen == NULL || s->chosen[i]); j++) {
        bl_form_set(form, j, bl_row(&s->reduced->slabs.normals, i)[j],
                    bl_row(&s->reduced->noise, i)[j]);
    }
}

bl_echelon bl_level_directions(bl_pool *pool, const bl_reduced *reduced, const bool *chosen)
{
    const bl_matrix *normals = &reduced->slabs.normals;
    selection s = {reduced, chosen};
    return bl_echelon_new(pool,
                          &(bl_system){normals->columns, normals->rows, load_normal, &s, NULL});
}

/* Much faster than elimination on dense rows, and conclusive when true. */
static bool plainly_full_rank(bl_pool *pool, const bl_matrix *normals)
{
    bl_matrix gram = bl_matrix_zeros(pool, normals->columns, normals->columns);
    if (pool->failed) {
        return false;
    }
    bl_crossprod(normals->rows, normals->columns, normals->values, normals->stride, gram.values,
                 gram.stride);
    for (size_t j = 0; j < gram.rows; j++) {
        bl_row(&gram, j)[j] *= 1 - PLAIN_EIGENVALUE;
    }
    return bl_cholesky(gram.rows, gram.values, gram.stride);
}

static billiard_status close_lines(bl_reduced *reduced, billiard_error *error)
{
    bl_pool work = {0};
    bl_slabs *slabs = &reduced->slabs;
    bl_echelon level = plainly_full_rank(&work, &slabs->normals)
                           ? (bl_echelon){0}
                           : bl_level_directions(&work, reduced, NULL);
    for (size_t j = level.variables; j-- > 0 && !work.failed;) {
        if (level.pivot_of[j] == BL_FREE) {
            size_t i = slabs->normals.rows;
            reduced->noise.rows = ++slabs->normals.rows;
            for (size_t k = 0; k < level.variables; k++) {
                bl_row(&slabs->normals, i)[k] = bl_row(&reduced->noise, i)[k] = k == j;
            }
            slabs->lower[i] = -reduced->reach;
            slabs->upper[i] = reduced->reach;
            slabs->lower_facet[i] = slabs->upper_facet[i] = BL_NO_SIDE;
            reduced->line = reduced->variables[j];
        }
    }
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    bl_pool_free(&work);
    return status;
}

billiard_status bl_reduce(bl_pool *pool, const bl_rows *rows, const bl_echelon *equations,
                          double unit, bool *tight, bl_reduced *reduced, bl_finding *finding,
                          billiard_error *error)
{
    bl_form form = bl_form_new(pool, rows->variables);
    BL_TRY(allocate(pool, rows, equations, reduced, error));
    reduced->leniency = INCONSISTENT;
    for (size_t side = 0; side < 2 * rows->count; side++) {
        if (tight[side] && !bl_is_equation(rows, side / 2)) {
            reduced->leniency = SQUEEZED;
        }
    }
    *finding = BL_FOUND_EMPTY;
    for (size_t i = 0; i < rows->count; i++) {
        if (has_sides(rows, i)) {
            bl_form_clear(&form);
            bl_load_row(rows, i, 0, &form);
            double least_noise = unit * bl_form_largest(&form);
            bl_echelon_reduce(equations, &form);
            if (rows->lower[i] > rows->upper[i] ||
                !add_row(reduced, rows, i, &form, least_noise, tight)) {
                return BILLIARD_OK;
            }
        }
    }
    *finding = BL_FOUND_NOTHING;
    BL_TRY(bl_merge_parallel(rows, reduced, error));
    BL_TRY(find_shut_slabs(reduced, tight, finding, error));
    if (*finding != BL_FOUND_NOTHING) {
        return BILLIARD_OK;
    }
    reduced->reach = guess_reach(&reduced->slabs);
    return close_lines(reduced, error);
}
