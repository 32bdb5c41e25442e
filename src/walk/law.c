#include "walk/law.h"

#include "body/body.h"
#include "kernel/magnitudes.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <string.h>

#define BATCH 128

/* Each try fails less than half the time, so a working generator never fails so many. */
#define MOST_TRIES 64

/* A host's own generator may give doubles alone. They are trusted to this many bits. */
#define TRUSTED_BITS 16

static bool gives_integers(const gsl_rng_type *type)
{
    return type->get != NULL && type->max > type->min;
}

/* The generator's integers are the digits of the number, in the base of their count. */
double bl_rng_refined_uniform(const gsl_rng *rng)
{
    const gsl_rng_type *type = rng->type;
    double u = gives_integers(type) ? 0 : type->get_double(rng->state);
    double cell = 1;
    while (gives_integers(type) && cell > 0x1p-40) {
        cell /= (double)(type->max - type->min) + 1;
        u += cell * (double)(type->get(rng->state) - type->min);
    }
    return u > 0 ? fmin(u, 1 - 0x1p-53) : 0x1p-50;
}

static unsigned bit_length(uint64_t value)
{
    return value == 0 ? 0 : 64 - (unsigned)__builtin_clzll(value);
}

/* Below a `count` of at most `span` + 1, from one integer. It takes the high digits, since the low
 * ones of a congruential generator have short periods. */
static uint64_t digit_below(const gsl_rng *rng, uint64_t span, uint64_t count)
{
    const gsl_rng_type *type = rng->type;
    uint64_t cell = (span - (count - 1)) / count + 1;
    uint64_t digit = count;
    for (int tries = 0; tries < MOST_TRIES && digit >= count; tries++) {
        uint64_t drawn = gives_integers(type)
                             ? type->get(rng->state) - type->min
                             : (uint64_t)ldexp(type->get_double(rng->state), TRUSTED_BITS);
        digit = drawn / cell;
    }
    return digit < count ? digit : count - 1;
}

uint64_t bl_rng_below(const gsl_rng *rng, uint64_t count)
{
    const gsl_rng_type *type = rng->type;
    uint64_t span = gives_integers(type) ? type->max - type->min : (1U << TRUSTED_BITS) - 1;
    if (count - 1 <= span) {
        return count > 1 ? digit_below(rng, span, count) : 0;
    }
    unsigned at_once = span > 1 ? bit_length(span) - 1 : 1;
    uint64_t value = count;
    for (int tries = 0; tries < MOST_TRIES && value >= count; tries++) {
        value = 0;
        for (unsigned left = bit_length(count - 1), now; left > 0; left -= now) {
            now = left < at_once ? left : at_once;
            value = value << now | digit_below(rng, span, UINT64_C(1) << now);
        }
    }
    return value < count ? value : count - 1;
}

double bl_rng_gaussians(const gsl_rng *rng, size_t count, double *out)
{
    double batch[BATCH];
    for (size_t done = 0;; done += BATCH) {
        size_t now = count - done < BATCH ? count - done : BATCH;
        size_t pairs = now < BATCH ? now / 2 + 1 : BATCH / 2;
        for (size_t i = 0; i < 2 * pairs; i++) {
            batch[i] = bl_rng_uniform(rng);
        }
        bl_kernel_variant(0)->gaussians(pairs, batch);
        memcpy(out + done, batch, now * sizeof *out);
        if (now < BATCH) {
            return batch[now];
        }
    }
}

__attribute__((noinline)) static billiard_status check_any_vector(const char *name, size_t n,
                                                                  const double *vector,
                                                                  double *scale,
                                                                  billiard_error *error)
{
    BL_TRY(bl_check_count("the dimension", n, BILLIARD_MAX_VARIABLES, error));
    BL_TRY(bl_check_finite(name, vector, n, error));
    double length = bl_length(n, vector);
    BL_REQUIRE(length > 1e-300 && length < 1e300, error, "%s is zero, or too short or long", name);
    *scale = 1 / length;
    return BILLIARD_OK;
}

