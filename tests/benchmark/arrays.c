#include "arrays.h"

#include "timing.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

static double dot(size_t n, const double *x, const double *y)
{
    double sum = 0;
    for (size_t j = 0; j < n; j++) {
        sum += x[j] * y[j];
    }
    return sum;
}

static polytope new_polytope(size_t rows, size_t n, double side)
{
    double *a = new_doubles(rows * (n + 1));
    polytope p = {.rows = rows, .variables = n, .a = a, .b = a + rows * n};
    for (size_t i = 0; i < rows; i++) {
        p.b[i] = side;
    }
    return p;
}

static polytope normalised(polytope p)
{
    for (size_t i = 0; i < p.rows; i++) {
        double *row = p.a + i * p.variables;
        double length = sqrt(dot(p.variables, row, row));
        for (size_t j = 0; j < p.variables; j++) {
            row[j] /= length;
        }
        p.b[i] /= length;
    }
    return p;
}

static void draw_unit_vectors(size_t count, size_t n, double *vectors)
{
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t i = 0; i < count; i++) {
        gsl_ran_dir_nd(rng, n, vectors + i * n);
    }
    gsl_rng_free(rng);
}

double *unit_vectors(size_t count, size_t n)
{
    double *vectors = new_doubles(count * n);
    draw_unit_vectors(count, n, vectors);
    return vectors;
}

/* Makes the first n rows a random orthonormal basis, by Gram-Schmidt. */
static void draw_rotation(size_t n, double *rows)
{
    draw_unit_vectors(n, n, rows);
    for (double *row = rows; row < rows + n * n; row += n) {
        for (const double *earlier = rows; earlier < row; earlier += n) {
            double part = dot(n, row, earlier);
            for (size_t j = 0; j < n; j++) {
                row[j] -= part * earlier[j];
            }
        }
        double length = sqrt(dot(n, row, row));
        for (size_t j = 0; j < n; j++) {
            row[j] /= length;
        }
    }
}

polytope rotated_cube(size_t n)
{
    polytope p = new_polytope(2 * n, n, 1);
    draw_rotation(n, p.a);
    for (size_t k = 0; k < n * n; k++) {
        p.a[n * n + k] = -p.a[k];
    }
    return p;
}

polytope rotated_simplex(size_t n)
{
    polytope p = new_polytope(n + 1, n, 1);
    draw_rotation(n, p.a);
    /* An orthonormal basis and this multiple of its sum are a regular simplex; then centre it. */
    double multiple = (1 - sqrt((double)n + 1)) / (double)n;
    double radius = sqrt(2 * (double)n / ((double)n + 1));
    for (size_t j = 0; j < n; j++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++) {
            sum += p.a[i * n + j];
        }
        p.a[n * n + j] = multiple * sum;
        for (size_t i = 0; i <= n; i++) {
            p.a[i * n + j] -= (1 + multiple) * sum / ((double)n + 1);
            p.a[i * n + j] *= sqrt(2) / radius;
        }
    }
    return p;
}

polytope skewed_simplex(size_t n)
{
    polytope p = rotated_simplex(n);
    for (size_t k = 0; k < p.rows * n; k++) {
        p.a[k] /= pow(1000, (double)(k % n) / (double)(n - 1));
    }
    return normalised(p);
}

/* Each entry of the whole matrix, 1 / order at the origin, is one row. */
polytope birkhoff_block(size_t order)
{
    size_t side = order - 1;
    polytope p = new_polytope(order * order, side * side, 1 / (double)order);
    for (size_t i = 0; i < side; i++) {
        for (size_t j = 0; j < side; j++) {
            double *column = p.a + i * side + j;
            column[(i * order + j) * p.variables] = -1;
            column[(i * order + side) * p.variables] = 1;
            column[(side * order + j) * p.variables] = 1;
            column[(side * order + side) * p.variables] = -1;
        }
    }
    return normalised(p);
}

polytope random_rows(size_t n)
{
    polytope p = new_polytope(10 * n, n, 1);
    draw_unit_vectors(p.rows, n, p.a);
    return p;
}

/* The origin is where the lower variables are a quarter, and the upper ones three quarters. */
polytope two_level_order(size_t k)
{
    polytope p = new_polytope(k * k + 2 * k, 2 * k, 0.25);
    for (size_t i = 0; i < k * k; i++) {
        p.a[i * p.variables + i / k] = 1;
        p.a[i * p.variables + k + i % k] = -1;
        p.b[i] = 0.5;
    }
    for (size_t j = 0; j < 2 * k; j++) {
        p.a[(k * k + j) * p.variables + j] = j < k ? -1 : 1;
    }
    return normalised(p);
}

double *random_pencil(size_t n, size_t order)
{
    double *matrices = unit_vectors(n + 1, order * order);
    for (size_t k = 0; k <= n; k++) {
        double *matrix = matrices + k * order * order;
        for (size_t i = 0; i < order; i++) {
            for (size_t j = 0; j <= i; j++) {
                double entry = k == 0 ? (double)(i == j) : matrix[i * order + j];
                matrix[i * order + j] = matrix[j * order + i] = entry;
            }
        }
    }
    return matrices;
}
