/* Conjugate gradients on the normal equations. Scaled by the steps along the lines, they are as
 * well conditioned as the sweep is quick. */
#include "walk/sparse/nearest_state.h"

#include <math.h>
#include <string.h>

#define MOST_ITERATIONS 10000

/* The iterations end when the gradient has fallen by this factor. */
#define TOLERANCE 1e-14

/* A value that is more steps than this from the origin counts as this far, to keep sums finite. */
#define MOST_STEPS 1e100

/* Sets each column's weight, which is 0 for a slack, and its weighted distance to the point. */
static void aim(const bl_line_table *table, const double *point, double *weights, double *misses)
{
    const bl_standard_form *form = &table->target->form;
    const bl_sparse *rates = &table->by_column;
    for (size_t j = 0; j < form->variables; j++) {
        size_t column = form->column[j];
        if (column == BL_NO_COLUMN || weights[column] > 0) {
            continue;
        }
        size_t first = rates->starts[column];
        double step = bl_length(rates->starts[column + 1] - first, rates->values + first);
        double miss = (point[j] - form->offset[j]) / form->factor[j] - form->centre[column];
        weights[column] = step > 0 ? 1 / step : 0;
        misses[column] = step > 0 ? fmax(-MOST_STEPS, fmin(miss / step, MOST_STEPS)) : 0;
    }
}

static void draw_inside(const bl_line_table *table, double *coordinates)
{
    double gauge = 1;
    for (size_t j = 0; j < table->by_column.rows; j++) {
        double value = bl_sparse_dot(&table->by_column, j, coordinates);
        const bl_sparse_wall *wall = &table->walls[j];
        gauge = fmax(gauge, value / (value > 0 ? wall->upper.offset : wall->lower.offset));
    }
    bl_scale(table->lines.count, 1 / gauge, coordinates);
}

void bl_find_nearest_state(const bl_line_table *table, const bl_line_batch *batch,
                           const double *point, double *coordinates)
{
    size_t columns = table->by_column.rows;
    size_t count = table->lines.count;
    double *weights = memset(batch->values, 0, 2 * columns * sizeof(double));
    double *misses = weights + columns;
    double *image = misses + columns;
    double *search = memset(batch->coordinates, 0, count * sizeof(double));
    double *gradient = search + count;
    memset(coordinates, 0, count * sizeof(double));
    aim(table, point, weights, misses);
    double first = 0;
    double last = INFINITY;
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        bl_kernel_variant(0)->multiply(columns, weights, misses, image);
        for (size_t k = 0; k < count; k++) {
            gradient[k] = bl_sparse_dot(&table->directions, k, image);
        }
        double square = bl_dot(count, gradient, gradient);
        first = fmax(first, square);
        bl_along(count, gradient, square / last, search, search);
        last = square;
        for (size_t j = 0; j < columns; j++) {
            image[j] = weights[j] * bl_sparse_dot(&table->by_column, j, search);
        }
        double length = square / bl_dot(columns, image, image);
        if (square <= TOLERANCE * TOLERANCE * first || !isfinite(length)) {
            break;
        }
        bl_along(count, coordinates, length, search, coordinates);
        bl_along(columns, misses, -length, image, misses);
    }
    draw_inside(table, coordinates);
}
