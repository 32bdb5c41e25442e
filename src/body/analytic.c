#include "body/analytic.h"
#include "body/body.h"
#include "body/tolerance.h"
#include "core/order.h"
#include "kernel/kernels.h"
#include "presolve/sides.h"
#include <float.h>
#include <math.h>
#include <string.h>

#define MOST_WALLS 16

/* Between these, no square that the kernels take of an ordinary ray leaves the range. */
#define LEAST_WEIGHT 1e-30
#define GREATEST_WEIGHT 1e30

/* The kernels solve for a cap from the ray's origin, which loses digits in a longer capsule. */
#define LONGEST_HALF 50

bool bl_list_walls(const bl_shape *shape, const bl_wall_map *map)
{
    return shape == NULL || (shape->size <= 3 && shape->oracles->list_walls != NULL &&
                             shape->oracles->list_walls(shape, map));
}

bl_wall_map bl_wall_map_then(const bl_wall_map *map, const bl_matrix *weights, const double *centre)
{
    bl_wall_map next = {.first_facet = map->first_facet, .analytic = map->analytic};
    for (size_t i = 0; i < weights->rows; i++) {
        for (size_t k = 0; k < weights->columns; k++) {
            double weight = bl_matrix_at(weights, i, k);
            bl_along(3, next.matrix[i], weight, map->matrix[k], next.matrix[i]);
            next.offset[i] += weight * (map->offset[k] - (centre != NULL ? centre[k] : 0));
        }
    }
    return next;
}

bool bl_add_wall(const bl_wall_map *map, bl_wall_kind kind, double half, size_t facet)
{
    bl_analytic *analytic = map->analytic;
    bl_curved_wall wall = {
        .kind = kind, .half = half, .diagonal = true, .facet = map->first_facet + facet};
    memcpy(wall.weights, map->matrix, sizeof wall.weights);
    memcpy(wall.offset, map->offset, sizeof wall.offset);
    for (size_t k = 0; k < 9; k++) {
        wall.largest = fmax(wall.largest, fabs(wall.weights[k / 3][k % 3]));
        wall.diagonal &= k % 4 == 0 || wall.weights[k / 3][k % 3] == 0;
    }
    bool round = wall.diagonal && kind == BL_OVAL_WALL;
    for (size_t i = 0; i < 3; i++) {
        round &=
            wall.weights[i][i] == wall.largest || (wall.weights[i][i] == 0 && wall.offset[i] == 0);
    }
    wall.kind = round ? BL_ROUND_WALL : kind;
    if (analytic->wall_count == MOST_WALLS || wall.largest < LEAST_WEIGHT ||
        wall.largest > GREATEST_WEIGHT || half > LONGEST_HALF) {
        return false;
    }
    analytic->walls[analytic->wall_count++] = wall;
    return true;
}

static double scaled_side(double side, double length)
{
    return bl_larger(bl_smaller(side / length + 0.0, BL_ABSENT_SIDE), -BL_ABSENT_SIDE);
}

static bl_plane_pair plane_pair(const billiard_body *body, const bl_rows *rows, size_t i)
{
    bl_plane_pair pair = {.forgiven = BL_ABSENT_SIDE};
    size_t first = rows->starts[i];
    size_t entries = rows->starts[i + 1] - first;
    double length =
        entries == 1 ? fabs(rows->values[first]) : bl_length(entries, rows->values + first);
    for (size_t k = first; k < first + entries; k++) {
        pair.normal[rows->columns[k]] = rows->values[k] / length;
    }
    pair.lower = scaled_side(rows->lower[i], length);
    pair.upper = scaled_side(rows->upper[i], length);
    pair.lower_facet = isfinite(rows->lower[i]) ? rows->lower_facet[i] : BILLIARD_NO_FACET;
    pair.upper_facet = isfinite(rows->upper[i]) ? rows->upper_facet[i] : BILLIARD_NO_FACET;
    /* No more than bl_single_precision() forgives anywhere on either plane. */
    double centre = bl_dot(3, pair.normal, body->info.interior_point);
    double bounded = body->defect.status == BILLIARD_OK;
    pair.forgiven = FLT_EPSILON * fmin(fabs(pair.lower) + bounded * (centre - pair.lower),
                                       fabs(pair.upper) + bounded * (pair.upper - centre));
    pair.forgiven =
        fmin(pair.forgiven, BL_PLAINLY * fmin(centre - pair.lower, pair.upper - centre));
    return pair;
}

/* Moves one pair of bounds on each variable to the front, with a normal that points up its axis. */
static void sort_bounds(bl_analytic *analytic)
{
    for (size_t k = 0; k < analytic->plane_count; k++) {
        bl_plane_pair pair = analytic->planes[k];
        size_t axis = bl_largest_entry(3, pair.normal);
        if (analytic->bounds[axis] != NULL || pair.normal[(axis + 1) % 3] != 0 ||
            pair.normal[(axis + 2) % 3] != 0) {
            continue;
        }
        if (pair.normal[axis] < 0) {
            pair = (bl_plane_pair){.lower = 0 - pair.upper,
                                   .upper = 0 - pair.lower,
                                   .forgiven = pair.forgiven,
                                   .lower_facet = pair.upper_facet,
                                   .upper_facet = pair.lower_facet};
            pair.normal[axis] = 1;
        }
        bl_plane_pair *place = &analytic->planes[analytic->bound_count++];
        analytic->planes[k] = *place;
        *place = pair;
        analytic->bounds[axis] = place;
    }
}

const bl_analytic *bl_analytic_new(billiard_body *body)
{
    const bl_shape *shape = body->shape;
    if (body->info.variables != 3 || body->info.dimension != 3 ||
        shape->oracles->cast_packet != NULL) {
        return NULL;
    }
    bl_curved_wall walls[MOST_WALLS];
    bl_analytic analytic = {.kernels = bl_kernel_variant(0)->rays, .walls = walls};
    bl_wall_map map = {.matrix = {{1}, {0, 1}, {0, 0, 1}}, .analytic = &analytic};
    memcpy(analytic.centre, body->info.interior_point, sizeof analytic.centre);
    memcpy(map.offset, body->info.interior_point, sizeof map.offset);
    if (body->polytope == NULL && !bl_list_walls(shape, &map)) {
        return NULL;
    }
    const bl_rows *rows = body->faces.distinct != NULL ? body->faces.distinct : body->faces.rows;
    size_t count = rows != NULL ? rows->count : 0;
    analytic.walls = BL_COPY(&body->pool, bl_curved_wall, walls, analytic.wall_count);
    analytic.planes = BL_NEW(&body->pool, bl_plane_pair, count);
    for (size_t i = 0; i < count && !body->pool.failed; i++) {
        if (rows->starts[i + 1] > rows->starts[i] &&
            (isfinite(rows->lower[i]) || isfinite(rows->upper[i]))) {
            analytic.planes[analytic.plane_count++] = plane_pair(body, rows, i);
        }
    }
    if (body->pool.failed) {
        return NULL;
    }
    sort_bounds(&analytic);
    analytic.simple = analytic.bound_count == analytic.plane_count &&
                      (analytic.wall_count == 0 ||
                       (analytic.wall_count == 1 && analytic.walls[0].kind == BL_ROUND_WALL));
    return BL_COPY(&body->pool, bl_analytic, &analytic, 1);
}
