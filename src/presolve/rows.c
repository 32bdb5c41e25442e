#include "presolve/rows.h"
#include "core/order.h"
#include <math.h>

bl_rows bl_rows_new(bl_pool *pool, size_t variables, size_t count, size_t entries)
{
    bl_rows rows = {.variables = variables};
    rows.starts = BL_NEW(pool, size_t, count + 2); /* One more marks the end of an open row. */
    rows.columns = BL_NEW(pool, size_t, entries);
    rows.values = BL_NEW(pool, double, entries);
    rows.lower = BL_NEW(pool, double, count);
    rows.upper = BL_NEW(pool, double, count);
    rows.lower_facet = BL_NEW(pool, size_t, count);
    rows.upper_facet = BL_NEW(pool, size_t, count);
    return rows;
}

void bl_rows_put(bl_rows *rows, size_t column, double value)
{
    if (value != 0) {
        size_t k = rows->starts[rows->count + 1]++;
        rows->columns[k] = column;
        rows->values[k] = value;
    }
}

void bl_rows_end(bl_rows *rows, double lower, double upper, size_t lower_facet, size_t upper_facet)
{
    size_t i = rows->count++;
    rows->lower[i] = lower;
    rows->upper[i] = upper;
    rows->lower_facet[i] = lower_facet;
    rows->upper_facet[i] = upper_facet;
    rows->starts[i + 2] = rows->starts[i + 1];
}

void bl_rows_append(bl_rows *rows, const bl_rows *more, size_t first_column, size_t first_facet)
{
    for (size_t i = 0; i < more->count; i++) {
        for (size_t k = more->starts[i]; k < more->starts[i + 1]; k++) {
            bl_rows_put(rows, first_column + more->columns[k], more->values[k]);
        }
        bl_rows_end(rows, more->lower[i], more->upper[i], first_facet + more->lower_facet[i],
                    first_facet + more->upper_facet[i]);
    }
}

double bl_rows_dot(const bl_rows *rows, size_t i, const double *x, double *size)
{
    double sum = 0;
    double magnitude = 0;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        double term = rows->values[k] * x[rows->columns[k]];
        sum += term;
        magnitude += fabs(term);
    }
    if (size != NULL) {
        *size = magnitude;
    }
    return sum;
}

double bl_row_size(const bl_rows *rows, size_t i, const double *centre, const double *spread)
{
    double size = 0;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        size_t j = rows->columns[k];
        size += fabs(rows->values[k]) * (fabs(centre[j]) + spread[j]);
    }
    return size;
}

double bl_rows_largest(const bl_rows *rows, size_t i)
{
    double largest = 0;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        largest = bl_larger(largest, fabs(rows->values[k]));
    }
    return largest;
}

void bl_rows_bounds(const bl_rows *rows, double *least, double *most)
{
    for (size_t j = 0; j < rows->variables; j++) {
        least[j] = -INFINITY;
        most[j] = INFINITY;
    }
    for (size_t i = 0; i < rows->count; i++) {
        size_t k = rows->starts[i];
        if (rows->starts[i + 1] == k + 1) {
            size_t j = rows->columns[k];
            /* Adding zero turns -0 into 0. */
            double first = rows->lower[i] / rows->values[k] + 0.0;
            double second = rows->upper[i] / rows->values[k] + 0.0;
            least[j] = fmax(least[j], rows->values[k] > 0 ? first : second);
            most[j] = fmin(most[j], rows->values[k] > 0 ? second : first);
        }
    }
}