/* Checks a vector and finds one over its length. */
static inline billiard_status check_vector(const char *name, size_t n, const double *vector,
                                           double *scale, billiard_error *error)
{
    if (n - 1 < BILLIARD_MAX_VARIABLES && vector != NULL && !bl_any_reaches(n, vector, 2)) {
        double square = n == 3
                            ? vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]
                            : bl_dot(n, vector, vector);
        if (fabs(square - 1) < 1e-8) { /* One step of Newton's method then gives every digit. */
            *scale = 1.5 - 0.5 * square;
            return BILLIARD_OK;
        }
    }
    return check_any_vector(name, n, vector, scale, error);
}

static inline billiard_status check_direction(const gsl_rng *rng, billiard_law law, size_t n,
                                              const double *normal, const double *direction,
                                              double *scale, billiard_error *error)
{
    BL_GIVEN(rng, error);
    BL_GIVEN(direction, error);
    BL_REQUIRE((unsigned)law <= BILLIARD_UNIFORM_TWO_SIDED, error, "there is no law %d", (int)law);
    BL_REQUIRE(direction != normal, error, "direction and normal must be different arrays");
    return check_vector("normal", n, normal, scale, error);
}

static bool is_cosine(billiard_law law)
{
    return law == BILLIARD_COSINE || law == BILLIARD_COSINE_TWO_SIDED;
}

static bool is_two_sided(billiard_law law)
{
    return law == BILLIARD_COSINE_TWO_SIDED || law == BILLIARD_UNIFORM_TWO_SIDED;
}

bl_spatial_law bl_law_in_space(billiard_law law)
{
    return (bl_spatial_law){is_cosine(law), is_two_sided(law)};
}

/* Turns a standard normal vector into a unit one that follows the law. */
static void shape_direction(billiard_law law, size_t n, const double *normal, double scale,
                            double extra, double *g)
{
    double present = bl_dot(n, g, normal) * scale;
    double wanted = bl_rayleigh(present, is_cosine(law) ? extra : 0) + 1e-100;
    bl_along(n, g, ((is_two_sided(law) ? copysign(wanted, present) : wanted) - present) * scale,
             normal, g);
    double square = bl_dot(n, g, g);
    if (square > 0) {
        bl_scale(n, 1 / sqrt(square), g);
    } else {
        bl_along(n, g, scale, normal, g);
    }
}

billiard_status billiard_direction(const gsl_rng *rng, billiard_law law, size_t n,
                                   const double *normal, double *direction, billiard_error *error)
{
    double scale;
    BL_TRY(check_direction(rng, law, n, normal, direction, &scale, error));
    if (n == 3) {
        double first = bl_rng_uniform(rng);
        bl_kernel_variant(0)->rays->direction(bl_law_in_space(law), normal, scale, first,
                                              bl_rng_uniform(rng), direction);
    } else {
        shape_direction(law, n, normal, scale, bl_rng_gaussians(rng, n, direction), direction);
    }
    return BILLIARD_OK;
}

billiard_status billiard_cosine_direction(const gsl_rng *rng, size_t n, const double *normal,
                                          double *direction, billiard_error *error)
{
    return billiard_direction(rng, BILLIARD_COSINE, n, normal, direction, error);
}

static billiard_status check_hull(const billiard_body *body, billiard_error *error)
{
    BL_GIVEN(body, error);
    if (body->defect.status == BILLIARD_ERROR_EMPTY) {
        return bl_body_check(body, error);
    }
    if (body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "a single point has no directions");
    }
    return BILLIARD_OK;
}

/* `room` takes the normal at unit length. */
static billiard_status check_in_hull(const billiard_body *body, const double *normal, double scale,
                                     double *room, billiard_error *error)
{
    memcpy(room, normal, body->info.variables * sizeof *room);
    bl_scale(body->info.variables, scale, room);
    BL_REQUIRE(bl_directions_hold(&body->directions, room, 1e-5), error,
               "normal does not lie in the body's affine hull");
    return BILLIARD_OK;
}

/* As bl_rng_gaussians(), within the span of orthonormal rows. */
static double gaussian_in_span(const gsl_rng *rng, const bl_matrix *basis, double *out)
{
    double weights[8 * BATCH];
    bl_matrix first = *basis;
    first.rows = basis->rows < 8 * BATCH ? basis->rows : 8 * BATCH;
    double extra = bl_rng_gaussians(rng, first.rows, weights);
    bl_combine(&first, weights, out);
    for (size_t i = first.rows; i < basis->rows; i++) {
        bl_along(basis->columns, out, bl_rng_gaussians(rng, 0, weights), bl_row(basis, i), out);
    }
    return extra;
}

