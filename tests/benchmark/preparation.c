/* The time to construct polytopes, small and large. */
#include "benchmark.h"

#include <math.h>
#include <stdlib.h>

static void construct(void *description)
{
    billiard_body *body;
    must(billiard_body_constraints(&body, description, &failure));
    billiard_body_free(body);
}

/* Rows that touch the unit ball, in no pattern. */
static void time_dense(const char *name, size_t rows, size_t variables)
{
    double *a = calloc(rows * (variables + 1), sizeof *a);
    if (a != NULL && start_row("prepare", name, "construct")) {
        double *b = a + rows * variables;
        for (size_t k = 0; k < rows * variables; k++) {
            a[k] = sin((double)k * (double)k + 1);
            b[k / variables] = hypot(b[k / variables], a[k]);
        }
        billiard_polytope p = {
            .size = sizeof p, .variables = variables, .rows = rows, .values = a, .row_upper = b};
        print_call(time_call(construct, &p), "");
    }
    free(a);
}

/* Variables between 0 and 1, of which each is at least the one before, or equal to it. */
static void time_chain(const char *name, size_t n, bool equal)
{
    size_t *indices = calloc(3 * n, sizeof *indices);
    double *numbers = calloc(4 * n, sizeof *numbers);
    if (indices != NULL && numbers != NULL && start_row("prepare", name, "construct")) {
        const double *zeros = numbers + 3 * n;
        for (size_t k = 0; k < 2 * n; k++) {
            indices[k] = (k + 1) / 2;
            indices[2 * n + k / 2] = k - k % 2;
            numbers[k] = k % 2 == 0 ? -1 : 1;
            numbers[2 * n + k / 2] = 1;
        }
        billiard_polytope p = {.size = sizeof p,
                               .variables = n,
                               .rows = n - 1,
                               .values = numbers,
                               .starts = indices + 2 * n,
                               .columns = indices,
                               .row_lower = zeros,
                               .row_upper = equal ? zeros : NULL,
                               .lower = zeros,
                               .upper = numbers + 2 * n};
        print_call(time_call(construct, &p), "");
    }
    free(indices);
    free(numbers);
}

void run_preparation(void)
{
    time_dense("dense-12x3", 12, 3);
    time_dense("dense-100000x20", 100000, 20);
    time_chain("equal-30000", 30000, true);
    time_chain("equal-300000", 300000, true);
    time_chain("ordered-10000", 10000, false);
    time_chain("ordered-100000", 100000, false);
}
