/* Seconds for the dense linear algebra of preparation. It is built twice: on the library's own
 * BLAS, and on the system's. */
#include "timing.h"

#include "core/numbers.h"
#include "linalg/dense.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints the time since the last call, unless `name` is NULL. */
static void lap(const char *name)
{
    static double last;
    if (name != NULL) {
        printf("  %s %.3f", name, wall_seconds() - last);
    }
    last = wall_seconds();
}

static bool time_order(size_t n)
{
    size_t m = 2 * n;
    double *tall = new_doubles(2 * m * n + 2 * n * n + n);
    double *other = tall + m * n, *gram = other + m * n, *factor = gram + n * n;
    double *values = factor + n * n;
    for (size_t i = 0; i < 2 * m * n + 2 * n * n; i++) {
        tall[i] = bl_test_entry(i);
    }
    printf("order %4zu:", n);
    lap(NULL);
    bl_crossprod(m, n, tall, n, gram, n);
    lap("crossprod");
    bl_gemm(BL_PLAIN, BL_PLAIN, m, n, n, 1, tall, n, gram, n, 0, other, n);
    lap("product");
    memcpy(factor, gram, n * n * sizeof *gram);
    bool sound = bl_cholesky(n, factor, n);
    lap("cholesky");
    bl_divide_lower(BL_TRANSPOSED, m, n, factor, n, other, n);
    lap("divide");
    sound = sound && bl_lq(n, m, other, m, factor, n, NULL) == BILLIARD_OK;
    lap("lq");
    sound = sound && bl_eigen(n, gram, n, values, true, NULL) == BILLIARD_OK;
    lap("eigen");
    sound = sound && bl_svd(n, n, tall, n, values, true, NULL) == BILLIARD_OK;
    lap("svd");
    putchar('\n');
    free(tall);
    return sound;
}

int main(void) { return time_order(500) && time_order(2000) ? EXIT_SUCCESS : EXIT_FAILURE; }
