#include "body/basic/quadric.h"
#include "body/analytic.h"
#include "body/basic/sphere.h"
#include "body/formulas.h"
#include <string.h>

#define BLOCK 64 /* Coordinates that are mapped to the unit ball at a time, on the stack. */

static size_t block_at(const bl_quadric *quadric, size_t first)
{
    size_t left = quadric->shape.size - first;
    return left < BLOCK ? left : BLOCK;
}

static inline void map_direction(const bl_quadric *quadric, size_t first, size_t count,
                                 const double *v, double *restrict out)
{
    const bl_matrix *weights = &quadric->weights;
    if (weights->diagonal) {
        for (size_t i = 0; i < count; i++) {
            out[i] = weights->values[first + i] * v[first + i];
        }
    } else {
        bl_matrix rows = {count, weights->columns, weights->stride, false, bl_row(weights, first)};
        bl_project(&rows, v, out);
    }
}

static inline void map_point(const bl_quadric *quadric, size_t first, size_t count, const double *x,
                             double *restrict out)
{
    if (quadric->weights.diagonal) {
        for (size_t i = 0; i < count; i++) {
            size_t j = first + i;
            out[i] = quadric->weights.values[j] * (x[j] - quadric->centre[j]);
        }
    } else {
        map_direction(quadric, first, count, x, out);
        bl_along(count, out, -1, quadric->offsets + first, out);
    }
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    (void)scratch, (void)error;
    const bl_quadric *quadric = (const bl_quadric *)shape;
    double square = 0;
    for (size_t first = 0; first < shape->size; first += BLOCK) {
        double u[BLOCK];
        size_t count = block_at(quadric, first);
        map_point(quadric, first, count, x, u);
        square += bl_dot(count, u, u);
    }
    *inside = bl_in_sphere(square, BL_FORGIVEN + quadric->noise);
    return BILLIARD_OK;
}

/* The inward normal at x, which it may overwrite. */
static void aligned_normal(const bl_quadric *quadric, const double *x, double *normal)
{
    const double *weights = quadric->weights.values;
    for (size_t i = 0; i < quadric->shape.size; i++) {
        normal[i] = weights[i] * (weights[i] * (x[i] - quadric->centre[i]));
    }
    bl_turn_inward(quadric->shape.size, normal);
}

/* The inward normal at x + t v. */
static void rotated_normal(const bl_quadric *quadric, const double *x, double t, const double *v,
                           double *normal)
{
    size_t n = quadric->shape.size;
    memset(normal, 0, n * sizeof *normal);
    for (size_t i = 0; i < n; i++) {
        const double *row = bl_row(&quadric->weights, i);
        double u = bl_dot(n, row, x) - quadric->offsets[i] + (t > 0 ? t * bl_dot(n, row, v) : 0);
        bl_along(n, normal, u, row, normal);
    }
    bl_turn_inward(n, normal);
}

static inline billiard_status leave(const bl_quadric *quadric, bl_ray_square ray, billiard_hit *hit,
                                    billiard_error *error)
{
    if (!bl_in_sphere(ray.xx, BL_PLAINLY + 2 * quadric->noise)) {
        return BL_OUTSIDE(error);
    }
    hit->distance = bl_leave_sphere(ray);
    hit->facet = isinf(hit->distance) ? BILLIARD_NO_FACET : quadric->facet;
    return BILLIARD_OK;
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    (void)scratch;
    const bl_quadric *quadric = (const bl_quadric *)shape;
    bl_ray_square ray = {0};
    for (size_t first = 0; first < shape->size; first += BLOCK) {
        double u[BLOCK];
        double w[BLOCK];
        size_t count = block_at(quadric, first);
        map_point(quadric, first, count, x, u);
        map_direction(quadric, first, count, v, w);
        bl_ray_square part = bl_square_ray(count, u, w);
        ray = (bl_ray_square){ray.xx + part.xx, ray.xv + part.xv, ray.vv + part.vv};
    }
    BL_TRY(leave(quadric, ray, hit, error));
    if (normal == NULL || isinf(hit->distance)) {
        return BILLIARD_OK;
    }
    if (quadric->weights.diagonal) {
        bl_along(shape->size, x, hit->distance, v, normal);
        aligned_normal(quadric, normal, normal);
    } else {
        rotated_normal(quadric, x, hit->distance, v, normal);
    }
    return BILLIARD_OK;
}

