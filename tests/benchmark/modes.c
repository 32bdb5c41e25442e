/* Densities with separate modes, where warm-up includes the search for them. */
#include "benchmark.h"

#include <math.h>

enum { VARIABLES = 10, CYLINDER_VARIABLES = 20 };

static double log_gaussian(const double *x, double mean, double deviation)
{
    double squares = 0;
    for (size_t j = 0; j < VARIABLES; j++) {
        squares += (x[j] - mean) * (x[j] - mean);
    }
    return -squares / (2 * deviation * deviation) - VARIABLES * log(deviation);
}

static int one_mode(void *data, const double *x, double *value)
{
    (void)data;
    *value = log_gaussian(x, 0.5, 0.1);
    return 0;
}

static int two_modes(void *data, const double *x, double *value)
{
    (void)data;
    double narrow = log_gaussian(x, 0.5, 0.05);
    double broad = log_gaussian(x, -0.5, 0.1);
    *value = fmax(narrow, broad) + log1p(exp(-fabs(narrow - broad)));
    return 0;
}

static billiard_status make_cube(billiard_body **body, const subject *s)
{
    return billiard_body_lp_ball(body, s->size, NULL, 1, INFINITY, &failure);
}

static billiard_status make_cylinder(billiard_body **body, const subject *s)
{
    return billiard_body_cylinder(body, s->size, 1, 1.4, &failure);
}

static void time_density(subject *s, const char *method, billiard_domain domain,
                         billiard_density density)
{
    density.size = sizeof density;
    time_sampler("modes", s, method, domain, (billiard_options){.density = &density});
}

void run_modes(void)
{
    subject cube = {.name = "cube-10", .size = VARIABLES, .make = make_cube};
    time_density(&cube, "one-mode", BILLIARD_INTERIOR, (billiard_density){.log_density = one_mode});
    time_density(&cube, "two-modes", BILLIARD_INTERIOR,
                 (billiard_density){.log_density = two_modes});
    time_density(&cube, "boundary", BILLIARD_BOUNDARY, (billiard_density){.log_density = one_mode});
    billiard_body_free(cube.body);

    subject cylinder = {.name = "cylinder-20", .size = CYLINDER_VARIABLES, .make = make_cylinder};
    double deviations[CYLINDER_VARIABLES];
    for (size_t j = 0; j < CYLINDER_VARIABLES; j++) {
        deviations[j] = 0.1;
    }
    time_density(&cylinder, "boundary", BILLIARD_BOUNDARY,
                 (billiard_density){.deviations = deviations});
    billiard_body_free(cylinder.body);
}
