/* Large sparse polytopes, which only the sparse walks can take in reasonable time. */
#include "benchmark.h"

#include <math.h>
#include <stdlib.h>

/* Rows `lower <= x[first] - x[second] <= upper`, for `count` pairs of variables. */
static billiard_status with_differences(billiard_body **body, billiard_polytope p, size_t count,
                                        const size_t *pairs, double lower, double upper)
{
    size_t *starts = calloc(count + 1, sizeof *starts);
    double *numbers = new_doubles(4 * count);
    for (size_t i = 0; starts != NULL && i < count; i++) {
        starts[i + 1] = 2 * (i + 1);
        numbers[2 * i] = 1;
        numbers[2 * i + 1] = -1;
        numbers[2 * count + i] = lower;
        numbers[3 * count + i] = upper;
    }
    p.size = sizeof p;
    p.rows = count;
    p.starts = starts;
    p.columns = pairs;
    p.values = numbers;
    p.row_lower = numbers + 2 * count;
    p.row_upper = numbers + 3 * count;
    billiard_status status = billiard_body_constraints(body, &p, &failure);
    free(starts);
    free(numbers);
    return status;
}

/* Heights on a square grid that differ by at most 1 from their neighbours, with a corner at 0. */
static billiard_status make_heights(billiard_body **body, const subject *s)
{
    size_t n = s->size * s->size;
    size_t *pairs = calloc(4 * n, sizeof *pairs);
    double *bounds = new_doubles(2 * n);
    size_t ends = 0;
    for (size_t j = 0; pairs != NULL && s->size > 0 && j < n; j++) {
        bounds[j] = j > 0 ? -INFINITY : 0;
        bounds[n + j] = -bounds[j];
        if (j % s->size > 0) {
            pairs[ends++] = j;
            pairs[ends++] = j - 1;
        }
        if (j >= s->size) {
            pairs[ends++] = j;
            pairs[ends++] = j - s->size;
        }
    }
    billiard_polytope p = {.variables = n, .lower = bounds, .upper = bounds + n};
    billiard_status status = with_differences(body, p, ends / 2, pairs, -1, 1);
    free(pairs);
    free(bounds);
    return status;
}

static billiard_status make_birkhoff(billiard_body **body, const subject *s)
{
    return billiard_body_birkhoff(body, s->size, &failure);
}

void run_large(void)
{
    subject subjects[] = {{.name = "heights-30", .size = 30, .make = make_heights},
                          {.name = "heights-100", .size = 100, .make = make_heights},
                          {.name = "birkhoff-100", .size = 100, .make = make_birkhoff}};
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        time_defaults("large", &subjects[i]);
        billiard_body_free(subjects[i].body);
    }
}
