#include "linalg/stretch.h"
#include "core/numbers.h"
#include "core/order.h"
#include <math.h>

#define LEAST_POWERS 8
#define MOST_POWERS 60
#define SETTLED 1e-3

double bl_largest_stretch(bl_pool *pool, const bl_matrix *a)
{
    if (a->diagonal) {
        return fabs(a->values[bl_largest_entry(a->rows, a->values)]);
    }
    double *left = BL_NEW(pool, double, a->rows + a->columns);
    if (left == NULL) {
        return 0;
    }
    double *right = left + a->rows;
    for (size_t i = 0; i < a->rows; i++) {
        left[i] = bl_test_entry(i);
    }
    double stretch = 0;
    for (int power = 0; power < MOST_POWERS; power++) {
        double last = stretch;
        bl_combine(a, left, right);
        bl_normalise(a->columns, right);
        bl_project(a, right, left);
        stretch = bl_normalise(a->rows, left);
        if (power >= LEAST_POWERS && stretch - last <= SETTLED * stretch) {
            break;
        }
    }
    bl_pool_release(pool, left);
    return stretch;
}
