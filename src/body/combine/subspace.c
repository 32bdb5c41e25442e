#include "body/combine/subspace.h"
#include "body/combine/parts.h"
#include "body/polytope/polytope.h"
#include "linalg/dense.h"
#include <math.h>
#include <string.h>

billiard_status bl_subframe(bl_pool *pool, const bl_frame *frame, const double *centre,
                            const bl_matrix *axes, bl_frame *sub, billiard_error *error)
{
    double *origin = BL_NEW(pool, double, frame->axes.columns);
    bl_matrix product = bl_matrix_product(pool, axes, &frame->axes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_frame_point(frame, centre, origin);
    BL_TRY(bl_frame_new(pool, origin, &product, sub, error));
    bl_pool_release(pool, product.values);
    return BILLIARD_OK;
}

/* How far a unit row's value on the frame's hull may be off `side` through rounding alone. */
static double tolerance(const bl_frame *frame, double side)
{
    const bl_matrix *axes = &frame->axes;
    double width = bl_length(bl_stored(axes), axes->values);
    return BL_PARALLEL * (fabs(side) + bl_length(axes->columns, frame->origin)) + 1e-13 * width;
}

/* Replaces equations of length at most 1 by orthonormal ones, as many as their rank. Their sides
 * come first in `sides`, and then by how much each dependent equation misses. */
static billiard_status orthonormalise(bl_pool *pool, bl_matrix *rows, double *sides,
                                      billiard_error *error)
{
    size_t count = rows->rows;
    size_t *order = BL_NEW(pool, size_t, count);
    double *given = BL_COPY(pool, double, sides, count);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_matrix lower;
    BL_TRY(bl_pivoted_lq(pool, rows, BL_PARALLEL, order, &lower, error));
    for (size_t i = 0; i < count; i++) {
        const double *parts = bl_row(&lower, i);
        bool independent = i < rows->rows;
        double left = given[order[i]] - bl_dot(independent ? i : rows->rows, parts, sides);
        sides[i] = independent ? left / parts[i] : left;
    }
    bl_pool_release(pool, lower.values);
    return BILLIARD_OK;
}

billiard_status bl_solve_in_frame(bl_pool *pool, const bl_frame *frame, const bl_matrix *e,
                                  const double *f, bl_subspace *solved, billiard_error *error)
{
    size_t d = frame->axes.rows;
    bl_matrix unit = bl_matrix_copy(pool, e);
    double *sides = BL_NEW(pool, double, e->rows);
    double *step = BL_NEW(pool, double, d);
    *solved = (bl_subspace){0};
    for (size_t i = 0; !pool->failed && i < e->rows; i++) {
        double length = bl_normalise(e->columns, bl_row(&unit, i));
        if (fabs(f[i]) > 1e100 * length) {
            return BILLIARD_OK;
        }
        sides[i] =
            length > 0 ? f[i] / length - bl_dot(e->columns, bl_row(&unit, i), frame->origin) : 0;
    }
    /* Rank is judged along the orthonormal basis, whatever the shape of the body. */
    bl_matrix rows = bl_times_transposed(pool, &unit, &frame->basis);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(orthonormalise(pool, &rows, sides, error));
    bl_combine(&rows, sides, step);
    if (bl_length(e->rows - rows.rows, sides + rows.rows) > tolerance(frame, bl_length(d, step))) {
        return BILLIARD_OK;
    }
    bl_matrix open;
    BL_TRY(bl_complement(pool, &rows, &open, error));
    /* At full dimension the basis is the identity, so the inverse applies to either. */
    solved->directions = bl_times_transposed(pool, &open, &frame->inverse);
    solved->point = BL_NEW(pool, double, d);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_project(&frame->inverse, step, solved->point);
    return BILLIARD_OK;
}

billiard_status bl_meet_hulls(bl_pool *pool, const bl_frame *frame, const bl_frame *other,
                              bl_subspace *met, billiard_error *error)
{
    size_t n = frame->axes.columns;
    double *work = BL_NEW(pool, double, 2 * n);
    if (frame->axes.rows == n) {
        *met = (bl_subspace){BL_NEW(pool, double, n),
                             bl_times_transposed(pool, &other->basis, &frame->inverse)};
        if (pool->failed) {
            return BL_NO_MEMORY(error);
        }
        bl_frame_coordinates(frame, other->origin, met->point, work);
        return BILLIARD_OK;
    }
    bl_matrix across;
    BL_TRY(bl_complement(pool, &other->basis, &across, error));
    bl_project(&across, other->origin, work);
    return bl_solve_in_frame(pool, frame, &across, work, met, error);
}

billiard_status bl_straighten(bl_pool *pool, bl_subspace *subspace, billiard_error *error)
{
    bl_matrix *rows = &subspace->directions;
    bl_matrix lower = bl_matrix_zeros(pool, rows->rows, rows->rows);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_lq(rows->rows, rows->columns, rows->values, rows->stride, lower.values, lower.stride,
                 error));
    for (size_t pass = 0; pass < 2 * rows->rows; pass++) { /* Twice: the point may be far off. */
        const double *row = bl_row(rows, pass % rows->rows);
        bl_along(rows->columns, subspace->point, -bl_dot(rows->columns, row, subspace->point), row,
                 subspace->point);
    }
    return BILLIARD_OK;
}

