#include "core/numbers.h"
#include "linalg/metric.h"
#include "rounding/polytope_frame.h"
#include "rounding/prune.h"
#include <float.h>
#include <math.h>
#include <string.h>

#define EQUATION_ERROR 1e-10 /* Of the size of its terms: the most that the frame may miss. */
#define NEGLIGIBLE 1e-11     /* A cut of this depth, in the rounded body, is no facet. */

typedef struct placing {
    const bl_rows *rows;
    const bl_prepared *prepared;
    const bl_polytope_frame *frame;
    bl_matrix columns; /* The axes, transposed. */
    double *image;
} placing;

static double size_of(const placing *p, size_t side)
{
    return bl_row_size(p->rows, side / 2, p->frame->origin, p->frame->spread);
}

/* Writes a side's outward normal in y, of unit length, and returns the length it had. */
static double map_side(const placing *p, size_t side, double *normal)
{
    const bl_rows *rows = p->rows;
    size_t d = p->columns.columns;
    memset(normal, 0, d * sizeof *normal);
    for (size_t k = rows->starts[side / 2]; k < rows->starts[side / 2 + 1]; k++) {
        size_t j = rows->columns[k];
        double value = bl_side_sign(side) * rows->values[k];
        if (p->columns.diagonal) {
            normal[j] = value * p->columns.values[j];
        } else {
            bl_along(d, normal, value, bl_row(&p->columns, j), normal);
        }
    }
    return bl_normalise(d, normal);
}

static double slack_at_origin(const placing *p, size_t side)
{
    return bl_side_sign(side) *
           (*bl_side_bound(p->rows, side) - bl_rows_dot(p->rows, side / 2, p->frame->origin, NULL));
}

static bool meets_equations(const placing *p)
{
    for (size_t side = 0; side < 2 * p->rows->count; side++) {
        if (p->prepared->tight[side] && (side % 2 == 0 || !p->prepared->tight[side - 1])) {
            double miss = map_side(p, side, p->image);
            miss += p->prepared->forgiven == NULL ? fabs(slack_at_origin(p, side)) : 0;
            if (!(miss <= EQUATION_ERROR * size_of(p, side))) {
                return false;
            }
        }
    }
    return true;
}

/* The first side becomes the upper end, and the second, if any, the lower. False if the origin is
 * not plainly inside. */
static bool place_slab(const placing *p, const size_t sides[2], size_t i, double *tolerance)
{
    const bl_slabs *slabs = &p->frame->slabs;
    double length = 0;
    bl_end_drop(slabs, 2 * i);
    for (size_t k = 0; k < 2 && sides[k] != BL_NO_SIDE; k++) {
        if (k == 0 || sides[1] / 2 != sides[0] / 2) {
            length = map_side(p, sides[k], k == 0 ? bl_row(&slabs->normals, i) : p->image);
        }
        double slack = slack_at_origin(p, sides[k]);
        double noise = 4 * BL_ROUNDING * size_of(p, sides[k]);
        if (!(slack > noise && length > noise)) {
            return false;
        }
        size_t end = 2 * i + 1 - k;
        *bl_end_bound(slabs, end) = bl_side_sign(end) * slack / length;
        *bl_end_owner(slabs, end) = sides[k];
        *tolerance = fmax(*tolerance, NEGLIGIBLE + 4 * noise / length);
    }
    return true;
}

static billiard_status place(bl_pool *kept, bl_pool *work, const bl_prepared *prepared,
                             const bl_slabs *pairs, const bl_progress *progress,
                             bl_polytope_frame *frame, billiard_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < pairs->normals.rows; i++) {
        count += pairs->lower_facet[i] != BL_NO_SIDE || pairs->upper_facet[i] != BL_NO_SIDE;
    }
    placing p = {prepared->reduced.rows, prepared, frame, bl_matrix_transposed(work, &frame->axes),
                 NULL};
    p.image = BL_NEW(work, double, frame->axes.rows);
    bl_matrix tolerances = bl_matrix_zeros(work, count, 1);
    frame->slabs = bl_slabs_new(kept, count, frame->axes.rows);
    if (work->failed || kept->failed) {
        return BL_NO_MEMORY(error);
    }
    if (!meets_equations(&p)) {
        return bl_ill_conditioned(error, "meet its equations");
    }
    for (size_t i = 0, placed = 0; placed < count; i++) {
        size_t low = pairs->lower_facet[i];
        size_t high = pairs->upper_facet[i];
        size_t sides[2] = {low < high ? low : high, low < high ? high : low};
        if (sides[0] != BL_NO_SIDE) {
            if (!place_slab(&p, sides, placed, bl_row(&tolerances, placed))) {
                return bl_ill_conditioned(error, "hold a point inside it");
            }
            placed++;
        }
    }
    /* An unbounded body has no size for a cut to be negligible beside. */
    if (prepared->ray != NULL) {
        return BILLIARD_OK;
    }
    return bl_prune(p.rows, &frame->slabs, &tolerances, progress, error);
}

billiard_status bl_place_slabs(bl_pool *kept, const bl_prepared *prepared, const bl_slabs *pairs,
                               const bl_progress *progress, bl_polytope_frame *frame,
                               billiard_error *error)
{
    bl_pool work = {0};
    billiard_status status = place(kept, &work, prepared, pairs, progress, frame, error);
    bl_pool_free(&work);
    return status;
}
