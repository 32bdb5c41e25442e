/* With M(t) the matrix along a ray, V its slope and W M(s) W' = I at some s, the ray leaves at
 * s - 1 / (the least eigenvalue of W V W'). Taking s a little way along the chord keeps W well
 * conditioned although M(0) is singular on the boundary. */
#include "body/implicit/lmi.h"

#include "body/implicit/eigen.h"
#include "body/implicit/scratch.h"
#include "body/tolerance.h"
#include "kernel/kernels.h"
#include <math.h>
#include <string.h>

#define SHIFT 1e-13 /* Added to the diagonal, for rays within a face, where M stays singular. */
#define CARRIES 32  /* How many hits in a row may take their matrix from the last ray. */

/* A matrix is packed as its entries above the diagonal, row by row, and then the diagonal. */
typedef struct lmi {
    bl_shape shape;
    size_t order;
    bl_matrix packed; /* A row for each variable; no rows if those are the entries themselves. */
    double *start;    /* For inverse iteration. */
    double tolerance;
} lmi;

typedef struct memory {
    size_t carries_left; /* Not 0 if `matrix` belongs to `point`, which is in the body. */
    double chord;        /* About the length of a recent ray. */
} memory;

typedef struct work {
    memory *memory;
    double *point, *v, *entries, *column, *vector, *scales, *eigen;
    bl_matrix matrix, slope, reduced, factors;
} work;

static size_t packed_length(size_t order) { return order * (order + 1) / 2; }

static size_t work_length(size_t n, size_t order)
{
    return BL_PAD + 2 * bl_padded(n) + bl_padded(packed_length(order)) +
           (3 + 4 * order) * bl_padded(order) + bl_eigen_length(order);
}

static work divide(const lmi *self, double *rest)
{
    /* Rows include their padding, which stays zero, so that the kernels see whole vectors. */
    size_t k = self->order, width = bl_padded(k);
    work w = {.memory = (void *)bl_carve(&rest, BL_PAD)};
    w.point = bl_carve(&rest, self->shape.size);
    w.v = bl_carve(&rest, self->shape.size);
    w.entries = bl_carve(&rest, packed_length(k));
    w.column = bl_carve(&rest, k);
    w.vector = bl_carve(&rest, k);
    w.matrix = bl_carve_matrix(&rest, k, width);
    w.slope = bl_carve_matrix(&rest, k, width);
    w.reduced = bl_carve_matrix(&rest, k, width);
    w.factors = bl_carve_matrix(&rest, k, width);
    w.scales = bl_carve(&rest, k);
    w.eigen = rest;
    return w;
}

/* out = identity I + sum y[j] A[j]. */
static void assemble(const lmi *self, const work *w, double identity, const double *y,
                     const bl_matrix *out)
{
    size_t k = self->order;
    const double *entry = y;
    if (self->packed.rows > 0) {
        bl_combine(&self->packed, y, w->entries);
        entry = w->entries;
    }
    for (size_t i = 0; i < k; i++) {
        for (size_t j = i + 1; j < k; j++) {
            bl_row(out, i)[j] = bl_row(out, j)[i] = *entry++;
        }
    }
    for (size_t i = 0; i < k; i++) {
        bl_row(out, i)[i] = identity + (self->packed.rows > 0 ? entry[i] : 0);
    }
}

/* The direction in which u' M u grows. */
static void write_normal(const lmi *self, const work *w, const double *u, double *normal)
{
    double *entry = self->packed.rows > 0 ? w->entries : normal;
    for (size_t i = 0; i < self->order; i++) {
        for (size_t j = i + 1; j < self->order; j++) {
            *entry++ = 2 * u[i] * u[j];
        }
    }
    if (self->packed.rows > 0) {
        for (size_t i = 0; i < self->order; i++) {
            entry[i] = u[i] * u[i];
        }
        bl_project(&self->packed, w->entries, normal);
    }
    bl_normalise(self->shape.size, normal);
}

/* Finds W for matrix + s slope + shift I, or returns false if that is not definite. */
static bool factor(const work *w, double s, double shift)
{
    bl_along(w->matrix.rows * w->matrix.stride, w->matrix.values, s, w->slope.values,
             w->factors.values);
    return bl_kernel_variant(0)->factor(&w->factors, shift, w->scales, w->column);
}

/* Assembles the matrix at x, and says whether x is inside to within `tolerance`. */
static bool visit(const lmi *self, const work *w, const double *x, double tolerance)
{
    double length = bl_length(self->shape.size, x);
    w->memory->carries_left = 0;
    if (length > BL_LARGEST) {
        return false;
    }
    assemble(self, w, 1, x, &w->matrix);
    return factor(w, 0, tolerance * (1 + length));
}

static billiard_status lmi_contains(const bl_shape *shape, const double *x, bool *inside,
                                    void *scratch, billiard_error *error)
{
    (void)error;
    const lmi *self = (const lmi *)shape;
    work w = divide(self, scratch);
    *inside = visit(self, &w, x, self->tolerance);
    return BILLIARD_OK;
}

/* Makes x the present point; false if it is outside. The last hit needs no work. */
static bool start_ray(const lmi *self, const work *w, const double *x)
{
    size_t n = self->shape.size;
    bl_along(n, x, -1, w->point, w->v);
    if (w->memory->carries_left > 0 && bl_length(n, w->v) <= SHIFT / 2) {
        w->memory->carries_left--;
        return true;
    }
    if (!visit(self, w, x, BL_PLAINLY + self->tolerance)) {
        return false;
    }
    memcpy(w->point, x, n * sizeof *x);
    w->memory->carries_left = CARRIES;
    return true;
}