/* A polytope's sides come from its own rows, which are exact however far its centre is. `places`
 * has 2 i + 1 for a facet that is the upper side of row i, and 2 i for the lower. */
static void write_from_rows(const bl_rows *rows, const size_t *places, bl_slabs *slabs, size_t k,
                            size_t first_facet)
{
    for (size_t side = 0; side < (isinf(slabs->lower[k]) ? 1 : 2); side++) {
        size_t place =
            places[(side == 0 ? slabs->upper_facet : slabs->lower_facet)[k] - first_facet];
        size_t i = place / 2;
        size_t start = rows->starts[i];
        double length = bl_length(rows->starts[i + 1] - start, rows->values + start);
        double outwards = (place % 2 == 1 ? 1 : -1) / length;
        double bound = outwards * (place % 2 == 1 ? rows->upper[i] : rows->lower[i]);
        *(side == 0 ? &slabs->upper[k] : &slabs->lower[k]) = side == 0 ? bound : -bound;
        for (size_t entry = start; side == 0 && entry < rows->starts[i + 1]; entry++) {
            bl_row(&slabs->normals, k)[rows->columns[entry]] = outwards * rows->values[entry];
        }
    }
}

static const size_t *find_places(bl_pool *pool, const bl_polytope *polytope)
{
    const bl_rows *rows = &polytope->rows;
    size_t *places = BL_NEW(pool, size_t, polytope->facet_numbers);
    for (size_t i = 0; places != NULL && i < rows->count; i++) {
        if (!isinf(rows->lower[i])) {
            places[rows->lower_facet[i]] = 2 * i;
        }
        if (!isinf(rows->upper[i])) {
            places[rows->upper_facet[i]] = 2 * i + 1;
        }
    }
    return places;
}

billiard_status bl_write_user_slabs(bl_pool *pool, const billiard_body *body, size_t first_facet,
                                    bl_slabs *slabs, size_t first, billiard_error *error)
{
    const bl_slabs *own = &body->region.slabs;
    size_t n = body->info.variables;
    const size_t *places = bl_has_exact_slabs(body) ? find_places(pool, body->polytope) : NULL;
    bl_matrix map = bl_frame_map(pool, &body->frame);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0, k = first; i < own->normals.rows; i++, k++) {
        bl_copy_sides(own, i, first_facet, slabs, k);
        if (places != NULL) {
            write_from_rows(&body->polytope->rows, places, slabs, k, first_facet);
            continue;
        }
        double *normal = bl_row(&slabs->normals, k);
        bl_combine(&map, bl_row(&own->normals, i), normal);
        double length = bl_normalise(n, normal);
        double middle = bl_dot(n, normal, body->frame.origin);
        slabs->lower[k] = middle + slabs->lower[k] / length;
        slabs->upper[k] = middle + slabs->upper[k] / length;
    }
    return BILLIARD_OK;
}

void bl_move_slab(bl_slabs *slabs, size_t from, size_t to)
{
    memmove(bl_row(&slabs->normals, to), bl_row(&slabs->normals, from),
            slabs->normals.stride * sizeof(double));
    bl_copy_sides(slabs, from, 0, slabs, to);
}

bool bl_drop_constant_slabs(bl_slabs *slabs, const bl_frame *frame, double *work)
{
    size_t kept = 0;
    double slack = 2 * tolerance(frame, 0);
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        const double *normal = bl_row(&slabs->normals, i);
        double value = bl_dot(frame->axes.columns, normal, frame->origin);
        bl_project(&frame->basis, normal, work);
        if (bl_length(frame->axes.rows, work) > BL_PARALLEL) {
            bl_move_slab(slabs, i, kept++);
        } else if (value > slabs->upper[i] + slack || value < slabs->lower[i] - slack) {
            return false;
        }
    }
    slabs->normals.rows = kept;
    return true;
}
