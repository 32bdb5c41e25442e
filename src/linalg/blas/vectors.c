/* Levels 1 and 2 of the BLAS. The LAPACK routines that the library uses pass no negative step. */
#include "linalg/blas/arguments.h"

#include "kernel/matrix.h"

#include <math.h>

/* A vector whose entries are apart is gathered in pieces of this length, so that kernels apply. */
#define PIECE 1024

static void add_multiple(size_t n, double factor, const double *x, size_t x_step, double *y,
                         size_t y_step)
{
    if (x_step == 1 && y_step == 1) {
        bl_along(n, y, factor, x, y);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        y[i * y_step] += factor * x[i * x_step];
    }
}

static double inner_product(size_t n, const double *x, size_t x_step, const double *y,
                            size_t y_step)
{
    if (x_step == 1 && y_step == 1) {
        return bl_dot(n, x, y);
    }
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += x[i * x_step] * y[i * y_step];
    }
    return sum;
}

static void copy(size_t n, const double *x, size_t x_step, double *y, size_t y_step)
{
    for (size_t i = 0; i < n; i++) {
        y[i * y_step] = x[i * x_step];
    }
}

void bl_rescale(size_t n, double factor, double *x, size_t step)
{
    for (size_t i = 0; factor != 1 && i < n; i++) {
        x[i * step] = factor == 0 ? 0 : factor * x[i * step];
    }
}

void daxpy_(bl_integer n, bl_reals alpha, bl_reals x, bl_integer x_step, double *y,
            bl_integer y_step)
{
    add_multiple(bl_count_of(n), *alpha, x, bl_count_of(x_step), y, bl_count_of(y_step));
}

void dcopy_(bl_integer n, bl_reals x, bl_integer x_step, double *y, bl_integer y_step)
{
    copy(bl_count_of(n), x, bl_count_of(x_step), y, bl_count_of(y_step));
}

double ddot_(bl_integer n, bl_reals x, bl_integer x_step, bl_reals y, bl_integer y_step)
{
    return inner_product(bl_count_of(n), x, bl_count_of(x_step), y, bl_count_of(y_step));
}

double dnrm2_(bl_integer n, bl_reals x, bl_integer step)
{
    double length = 0;
    double piece[PIECE];
    for (size_t first = 0, count = bl_count_of(n); first < count; first += PIECE) {
        size_t now = count - first < PIECE ? count - first : PIECE;
        copy(now, x + first * bl_count_of(step), bl_count_of(step), piece, 1);
        length = first > 0 ? hypot(length, bl_length(now, piece)) : bl_length(now, piece);
    }
    return length;
}

void drot_(bl_integer n, double *x, bl_integer x_step, double *y, bl_integer y_step,
           bl_reals cosine, bl_reals sine)
{
    double c = *cosine;
    double s = *sine;
    for (size_t i = 0; i < bl_count_of(n); i++) {
        double *a = x + i * bl_count_of(x_step);
        double *b = y + i * bl_count_of(y_step);
        double turned = c * *a + s * *b;
        *b = c * *b - s * *a;
        *a = turned;
    }
}

void dscal_(bl_integer n, bl_reals alpha, double *x, bl_integer step)
{
    bl_rescale(bl_count_of(n), *alpha, x, bl_count_of(step));
}

void dswap_(bl_integer n, double *x, bl_integer x_step, double *y, bl_integer y_step)
{
    for (size_t i = 0; i < bl_count_of(n); i++) {
        double kept = x[i * bl_count_of(x_step)];
        x[i * bl_count_of(x_step)] = y[i * bl_count_of(y_step)];
        y[i * bl_count_of(y_step)] = kept;
    }
}

int idamax_(bl_integer n, bl_reals x, bl_integer step)
{
    size_t best = 0;
    for (size_t i = 1; i < bl_count_of(n); i++) {
        best = fabs(x[i * bl_count_of(step)]) > fabs(x[best * bl_count_of(step)]) ? i : best;
    }
    return *n > 0 ? (int)best + 1 : 0;
}