static billiard_status cast_unit(const bl_shape *shape, const double *x, const double *v,
                                 billiard_hit *hit, double *normal, void *scratch,
                                 billiard_error *error)
{
    (void)scratch;
    bl_ray_square ray = bl_square_ray(shape->size, x, v);
    BL_TRY(leave((const bl_quadric *)shape, ray, hit, error));
    if (normal != NULL && !isinf(hit->distance)) {
        double t = hit->distance;
        bl_along(shape->size, x, t, v, normal);
        /* The square is 1 to within a millionth, so two Newton steps give its inverse root. */
        double square = ray.xx + t * (2 * ray.xv + t * ray.vv);
        double factor = 1.5 - 0.5 * square;
        bl_scale(shape->size, factor * (0.5 * square * factor * factor - 1.5), normal);
    }
    return BILLIARD_OK;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    (void)scratch, (void)error;
    const bl_quadric *quadric = (const bl_quadric *)shape;
    *facet = quadric->facet;
    if (quadric->weights.diagonal) {
        aligned_normal(quadric, x, normal);
    } else {
        rotated_normal(quadric, x, 0, NULL, normal);
    }
    return BILLIARD_OK;
}

static bool list_walls(const bl_shape *shape, const bl_wall_map *map)
{
    const bl_quadric *quadric = (const bl_quadric *)shape;
    bl_wall_map ball = bl_wall_map_then(map, &quadric->weights, quadric->centre);
    return bl_add_wall(&ball, BL_OVAL_WALL, 0, quadric->facet);
}

static const bl_oracles general = {
    .contains = contains, .cast = cast, .normal = normal_at, .list_walls = list_walls};
static const bl_oracles unit = {
    .contains = contains, .cast = cast_unit, .normal = normal_at, .list_walls = list_walls};

static double noise_of(const double *centre, const bl_matrix *weights)
{
    size_t n = weights->rows;
    if (weights->diagonal) {
        double square = 0;
        for (size_t i = 0; i < n; i++) {
            square += pow(weights->values[i] * centre[i], 2);
        }
        return BL_NOISE * (1 + sqrt(square));
    }
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < n; i++) {
        double length = bl_length(n, bl_row(weights, i));
        least = fmin(least, length);
        most = fmax(most, length);
    }
    return BL_NOISE * most * (bl_length(n, centre) + 1 / least);
}

static bl_quadric *make(bl_pool *pool, const double *centre, const bl_matrix *weights, size_t facet)
{
    size_t n = weights->rows;
    bl_quadric *quadric = BL_NEW(pool, bl_quadric, 1);
    double *offsets = weights->diagonal ? NULL : BL_NEW(pool, double, n);
    if (pool->failed) {
        return NULL;
    }
    if (offsets != NULL) {
        bl_project(weights, centre, offsets);
    }
    double cost = 120 + (double)n * (weights->diagonal ? 3 : 40 + (double)n);
    *quadric = (bl_quadric){.shape = {&general, n, 0, cost},
                            .centre = centre,
                            .weights = *weights,
                            .offsets = offsets,
                            .noise = noise_of(centre, weights),
                            .facet = facet};
    return quadric;
}

const bl_quadric *bl_quadric_new(bl_pool *pool, const double *centre, const bl_matrix *weights,
                                 size_t facet)
{
    return make(pool, centre, weights, facet);
}

const bl_shape *bl_unit_ball(bl_pool *pool, size_t n, size_t facet)
{
    bl_matrix identity = bl_matrix_scalar(pool, n, 1);
    bl_quadric *ball = make(pool, BL_NEW(pool, double, n), &identity, facet);
    if (ball == NULL) {
        return NULL;
    }
    ball->shape.oracles = &unit;
    ball->shape.cost = 80 + (double)n;
    return &ball->shape;
}

bool bl_is_unit_ball(const bl_shape *shape) { return shape != NULL && shape->oracles == &unit; }

const bl_quadric *bl_as_aligned_quadric(const bl_shape *shape)
{
    if (shape == NULL || (shape->oracles != &general && shape->oracles != &unit)) {
        return NULL;
    }
    const bl_quadric *quadric = (const bl_quadric *)shape;
    return quadric->weights.diagonal ? quadric : NULL;
}
