#include "rounding/polytope_frame.h"
#include "core/order.h"
#include "linalg/dense.h"
#include "linalg/stretch.h"
#include "rounding/moments.h"
#include <math.h>

#define SPARSE_SHARE 0.25   /* Of non-zeros in the rows, up to which diagonal axes are preferred. */
#define DIAGONAL_ASPECT 2.0 /* The most by which they may then round worse. */
#define FENCE 4 /* Spreads, for each dimension, at which an unbounded body is fenced in. */

static bool is_box(const bl_prepared *prepared)
{
    const bl_standard_form *form = &prepared->reduced.form;
    return form->a.rows == 0 && form->a.columns == form->variables && prepared->ray == NULL;
}

double bl_rounding_work(const bl_prepared *prepared)
{
    const bl_standard_form *form = &prepared->reduced.form;
    double d = (double)bl_standard_dimension(form);
    return is_box(prepared) ? d * d : (double)(form->a.columns + form->variables) * d * d;
}

static billiard_status check_limits(const bl_standard_form *form, billiard_error *error)
{
    size_t d = bl_standard_dimension(form);
    size_t height = form->a.columns > form->variables ? form->a.columns : form->variables;
    if (d > BILLIARD_MAX_DIMENSION) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "this needs dense matrices, whose limit is %d dimensions, and the polytope "
                       "has %zu",
                       BILLIARD_MAX_DIMENSION, d);
    }
    if (d > 0 && height > BILLIARD_MAX_ENTRIES / d) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "this needs a dense matrix of %zu rows or variables by %zu dimensions, past "
                       "the limit of %d entries",
                       height, d, BILLIARD_MAX_ENTRIES);
    }
    return BILLIARD_OK;
}

/* A box is round along its own axes, exactly and in linear time. */
static billiard_status round_box(bl_pool *kept, bl_pool *pool, const bl_reduced *reduced,
                                 bl_polytope_frame *frame, billiard_error *error)
{
    const bl_standard_form *form = &reduced->form;
    size_t n = form->variables;
    frame->origin = BL_NEW(pool, double, n);
    frame->axes = bl_matrix_scalar(pool, n, 1);
    frame->spread = frame->axes.values;
    frame->slabs = bl_slabs_new(kept, n, n);
    if (pool->failed || kept->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < n; j++) {
        frame->origin[j] = (form->lower[j] + form->upper[j]) / 2;
        frame->spread[j] = (form->upper[j] - form->lower[j]) / sqrt(12);
        bl_row(&frame->slabs.normals, j)[j] = 1;
        for (size_t end = 2 * j; end < 2 * j + 2; end++) {
            *bl_end_bound(&frame->slabs, end) =
                (*bl_column_bound(form, end) - frame->origin[j]) / frame->spread[j];
            *bl_end_owner(&frame->slabs, end) = reduced->sides[end];
        }
    }
    return BILLIARD_OK;
}

typedef struct rounding {
    const bl_prepared *prepared;
    const bl_progress *progress;
    size_t *places; /* Of the free variables. */
    bl_slabs slabs; /* In the free variables, about the prepared origin. */
    bl_polytope_frame *frame;
} rounding;

/* Takes the ends of a column that are facets, unless a parallel column has given them already. */
static bool take_ends(rounding *r, size_t column, bool *left)
{
    const bl_reduced *reduced = &r->prepared->reduced;
    bool any = false;
    for (size_t upper = 0; upper < 2; upper++) {
        size_t side = reduced->sides[2 * column + upper];
        size_t end = 2 * r->slabs.normals.rows + upper;
        bl_end_drop(&r->slabs, end);
        if (side != BL_NO_SIDE && left[side]) {
            left[side] = false;
            any = true;
            *bl_end_owner(&r->slabs, end) = side;
            *bl_end_bound(&r->slabs, end) =
                *bl_column_bound(&reduced->form, 2 * column + upper) - reduced->form.centre[column];
        }
    }
    return any;
}

