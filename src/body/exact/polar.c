#include "body/exact/polar.h"
#include "body/polytope/row_shape.h"
#include "presolve/sides.h"
#include "rounding/ends.h"

/* Adds the side `outward . (x - centre) <= slack`. */
static void add_pole(bl_polar *polar, const double outward[3], double slack, size_t facet)
{
    bl_xyz point = bl_xyz_times(1 / slack, bl_xyz_load(outward));
    if (isfinite(slack) && (point.x != 0 || point.y != 0 || point.z != 0)) {
        bl_xyz inward = bl_xyz_minus((bl_xyz){0}, point);
        polar->poles[polar->count++] = (bl_pole){point, inward, facet};
    }
}

static void take_rows(bl_polar *polar, const bl_rows *rows, const double *centre)
{
    for (size_t side = 0; side < 2 * rows->count; side++) {
        double outward[3] = {0}, sign = bl_side_sign(side), bound = *bl_side_bound(rows, side);
        if (isfinite(bound)) {
            for (size_t k = rows->starts[side / 2]; k < rows->starts[side / 2 + 1]; k++) {
                outward[rows->columns[k]] = sign * rows->values[k];
            }
            add_pole(polar, outward, sign * (bound - bl_rows_dot(rows, side / 2, centre, NULL)),
                     bl_side_facet(rows, side));
        }
    }
    polar->centre = (bl_xyz){centre[0], centre[1], rows->variables == 3 ? centre[2] : 0};
}

static void take_slabs(bl_polar *polar, const bl_slabs *slabs)
{
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        double outward[3] = {0};
        bl_along(polar->dimension, outward, bl_side_sign(end), bl_row(&slabs->normals, end / 2),
                 outward);
        add_pole(polar, outward, fabs(*bl_end_bound(slabs, end)), *bl_end_owner(slabs, end));
    }
}

static double entry_of(bl_xyz a, size_t j) { return j == 0 ? a.x : j == 1 ? a.y : a.z; }

/* Replaces each pole p by matrix p, and the axes likewise. */
static void change_coordinates(bl_polar *polar, const double *matrix)
{
    for (size_t k = 0; k < polar->count; k++) {
        polar->poles[k].point = bl_xyz_map(matrix, polar->poles[k].point);
    }
    for (size_t i = 0; i < 3; i++) {
        bl_xyz_store(polar->axes[i], bl_xyz_map(matrix, bl_xyz_load(polar->axes[i])));
    }
}

/* Gram-Schmidt on the poles' coordinates, which makes the Dikin ellipsoid a ball. */
static void make_even(bl_polar *polar)
{
    for (size_t j = 0; j < polar->dimension; j++) {
        double largest = 0, step[3][3] = {{1}, {0, 1}, {0, 0, 1}};
        for (size_t k = 0; k < polar->count; k++) {
            double size = fabs(entry_of(polar->poles[k].point, j));
            largest = size > largest ? size : largest;
        }
        bl_xyz sums = {0};
        for (size_t k = 0; k < polar->count; k++) {
            bl_xyz point = polar->poles[k].point;
            sums = bl_xyz_along(sums, entry_of(point, j) * (1 / largest), point);
        }
        step[j][j] = 1 / largest;
        for (size_t later = j + 1; later < polar->dimension; later++) {
            step[later][j] = -entry_of(sums, later) / entry_of(sums, j);
        }
        change_coordinates(polar, step[0]);
    }
}

bl_polar bl_polar_of(bl_pool *pool, const billiard_body *body)
{
    const bl_rows *rows = &((const bl_row_shape *)body->shape)->facets.rows;
    bl_polar polar = {.dimension = body->info.dimension,
                      .poles = BL_NEW(pool, bl_pole, 2 * rows->count),
                      .axes = {{1}, {0, 1}, {0, 0, 1}}};
    if (pool->failed) {
        return polar;
    }
    if (polar.dimension == body->info.variables) {
        take_rows(&polar, rows, body->info.interior_point);
    } else {
        take_slabs(&polar, &body->region.slabs);
    }
    make_even(&polar);
    return polar;
}