void dgemv_(bl_letter op, bl_integer m, bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda,
            bl_reals x, bl_integer x_step, bl_reals beta, double *y, bl_integer y_step,
            size_t op_length)
{
    (void)op_length;
    size_t rows = bl_count_of(m), columns = bl_count_of(n);
    size_t dx = bl_count_of(x_step), dy = bl_count_of(y_step);
    bool plain = bl_is_letter(op, 'N');
    if (rows == 0 || columns == 0) {
        return;
    }
    bl_rescale(plain ? rows : columns, *beta, y, dy);
    double piece[PIECE];
    for (size_t first = 0; first < rows; first += PIECE) {
        size_t now = rows - first < PIECE ? rows - first : PIECE;
        copy(now, plain ? y + first * dy : x + first * dx, plain ? dy : dx, piece, 1);
        for (size_t j = 0; j < columns; j++) {
            const double *column = a + first + j * bl_count_of(lda);
            if (plain) {
                bl_along(now, piece, *alpha * x[j * dx], column, piece);
            } else {
                y[j * dy] += *alpha * bl_dot(now, column, piece);
            }
        }
        if (plain) {
            copy(now, piece, 1, y + first * dy, dy);
        }
    }
}

void dger_(bl_integer m, bl_integer n, bl_reals alpha, bl_reals x, bl_integer x_step, bl_reals y,
           bl_integer y_step, double *a, bl_integer lda)
{
    for (size_t j = 0; j < bl_count_of(n); j++) {
        add_multiple(bl_count_of(m), *alpha * y[j * bl_count_of(y_step)], x, bl_count_of(x_step),
                     a + j * bl_count_of(lda), 1);
    }
}

/* The rows of column j that lie in the stored half of a matrix, without the diagonal. */
typedef struct off_diagonal {
    size_t first, count;
} off_diagonal;

static off_diagonal stored_rows(bl_letter half, size_t n, size_t j)
{
    return bl_is_letter(half, 'U') ? (off_diagonal){0, j} : (off_diagonal){j + 1, n - j - 1};
}

void dsymv_(bl_letter half, bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda, bl_reals x,
            bl_integer x_step, bl_reals beta, double *y, bl_integer y_step, size_t half_length)
{
    (void)half_length;
    size_t order = bl_count_of(n), dx = bl_count_of(x_step), dy = bl_count_of(y_step);
    bl_rescale(order, *beta, y, dy);
    for (size_t j = 0; j < order; j++) {
        off_diagonal rows = stored_rows(half, order, j);
        const double *column = a + j * bl_count_of(lda);
        double sum = inner_product(rows.count, column + rows.first, 1, x + rows.first * dx, dx);
        y[j * dy] += *alpha * (sum + column[j] * x[j * dx]);
        add_multiple(rows.count, *alpha * x[j * dx], column + rows.first, 1, y + rows.first * dy,
                     dy);
    }
}

void dsyr2_(bl_letter half, bl_integer n, bl_reals alpha, bl_reals x, bl_integer x_step, bl_reals y,
            bl_integer y_step, double *a, bl_integer lda, size_t half_length)
{
    (void)half_length;
    size_t order = bl_count_of(n), dx = bl_count_of(x_step), dy = bl_count_of(y_step);
    for (size_t j = 0; j < order; j++) {
        off_diagonal rows = stored_rows(half, order, j);
        double *column = a + j * bl_count_of(lda);
        column[j] += 2 * *alpha * x[j * dx] * y[j * dy];
        add_multiple(rows.count, *alpha * y[j * dy], x + rows.first * dx, dx, column + rows.first,
                     1);
        add_multiple(rows.count, *alpha * x[j * dx], y + rows.first * dy, dy, column + rows.first,
                     1);
    }
}

void dtrmv_(bl_letter half, bl_letter op, bl_letter diagonal, bl_integer n, bl_reals a,
            bl_integer lda, double *x, bl_integer step, size_t half_length, size_t op_length,
            size_t diagonal_length)
{
    (void)half_length, (void)op_length, (void)diagonal_length;
    size_t order = bl_count_of(n), dx = bl_count_of(step);
    bool plain = bl_is_letter(op, 'N');
    /* In the order in which no entry of x is needed after it has changed. */
    bool rising = bl_is_letter(half, 'U') == plain;
    for (size_t turn = 0; turn < order; turn++) {
        size_t j = rising ? turn : order - 1 - turn;
        off_diagonal rows = stored_rows(half, order, j);
        const double *column = a + j * bl_count_of(lda);
        double sum = bl_is_letter(diagonal, 'U') ? x[j * dx] : column[j] * x[j * dx];
        if (plain) {
            add_multiple(rows.count, x[j * dx], column + rows.first, 1, x + rows.first * dx, dx);
        } else {
            sum += inner_product(rows.count, column + rows.first, 1, x + rows.first * dx, dx);
        }
        x[j * dx] = sum;
    }
}
