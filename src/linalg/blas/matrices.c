/* Level 3 of the BLAS. Triangles are halved until they are small, so that nearly all of the work is
 * done by the kernel's general product. */
#include "linalg/blas/arguments.h"

#include "kernel/kernels.h"

#include <stdint.h>

/* The orders at which halving stops, for a symmetric result and for a triangular factor. */
#define SMALL_SQUARE 24
#define SMALL_TRIANGLE 8
/* The columns that a small triangle is applied to at a time. */
#define STRIP 128

#define ALL SIZE_MAX

/* The matrix op(a), which has the given size. */
static bl_view view_of(bl_letter op, bl_integer rows, bl_integer columns, const double *a,
                       bl_integer lda)
{
    bool plain = bl_is_letter(op, 'N');
    return (bl_view){(double *)a, bl_count_of(rows), bl_count_of(columns),
                     plain ? 1 : bl_count_of(lda), plain ? bl_count_of(lda) : 1};
}

static bl_view block_of(bl_view a, size_t row, size_t rows, size_t column, size_t columns)
{
    return bl_view_columns(bl_view_rows(a, row, rows), column, columns);
}

static void rescale(bl_view a, double factor)
{
    for (size_t j = 0; j < a.columns; j++) {
        bl_rescale(a.rows, factor, bl_view_at(a, 0, j), a.down);
    }
}

/* c += factor a b, for a c that is stored by rows or by columns. */
static void add_product(bl_view c, double factor, bl_view a, bl_view b)
{
    if (c.across != 1) {
        bl_view first = bl_view_transposed(b);
        b = bl_view_transposed(a);
        a = first;
        c = bl_view_transposed(c);
    }
    bl_kernel_variant(0)->add_matrix_product(&c, factor, &a, &b);
}

/* About half of n, in whole multiples of `unit`, which is below n. */
static size_t halve(size_t n, size_t unit) { return (n / unit + 1) / 2 * unit; }

void dgemm_(bl_letter op_a, bl_letter op_b, bl_integer m, bl_integer n, bl_integer k,
            bl_reals alpha, bl_reals a, bl_integer lda, bl_reals b, bl_integer ldb, bl_reals beta,
            double *c, bl_integer ldc, size_t op_a_length, size_t op_b_length)
{
    (void)op_a_length, (void)op_b_length;
    bl_view result = view_of("N", m, n, c, ldc);
    rescale(result, *beta);
    add_product(result, *alpha, view_of(op_a, m, k, a, lda), view_of(op_b, k, n, b, ldb));
}

/* Adds factor a b' to the lower triangle of c. */
static void add_to_lower(bl_view c, double factor, bl_view a, bl_view b)
{
    if (c.rows > SMALL_SQUARE) {
        size_t h = halve(c.rows, SMALL_SQUARE);
        bl_view a_rest = bl_view_rows(a, h, ALL);
        bl_view b_top = bl_view_rows(b, 0, h);
        add_to_lower(block_of(c, 0, h, 0, h), factor, bl_view_rows(a, 0, h), b_top);
        add_product(block_of(c, h, ALL, 0, h), factor, a_rest, bl_view_transposed(b_top));
        add_to_lower(block_of(c, h, ALL, h, ALL), factor, a_rest, bl_view_rows(b, h, ALL));
        return;
    }
    double room[SMALL_SQUARE * SMALL_SQUARE];
    bl_view square = {room, c.rows, c.rows, c.rows, 1};
    bl_rescale(c.rows * c.rows, 0, room, 1);
    add_product(square, factor, a, bl_view_transposed(b));
    for (size_t i = 0; i < c.rows; i++) {
        for (size_t j = 0; j <= i; j++) {
            *bl_view_at(c, i, j) += *bl_view_at(square, i, j);
        }
    }
}

/* Scales the stored half of a symmetric matrix, and returns it as a lower triangle. */
static bl_view scaled_lower(bl_letter half, bl_integer n, double factor, double *c, bl_integer ldc)
{
    bl_view lower = view_of(bl_is_letter(half, 'L') ? "N" : "T", n, n, c, ldc);
    for (size_t j = 0; j < lower.rows; j++) {
        bool upper = bl_is_letter(half, 'U');
        bl_rescale(upper ? j + 1 : lower.rows - j, factor,
                   c + j * bl_count_of(ldc) + (upper ? 0 : j), 1);
    }
    return lower;
}

void dsyrk_(bl_letter half, bl_letter op, bl_integer n, bl_integer k, bl_reals alpha, bl_reals a,
            bl_integer lda, bl_reals beta, double *c, bl_integer ldc, size_t half_length,
            size_t op_length)
{
    (void)half_length, (void)op_length;
    bl_view factor = view_of(op, n, k, a, lda);
    add_to_lower(scaled_lower(half, n, *beta, c, ldc), *alpha, factor, factor);
}