static billiard_status gather_slabs(bl_pool *work, rounding *r, billiard_error *error)
{
    const bl_prepared *prepared = r->prepared;
    const bl_reduced *reduced = &prepared->reduced;
    size_t n = reduced->form.variables;
    size_t d = bl_standard_dimension(&reduced->form);
    bool *left = BL_COPY(work, bool, prepared->facets, 2 * reduced->rows->count);
    bl_form form = bl_form_new(work, n);
    r->places = bl_free_places(work, &reduced->echelon);
    r->slabs = bl_slabs_new(work, reduced->form.a.columns + d + 1, d);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_matrix *normals = &r->slabs.normals;
    normals->rows = 0;
    for (size_t c = 0; c < reduced->form.a.columns; c++) {
        if (take_ends(r, c, left)) {
            BL_TRY(bl_form_tick(&form, r->progress, error));
            bl_reduce_column(reduced, c, &form);
            bl_gather_free(&form, r->places, bl_row(normals, normals->rows++), NULL);
        }
    }
    for (size_t j = 0; j < n && prepared->ray != NULL; j++) {
        if (r->places[j] != BL_FREE) {
            size_t i = normals->rows++;
            bl_row(normals, i)[r->places[j]] = 1;
            r->slabs.upper[i] = FENCE * (double)d * prepared->spread[j];
            r->slabs.lower[i] = -r->slabs.upper[i];
            r->slabs.lower_facet[i] = r->slabs.upper_facet[i] = BL_NO_SIDE;
        }
    }
    return BILLIARD_OK;
}

/* With k sides, the ellipsoid at the exact centre holds the polytope when it is enlarged k times.
 */
static billiard_status disown_far_ends(const bl_slabs *slabs, bl_barrier *barrier,
                                       billiard_error *error)
{
    double sides = 0;
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        sides += isfinite(barrier->slack[end]) != 0;
    }
    BL_TRY(bl_metric_map(&barrier->metric, error));
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        double spread = bl_length(slabs->normals.columns, bl_row(&barrier->metric.image, end / 2));
        if (barrier->slack[end] > 3 * sides * spread) {
            *bl_end_owner(slabs, end) = BL_NO_SIDE;
        }
    }
    return BILLIARD_OK;
}

static billiard_status fit_moments(bl_pool *work, const rounding *r, bl_barrier *barrier,
                                   billiard_error *error)
{
    BL_TRY(bl_barrier_start(work, &r->slabs, NULL, NULL, r->progress, barrier, error));
    if (r->prepared->ray != NULL) {
        return BILLIARD_OK;
    }
    for (int step = 1; !barrier->centred; step++) {
        if (step == BL_MOST_CENTRINGS) {
            return bl_ill_conditioned(error, "find its centre");
        }
        BL_TRY(bl_barrier_advance(barrier, error));
    }
    BL_TRY(disown_far_ends(&r->slabs, barrier, error));
    return bl_propagate(work, barrier, error);
}

/* Whether the variables are so little correlated that scaling each rounds about as well. */
static bool is_nearly_diagonal(bl_pool *pool, const bl_matrix *axes)
{
    bl_matrix lower = bl_matrix_transposed(pool, axes);
    for (size_t j = 0; j < axes->rows && !pool->failed; j++) {
        double spread = bl_length(axes->columns, bl_row(axes, j));
        for (size_t k = j; k < axes->columns; k++) {
            bl_row(&lower, k)[j] /= spread;
        }
    }
    double longest = pool->failed ? INFINITY : bl_largest_stretch(pool, &lower);
    bool nearly = longest <= DIAGONAL_ASPECT &&
                  bl_invert_lower(lower.rows, lower.values, lower.stride) &&
                  longest * bl_largest_stretch(pool, &lower) <= DIAGONAL_ASPECT;
    bl_pool_release(pool, lower.values);
    return nearly;
}