/* A large flat polytope has no basis, but the projection of a Gaussian is one within the hull. */
static billiard_status projected_direction(const billiard_body *body, const gsl_rng *rng,
                                           billiard_law law, const double *normal,
                                           double *direction, void *scratch, billiard_error *error)
{
    size_t n = body->info.variables;
    double scale;
    BL_TRY(check_direction(rng, law, n, normal, direction, &scale, error));
    BL_TRY(check_in_hull(body, normal, scale, direction, error));
    double extra = bl_rng_gaussians(rng, n, direction);
    BL_TRY(bl_directions_project(&body->directions, direction, scratch, error));
    shape_direction(law, n, normal, scale, extra, direction);
    return BILLIARD_OK;
}

billiard_status bl_body_direction(const billiard_body *body, const gsl_rng *rng, billiard_law law,
                                  const double *normal, double *direction, void *scratch,
                                  billiard_error *error)
{
    BL_TRY(check_hull(body, error));
    if (body->directions.sparse != NULL) {
        return projected_direction(body, rng, law, normal, direction, scratch, error);
    }
    const bl_matrix *basis = &body->directions.basis;
    size_t n = basis->columns;
    if (basis->rows == n) {
        return billiard_direction(rng, law, n, normal, direction, error);
    }
    double scale;
    BL_TRY(check_direction(rng, law, n, normal, direction, &scale, error));
    BL_TRY(check_in_hull(body, normal, scale, direction, error));
    double extra = gaussian_in_span(rng, basis, direction);
    shape_direction(law, n, normal, scale, extra, direction);
    return BILLIARD_OK;
}

billiard_status billiard_body_direction(const billiard_body *body, const gsl_rng *rng,
                                        billiard_law law, const double *normal, double *direction,
                                        billiard_error *error)
{
    return bl_body_direction(body, rng, law, normal, direction, NULL, error);
}

/* The cosine law's constant: one over the volume of the unit ball of one dimension less. */
static double log_cosine_constant(size_t n)
{
    return gsl_sf_lngamma((double)(n + 1) / 2) - (double)(n - 1) / 2 * log(M_PI);
}

static double log_or_nothing(double value) { return value > 0 ? log(value) : -INFINITY; }

billiard_status billiard_cosine_log_density(size_t n, const double *normal, const double *direction,
                                            double *log_density, billiard_error *error)
{
    double scales[2];
    BL_GIVEN(log_density, error);
    BL_TRY(check_vector("normal", n, normal, &scales[0], error));
    BL_TRY(check_vector("direction", n, direction, &scales[1], error));
    double cosine = 0;
    for (size_t i = 0; i < n; i++) {
        cosine += (normal[i] * scales[0]) * (direction[i] * scales[1]);
    }
    *log_density = log_cosine_constant(n) + log_or_nothing(cosine);
    return BILLIARD_OK;
}

billiard_status billiard_step_log_density(const billiard_body *body, const double *from,
                                          const double *from_normal, const double *to,
                                          const double *to_normal, double *log_density,
                                          billiard_error *error)
{
    double scales[2];
    BL_TRY(check_hull(body, error));
    size_t n = body->info.variables;
    BL_GIVEN(log_density, error);
    BL_TRY(bl_check_finite("from", from, n, error));
    BL_TRY(bl_check_finite("to", to, n, error));
    BL_TRY(check_vector("from_normal", n, from_normal, &scales[0], error));
    BL_TRY(check_vector("to_normal", n, to_normal, &scales[1], error));
    double length = 0;
    double rises[2] = {0, 0};
    for (size_t i = 0; i < n; i++) {
        length = hypot(length, to[i] - from[i]);
        rises[0] += (to[i] - from[i]) * (from_normal[i] * scales[0]);
        rises[1] += (from[i] - to[i]) * (to_normal[i] * scales[1]);
    }
    BL_REQUIRE(length > 0, error, "from and to are the same point");
    size_t dimension = body->info.dimension;
    *log_density = log_cosine_constant(dimension) + log_or_nothing(rises[0]) +
                   log_or_nothing(rises[1]) - (double)(dimension + 1) * log(length);
    return BILLIARD_OK;
}
