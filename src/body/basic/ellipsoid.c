/* Balls and ellipsoids. */
#include "body/basic/ellipsoid.h"
#include "body/basic/quadric.h"
#include "body/construct.h"
#include "body/formulas.h"
#include "core/hash.h"
#include "linalg/dense.h"
#include <billiard/shapes.h>
#include <math.h>

/* The logarithm of the mean of |g / semi| for a standard normal g. The root of q is the integral of
 * (1 - exp(-t q)) t^(-3/2) / (2 sqrt(pi)), whose mean is a product; in log t the trapezoidal rule
 * takes that to full precision. */
static double log_mean_gaussian_stretch(size_t n, const double *semi, double least)
{
    const double step = 0.4;
    double sum = 0;
    for (int node = -220; node <= 200; node++) {
        double t = exp(node * step);
        double log_product = 0;
        for (size_t i = 0; i < n; i++) {
            double ratio = least / semi[i];
            log_product += log1p(2 * t * ratio * ratio);
        }
        sum -= expm1(-log_product / 2) / sqrt(t);
    }
    return log(sum * step / (2 * sqrt(M_PI) * least));
}

static void find_extremes(size_t n, const double *semi, double *least, double *most)
{
    *least = INFINITY;
    *most = 0;
    for (size_t i = 0; i < n; i++) {
        *least = fmin(*least, semi[i]);
        *most = fmax(*most, semi[i]);
    }
}

double bl_log_mean_stretch(size_t n, const double *semi)
{
    double least, most;
    find_extremes(n, semi, &least, &most);
    double half = (double)n / 2;
    double log_mean_length = M_LN2 / 2 + bl_log_gamma(half + 0.5) - bl_log_gamma(half);
    return least == most ? -log(least)
                         : log_mean_gaussian_stretch(n, semi, least) - log_mean_length;
}

static void measure(billiard_body *body, size_t n, const double *semi)
{
    double least, most;
    find_extremes(n, semi, &least, &most);
    double log_volume = bl_log_ball_volume(n);
    for (size_t i = 0; i < n; i++) {
        log_volume += log(semi[i]);
    }
    bl_set_measures(body, log_volume, log_volume + log((double)n) + bl_log_mean_stretch(n, semi));
    body->info.aspect_ratio = most / least;
    body->rounded = true;
}

billiard_status bl_measure_ellipsoid(billiard_body *body, billiard_error *error)
{
    bl_pool pool = {0};
    bl_matrix axes = bl_matrix_dense(&pool, &body->frame.axes);
    double *semi = BL_NEW(&pool, double, axes.rows);
    billiard_status status =
        pool.failed ? BL_NO_MEMORY(error)
                    : bl_svd(axes.rows, axes.columns, axes.values, axes.stride, semi, false, error);
    if (status == BILLIARD_OK) {
        measure(body, axes.rows, semi);
    }
    bl_pool_free(&pool);
    return status;
}

/* Completes the ellipsoid with the semi-axes `semi` along the orthonormal rows of `axes`. */
static billiard_status complete(billiard_body *body, const double *centre, bl_matrix *axes,
                                const double *semi, billiard_error *error)
{
    size_t n = axes->rows;
    bl_matrix weights = bl_matrix_copy(&body->pool, axes);
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < n; i++) {
        if (axes->diagonal) {
            axes->values[i] = semi[i];
            weights.values[i] = 1 / semi[i];
        } else {
            bl_scale(n, semi[i], bl_row(axes, i));
            bl_scale(n, 1 / semi[i], bl_row(&weights, i));
        }
    }
    const bl_quadric *quadric = bl_quadric_new(&body->pool, centre, &weights, 0);
    if (quadric == NULL) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_check_noise(quadric->noise, error));
    body->shape = &quadric->shape;
    measure(body, n, semi);
    BL_TRY(bl_set_region(body, centre, axes, bl_unit_ball(&body->pool, n, 0), error));
    bl_pool_release(&body->pool, axes->values);
    return BILLIARD_OK;
}

typedef struct arguments {
    const double *centre, *axes;
    double radius;
} arguments;

static billiard_status build_ball(billiard_body *body, const void *data, billiard_error *error)
{
    const arguments *given = data;
    size_t n = body->info.variables;
    double *centre;
    BL_TRY(bl_begin_solid(body, "ball", 1, error));
    BL_TRY(bl_take_point(body, "centre", given->centre, &centre, error));
    BL_TRY(bl_take_length(body, "radius", given->radius, error));
    bl_matrix axes = bl_matrix_scalar(&body->pool, n, given->radius);
    return complete(body, centre, &axes, axes.values, error);
}

billiard_status billiard_body_ball(billiard_body **body, size_t variables, const double *centre,
                                   double radius, billiard_error *error)
{
    return bl_construct(body, variables, build_ball, &(arguments){centre, NULL, radius}, error);
}

/* If every semi-axis lies along a coordinate, sets each coordinate's; the unused stay 0. */
static bool find_aligned(size_t n, const double *axes, double *semi)
{
    for (size_t i = 0; i < n; i++) {
        size_t entries = 0;
        for (size_t j = 0; j < n; j++) {
            if (axes[i * n + j] != 0) {
                semi[j] = fabs(axes[i * n + j]);
                entries++;
            }
        }
        if (entries > 1) {
            return false;
        }
    }
    return true;
}

static billiard_status build_ellipsoid(billiard_body *body, const void *data, billiard_error *error)
{
    const arguments *given = data;
    size_t n = body->info.variables;
    double *centre;
    BL_TRY(bl_begin_solid(body, "ellipsoid", 1, error));
    BL_TRY(bl_take_point(body, "centre", given->centre, &centre, error));
    BL_TRY(bl_check_finite("axes", given->axes, n * n, error));
    double *semi = BL_NEW(&body->pool, double, n);
    bool aligned = semi == NULL || find_aligned(n, given->axes, semi);
    bl_matrix axes = aligned ? bl_matrix_scalar(&body->pool, n, 1)
                             : bl_matrix_from(&body->pool, n, n, given->axes, n);
    if (semi == NULL || body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    if (!aligned) {
        BL_TRY(bl_svd(n, n, axes.values, axes.stride, semi, true, error));
    }
    uint64_t fingerprint = bl_hash_doubles(body->fingerprint, given->axes, n * n);
    for (size_t i = 0; i < n; i++) {
        BL_REQUIRE(isinf(semi[0]) || semi[i] > (aligned ? 0 : BL_NOISE * semi[0]), error,
                   "axes is singular, so the ellipsoid is flat");
        BL_TRY(bl_take_length(body, "a principal semi-axis", semi[i], error));
    }
    body->fingerprint = fingerprint; /* Without the computed lengths, whose bits follow LAPACK. */
    return complete(body, centre, &axes, semi, error);
}

billiard_status billiard_body_ellipsoid(billiard_body **body, size_t variables,
                                        const double *centre, const double *axes,
                                        billiard_error *error)
{
    return bl_construct(body, variables, build_ellipsoid, &(arguments){centre, axes, 0}, error);
}