/* Finds W at some place on the ray. One that leaves at once has no place but its origin, which is
 * inside only to within the tolerance. */
static void enter(const lmi *self, const work *w)
{
    double size = 1 + bl_length(self->shape.size, w->point);
    double s = w->memory->chord / 16 + 0.01 / (double)self->order;
    while (s > SHIFT) {
        if (factor(w, s, SHIFT * size)) {
            return;
        }
        s /= 16;
    }
    double shift = BL_FORGIVEN * size;
    while (!factor(w, 0, shift)) {
        shift *= 16;
    }
}

static double quadratic_form(const work *w, const bl_matrix *a)
{
    bl_combine(a, w->vector, w->column);
    return bl_dot(a->columns, w->vector, w->column);
}

/* Returns the least eigenvalue of W V W', and sets `vector` to W' times its eigenvector. */
static double steepest_fall(const lmi *self, const work *w)
{
    size_t k = self->order;
    memcpy(w->reduced.values, w->slope.values, k * w->slope.stride * sizeof(double));
    bl_kernel_variant(0)->reduce(&w->factors, w->scales, &w->reduced, w->column);
    double least = bl_least_eigenpair(&w->reduced, self->start, w->vector, w->eigen);
    for (size_t i = 0; i < k; i++) {
        w->vector[i] = w->vector[i] * w->scales[i] - bl_dot(i, bl_row(&w->factors, i), w->vector);
    }
    return least;
}

static billiard_status lmi_cast(const bl_shape *shape, const double *x, const double *v,
                                billiard_hit *hit, double *normal, void *scratch,
                                billiard_error *error)
{
    const lmi *self = (const lmi *)shape;
    size_t k = self->order;
    work w = divide(self, scratch);
    if (!start_ray(self, &w, x)) {
        return BL_OUTSIDE(error);
    }
    memcpy(w.v, v, shape->size * sizeof *v);
    double length = bl_normalise(shape->size, w.v);
    assemble(self, &w, 0, w.v, &w.slope);
    enter(self, &w);
    double least = steepest_fall(self, &w);
    double fall = -quadratic_form(&w, &w.slope);
    if (least >= 0 || fall <= 1e-15) {
        hit->distance = INFINITY;
        hit->facet = BILLIARD_NO_FACET;
        return BILLIARD_OK;
    }
    /* Where u' M u vanishes for the null vector u: errors in u, and the shift, count only squared.
     */
    double t = fmax(0, quadratic_form(&w, &w.matrix) / fall);
    bl_along(shape->size, w.point, t, w.v, w.point);
    bl_along(k * w.matrix.stride, w.matrix.values, t, w.slope.values, w.matrix.values);
    w.memory->chord += (fmin(t, (double)k) - w.memory->chord) / 4;
    hit->distance = t / length;
    hit->facet = 0;
    if (normal) {
        write_normal(self, &w, w.vector, normal);
    }
    return BILLIARD_OK;
}

static billiard_status lmi_normal(const bl_shape *shape, const double *x, size_t *facet,
                                  double *normal, void *scratch, billiard_error *error)
{
    const lmi *self = (const lmi *)shape;
    work w = divide(self, scratch);
    double length = bl_length(shape->size, x);
    if (length > BL_LARGEST) {
        return BL_OUTSIDE(error);
    }
    /* Neither the identity nor the scale changes an eigenvector. */
    memcpy(w.v, x, shape->size * sizeof *x);
    bl_normalise(shape->size, w.v);
    assemble(self, &w, 0, w.v, &w.slope);
    bl_least_eigenpair(&w.slope, self->start, w.vector, w.eigen);
    write_normal(self, &w, w.vector, normal);
    *facet = 0;
    return BILLIARD_OK;
}

static void pack(size_t order, const double *full, double *packed)
{
    for (size_t i = 0; i < order; i++) {
        for (size_t j = i + 1; j < order; j++) {
            *packed++ = full[i * order + j];
        }
    }
    for (size_t i = 0; i < order; i++) {
        packed[i] = full[i * order + i];
    }
}

const bl_shape *bl_lmi_shape(bl_pool *pool, size_t order, const bl_matrix *matrices, double noise)
{
    static const bl_oracles oracles = {
        .contains = lmi_contains, .cast = lmi_cast, .normal = lmi_normal};
    size_t n = matrices ? matrices->rows : packed_length(order - 1);
    lmi *self = BL_NEW(pool, lmi, 1);
    bl_matrix packed = bl_matrix_zeros(pool, matrices ? n : 0, packed_length(order));
    double *start = BL_NEW(pool, double, order);
    if (pool->failed) {
        return NULL;
    }
    for (size_t j = 0; matrices && j < n; j++) {
        pack(order, bl_row(matrices, j), bl_row(&packed, j));
    }
    for (size_t i = 0; i < order; i++) {
        start[i] = bl_scatter(i);
    }
    bl_normalise(order, start);
    double k = (double)order, entries = (double)(packed.rows * packed.columns);
    double cycles = 300 + k * (400 + k * (12 + k / 3)) + entries / 2;
    bl_shape shape = {&oracles, n, work_length(n, order) * sizeof(double), cycles};
    *self = (lmi){shape, order, packed, start, BL_FORGIVEN + noise};
    return &self->shape;
}