void dsyr2k_(bl_letter half, bl_letter op, bl_integer n, bl_integer k, bl_reals alpha, bl_reals a,
             bl_integer lda, bl_reals b, bl_integer ldb, bl_reals beta, double *c, bl_integer ldc,
             size_t half_length, size_t op_length)
{
    (void)half_length, (void)op_length;
    bl_view lower = scaled_lower(half, n, *beta, c, ldc);
    add_to_lower(lower, *alpha, view_of(op, n, k, a, lda), view_of(op, n, k, b, ldb));
    add_to_lower(lower, *alpha, view_of(op, n, k, b, ldb), view_of(op, n, k, a, lda));
}

/* What is done to a matrix b with a triangle t: it becomes t b, or the solution x of t x = b. */
typedef struct triangular_job {
    bool solves, lower, unit_diagonal;
} triangular_job;

/* For the at most STRIP columns of b, which are copied so that each row is contiguous. */
static void apply_small_triangle(triangular_job job, bl_view t, bl_view b)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    double rows[SMALL_TRIANGLE][STRIP];
    for (size_t i = 0; i < b.rows; i++) {
        for (size_t j = 0; j < b.columns; j++) {
            rows[i][j] = *bl_view_at(b, i, j);
        }
    }
    for (size_t turn = 0; turn < b.rows; turn++) {
        size_t i = job.lower == job.solves ? turn : b.rows - 1 - turn;
        double pivot = job.unit_diagonal ? 1 : *bl_view_at(t, i, i);
        if (!job.solves) {
            kernels->scale(b.columns, pivot, rows[i]);
        }
        for (size_t k = job.lower ? 0 : i + 1; k < (job.lower ? i : b.rows); k++) {
            double entry = *bl_view_at(t, i, k);
            kernels->along(b.columns, rows[i], job.solves ? -entry : entry, rows[k], rows[i]);
        }
        if (job.solves) {
            kernels->scale(b.columns, 1 / pivot, rows[i]);
        }
        for (size_t j = 0; j < b.columns; j++) {
            *bl_view_at(b, i, j) = rows[i][j];
        }
    }
}

static void apply_triangle(triangular_job job, bl_view t, bl_view b)
{
    if (t.rows <= SMALL_TRIANGLE) {
        for (size_t j = 0; j < b.columns; j += STRIP) {
            apply_small_triangle(job, t, bl_view_columns(b, j, STRIP));
        }
        return;
    }
    size_t h = halve(t.rows, SMALL_TRIANGLE);
    bl_view corners[] = {block_of(t, 0, h, 0, h), block_of(t, h, ALL, h, ALL)};
    bl_view halves[] = {bl_view_rows(b, 0, h), bl_view_rows(b, h, ALL)};
    bl_view between = job.lower ? block_of(t, h, ALL, 0, h) : block_of(t, 0, h, h, ALL);
    /* One half of b feeds the other: after it is solved for, or before it is multiplied. */
    size_t source = job.lower ? 0 : 1;
    size_t first = job.solves ? source : 1 - source;
    apply_triangle(job, corners[first], halves[first]);
    add_product(halves[1 - source], job.solves ? -1 : 1, between, halves[source]);
    apply_triangle(job, corners[1 - first], halves[1 - first]);
}

/* A triangle on the right of b is its transpose on the left of b's transpose. */
static void apply_from_side(bool solves, const bl_letter options[4], double factor, const double *a,
                            bl_integer lda, bl_view b)
{
    bool left = bl_is_letter(options[0], 'L');
    bool plain = bl_is_letter(options[2], 'N') == left;
    triangular_job job = {solves, bl_is_letter(options[1], 'L') == plain,
                          bl_is_letter(options[3], 'U')};
    int order = (int)(left ? b.rows : b.columns);
    rescale(b, factor);
    apply_triangle(job, view_of(plain ? "N" : "T", &order, &order, a, lda),
                   left ? b : bl_view_transposed(b));
}

void dtrmm_(bl_letter side, bl_letter half, bl_letter op, bl_letter diagonal, bl_integer m,
            bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda, double *b, bl_integer ldb,
            size_t side_length, size_t half_length, size_t op_length, size_t diagonal_length)
{
    (void)side_length, (void)half_length, (void)op_length, (void)diagonal_length;
    apply_from_side(false, (bl_letter[]){side, half, op, diagonal}, *alpha, a, lda,
                    view_of("N", m, n, b, ldb));
}

void dtrsm_(bl_letter side, bl_letter half, bl_letter op, bl_letter diagonal, bl_integer m,
            bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda, double *b, bl_integer ldb,
            size_t side_length, size_t half_length, size_t op_length, size_t diagonal_length)
{
    (void)side_length, (void)half_length, (void)op_length, (void)diagonal_length;
    apply_from_side(true, (bl_letter[]){side, half, op, diagonal}, *alpha, a, lda,
                    view_of("N", m, n, b, ldb));
}