/* Completes the origin and the axes from their free variables, and measures the spread. */
static billiard_status solve_frame(const rounding *r, billiard_error *error)
{
    const bl_echelon *equations = &r->prepared->reduced.echelon;
    const bl_polytope_frame *frame = r->frame;
    size_t n = frame->axes.columns;
    bl_echelon_solve(equations, 1, frame->origin);
    for (size_t k = 0; k < frame->axes.rows; k++) {
        BL_TRY(bl_progress_tick(r->progress, error));
        double *axis = bl_row(&frame->axes, k);
        bl_echelon_solve(equations, 0, axis);
        for (size_t j = 0; j < n; j++) {
            frame->spread[j] += axis[j] * axis[j];
        }
    }
    for (size_t j = 0; j < n; j++) {
        frame->spread[j] = sqrt(frame->spread[j]);
    }
    return BILLIARD_OK;
}

/* The metric's axes are its columns, and upper triangular. */
static billiard_status set_frame(bl_pool *pool, const rounding *r, const bl_barrier *barrier,
                                 billiard_error *error)
{
    const bl_rows *rows = r->prepared->reduced.rows;
    const bl_matrix *axes = &barrier->metric.axes;
    bl_polytope_frame *frame = r->frame;
    size_t n = rows->variables;
    size_t d = axes->rows;
    bool sparse = (double)bl_rows_entries(rows) <= SPARSE_SHARE * (double)rows->count * (double)n;
    bool diagonal = d == n && sparse && is_nearly_diagonal(pool, axes);
    frame->origin = BL_COPY(pool, double, r->prepared->origin, n);
    frame->spread = BL_NEW(pool, double, n);
    frame->axes = diagonal ? bl_matrix_scalar(pool, n, 1) : bl_matrix_zeros(pool, d, n);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < n; j++) {
        size_t k = r->places[j];
        if (k == BL_FREE) {
            continue;
        }
        frame->origin[j] += barrier->point[k];
        if (diagonal) {
            frame->axes.values[j] = frame->spread[j] = bl_length(d, bl_row(axes, k));
        }
        for (size_t axis = k; axis < d && !diagonal; axis++) {
            bl_row(&frame->axes, axis)[j] = bl_row(axes, k)[axis];
        }
    }
    return diagonal ? BILLIARD_OK : solve_frame(r, error);
}

static billiard_status round_and_place(bl_pool *kept, bl_pool *pool, const rounding *r,
                                       billiard_error *error)
{
    bl_pool work = {0};
    bl_barrier barrier;
    billiard_status status = fit_moments(&work, r, &barrier, error);
    if (status == BILLIARD_OK) {
        status = set_frame(pool, r, &barrier, error);
    }
    bl_pool_free(&work);
    BL_TRY(status);
    return bl_place_slabs(kept, r->prepared, &r->slabs, r->progress, r->frame, error);
}

/* Removes from the slabs the ends that pruning dropped, and says if they were many. */
static bool shed(bl_slabs *slabs, const bl_slabs *pruned, bool *stays)
{
    size_t after = bl_mark_owners(pruned, stays);
    size_t before = 0;
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        size_t side = *bl_end_owner(slabs, end);
        before += side != BL_NO_SIDE;
        if (side == BL_NO_SIDE || !stays[side]) {
            bl_end_drop(slabs, end);
        }
    }
    bl_slabs_tidy(slabs, NULL);
    return before > 2 * after;
}

billiard_status bl_round_polytope(bl_pool *kept, bl_pool *pool, const bl_prepared *prepared,
                                  const bl_progress *progress, bl_polytope_frame *frame,
                                  billiard_error *error)
{
    BL_TRY(check_limits(&prepared->reduced.form, error));
    if (is_box(prepared)) {
        return round_box(kept, pool, &prepared->reduced, frame, error);
    }
    rounding r = {.prepared = prepared, .progress = progress, .frame = frame};
    bool *stays = BL_NEW(pool, bool, 2 * prepared->reduced.rows->count);
    BL_TRY(gather_slabs(pool, &r, error));
    BL_TRY(round_and_place(kept, pool, &r, error));
    if (prepared->ray != NULL || !shed(&r.slabs, &frame->slabs, stays)) {
        return BILLIARD_OK;
    }
    /* A crowd of redundant rows skews the rounding, so it is done again without them. */
    bl_pool_release(kept, frame->slabs.normals.values);
    return round_and_place(kept, pool, &r, error);
}
