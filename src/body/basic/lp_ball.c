/* The ball of an l_p norm, as the sublevel set of that norm. For p = 1 the search for the boundary
 * ends on a linear piece, where it is exact. */
#include "body/callback/sublevel.h"
#include "body/formulas.h"
#include "core/hash.h"
#include <billiard/polytope.h>
#include <math.h>

#define MOST_MULTIPLIED 16 /* Whole powers up to this are quicker by multiplication. */

typedef struct lp_ball {
    bl_sublevel sublevel;
    double p;
    unsigned whole; /* p - 1 if that is a small whole number, otherwise 0. */
} lp_ball;

static int sum_norm(void *data, const double *x, double *value, double *gradient)
{
    const bl_black_box *black_box = data;
    const double *centre = black_box->fit.centre;
    size_t n = black_box->shape.size;
    double sums[4] = {0};
    for (size_t i = 0; i + 4 <= n; i += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            sums[lane] += fabs(x[i + lane] - centre[i + lane]);
        }
    }
    for (size_t i = n - n % 4; i < n; i++) {
        sums[0] += fabs(x[i] - centre[i]);
    }
    *value = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (size_t i = 0; gradient != NULL && i < n; i++) {
        gradient[i] = copysign(1, x[i] - centre[i]);
    }
    return 0;
}

static double power_less_one(const lp_ball *self, double base)
{
    if (self->whole == 0) {
        return self->p == 1.5 ? sqrt(base) : pow(base, self->p - 1);
    }
    double power = base;
    for (unsigned i = 1; i < self->whole; i++) {
        power *= base;
    }
    return power;
}

static int power_norm(void *data, const double *x, double *value, double *gradient)
{
    const lp_ball *self = data;
    const double *centre = self->sublevel.black_box.fit.centre;
    size_t n = self->sublevel.black_box.shape.size;
    double largest = 1e-200; /* Powers are of ratios to this, so that none overflows. */
    for (size_t i = 0; i < n; i++) {
        double size = fabs(x[i] - centre[i]);
        largest = size > largest ? size : largest;
    }
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        double ratio = fabs(x[i] - centre[i]) / largest;
        double power = power_less_one(self, ratio);
        sum += power * ratio;
        if (gradient != NULL) {
            gradient[i] = copysign(power, x[i] - centre[i]);
        }
    }
    double root = pow(sum, 1 / self->p);
    *value = largest * root;
    if (gradient != NULL && sum >= 1) {
        bl_scale(n, root / sum, gradient);
    }
    return 0;
}

static const bl_shape *lp_ball_new(bl_pool *pool, size_t n, double *centre, double radius, double p)
{
    lp_ball *self = BL_NEW(pool, lp_ball, 1);
    bl_matrix weights = bl_matrix_scalar(pool, n, 1 / radius);
    if (pool->failed) {
        return NULL;
    }
    self->p = p;
    self->whole = p <= MOST_MULTIPLIED && p == floor(p) ? (unsigned)p - 1 : 0;
    self->sublevel = (bl_sublevel){
        .black_box = {.fit.centre = centre, .weights = weights.values, .forgiven = BL_FORGIVEN},
        .function = p == 1 ? sum_norm : power_norm,
        .data = self,
        .level = radius,
        .depth = radius,
        .ours = true};
    double per_coordinate = self->whole > 0 || p == 1.5 ? 10 : 60;
    bl_sublevel_init(&self->sublevel, n, (double)n * (p == 1 ? 2 : per_coordinate));
    return &self->sublevel.black_box.shape;
}

typedef struct arguments {
    const double *centre;
    double radius, p;
} arguments;

static void measure(billiard_body *body, double radius, double p)
{
    double n = (double)body->info.variables;
    body->has_volume = true;
    body->log_volume = n * (log(2 * radius) + bl_log_gamma(1 + 1 / p)) - bl_log_gamma(1 + n / p);
    if (p == 1 || n == 1) { /* Every face is radius / sqrt(n) from the centre. */
        bl_set_measures(body, body->log_volume, body->log_volume + 1.5 * log(n) - log(radius));
    }
}

static billiard_status take_arguments(billiard_body *body, const arguments *given, double **centre,
                                      billiard_error *error)
{
    BL_TRY(bl_begin_solid(body, "lp ball", 1, error));
    BL_TRY(bl_take_point(body, "centre", given->centre, centre, error));
    BL_TRY(bl_take_length(body, "radius", given->radius, error));
    body->fingerprint = bl_hash_doubles(body->fingerprint, &given->p, 1);
    size_t n = body->info.variables;
    return bl_check_noise(BL_NOISE * sqrt((double)n) * bl_length(n, *centre) / given->radius,
                          error);
}

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    const arguments *given = data;
    bl_pool *pool = &body->pool;
    size_t n = body->info.variables;
    double *centre;
    BL_TRY(take_arguments(body, given, &centre, error));
    body->shape = lp_ball_new(pool, n, centre, given->radius, given->p);
    body->rounded = true;
    body->info.aspect_ratio = 1;
    measure(body, given->radius, given->p);
    /* A radius at which the region is about as wide as the unit ball. */
    double stretch = pow((double)n, 1 / given->p - 0.5);
    bl_matrix axes = bl_matrix_scalar(pool, n, given->radius / stretch);
    return bl_set_region(body, centre, &axes,
                         lp_ball_new(pool, n, BL_NEW(pool, double, n), stretch, given->p), error);
}

/* `checked` is a body that serves only to check the arguments and hold the bounds. */
static billiard_status make_box(billiard_body **body, billiard_body *checked,
                                const arguments *given, billiard_error *error)
{
    size_t n = checked->info.variables;
    double *lower;
    BL_TRY(take_arguments(checked, given, &lower, error));
    double *upper = BL_COPY(&checked->pool, double, lower, n);
    if (upper == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < n; i++) {
        lower[i] -= given->radius;
        upper[i] += given->radius;
    }
    return billiard_body_box(body, n, lower, upper, error);
}

billiard_status billiard_body_lp_ball(billiard_body **body, size_t variables, const double *centre,
                                      double radius, double p, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_REQUIRE(!isnan(p) && p >= 1, error, "p must be from 1 to infinity, not %g", p);
    arguments given = {centre, radius, p};
    if (p == 2) {
        return billiard_body_ball(body, variables, centre, radius, error);
    }
    if (!isinf(p)) {
        return bl_construct(body, variables, build, &given, error);
    }
    billiard_body *checked = bl_body_new(variables);
    billiard_status status =
        checked != NULL ? make_box(body, checked, &given, error) : BL_NO_MEMORY(error);
    billiard_body_free(checked);
    return status;
}
