/* Minimises the largest excess, which is a slab's violation or a shape's gauge less 1, by Shor's
 * r-algorithm: subgradient steps in a space that is dilated along each change of subgradient. A
 * cast out of a shape's own centre gives both the gauge and its subgradient. */
#include "body/combine/inner_point.h"
#include "body/tolerance.h"
#include <math.h>
#include <string.h>

#define DILATION 3
#define MOST_RUNS 12
#define MARGIN 1e-13   /* A point is inside only by more than this share of the numbers involved. */
#define TOUCH 1e-10    /* Sets are apart only by more than this. */
#define DEEP (-1e-2)   /* An excess at which looking further is not worth while. */
#define MOST_MOVES 400 /* Along one line; the steps grow, to cover thirty orders of magnitude. */

typedef struct finder {
    size_t d;
    const bl_slabs *slabs;
    const bl_view *views;
    void *scratch[2];
    double *values, *zero, *place, *normal; /* For finding the excess. */
    double *point, *gradient, excess;
    double *best_point, best;
    bl_matrix metric; /* Its rows span the dilated space. */
    double *previous, *direction, *work;
    double step;
} finder;

static double slab_excess(const finder *self)
{
    const bl_slabs *slabs = self->slabs;
    double noise = MARGIN * bl_length(self->d, self->point);
    double worst = -1;
    size_t row = SIZE_MAX;
    bl_project(&slabs->normals, self->point, self->values);
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        double value = self->values[i];
        double excess = fmax(value - slabs->upper[i], slabs->lower[i] - value) + noise;
        row = excess > worst ? i : row;
        worst = fmax(worst, excess);
    }
    if (row != SIZE_MAX) {
        double value = self->values[row];
        memcpy(self->gradient, bl_row(&slabs->normals, row), self->d * sizeof(double));
        bl_scale(self->d, value - slabs->upper[row] > slabs->lower[row] - value ? 1 : -1,
                 self->gradient);
    }
    return worst;
}

/* Raises `excess` to that of a view, and then sets the gradient. */
static billiard_status add_view(const finder *self, size_t k, double *excess, billiard_error *error)
{
    const bl_view *view = &self->views[k];
    size_t n = view->shape->size;
    billiard_hit hit;
    bl_combine(&view->axes, self->point, self->place);
    bl_along(n, view->origin, 1, self->place, self->place);
    double length = bl_normalise(n, self->place);
    if (length == 0) {
        return BILLIARD_OK;
    }
    BL_TRY(view->shape->oracles->cast(view->shape, self->zero, self->place, &hit, self->normal,
                                      self->scratch[k], error));
    double own = length / hit.distance - 1 + MARGIN;
    if (own > *excess && !isinf(hit.distance)) {
        *excess = own;
        bl_project(&view->axes, self->normal, self->gradient);
        bl_scale(self->d, 1 / (hit.distance * bl_dot(n, self->normal, self->place)),
                 self->gradient);
    }
    return BILLIARD_OK;
}

static billiard_status evaluate(finder *self, billiard_error *error)
{
    double excess = slab_excess(self);
    for (size_t k = 0; k < 2; k++) {
        BL_TRY(self->views[k].shape != NULL ? add_view(self, k, &excess, error) : BILLIARD_OK);
    }
    self->excess = excess;
    if (excess < self->best) {
        self->best = excess;
        memcpy(self->best_point, self->point, self->d * sizeof(double));
    }
    return BILLIARD_OK;
}

/* Steps against the gradient until the excess rises. */
static billiard_status descend(finder *self, billiard_error *error)
{
    size_t d = self->d;
    bl_project(&self->metric, self->gradient, self->work);
    if (bl_normalise(d, self->work) == 0) {
        return BILLIARD_OK;
    }
    bl_combine(&self->metric, self->work, self->direction);
    int moves = 0;
    do {
        bl_along(d, self->point, -self->step, self->direction, self->point);
        BL_TRY(evaluate(self, error));
        moves++; /* Steps that grow faster than the space dilates would carry the point away. */
        self->step *= moves > 30 ? 1.2 : moves % 3 == 0 ? 1.1 : 1;
    } while (moves < MOST_MOVES && self->best > DEEP &&
             bl_dot(d, self->direction, self->gradient) > 0);
    return BILLIARD_OK;
}

static void dilate(finder *self)
{
    size_t d = self->d;
    bl_along(d, self->gradient, -1, self->previous, self->previous);
    bl_project(&self->metric, self->previous, self->work);
    bl_normalise(d, self->work);
    bl_combine(&self->metric, self->work, self->direction);
    for (size_t i = 0; i < d; i++) {
        double *row = bl_row(&self->metric, i);
        bl_along(d, row, (1.0 / DILATION - 1) * self->work[i], self->direction, row);
    }
}

/* One run from the best point, in an undilated space. `settled` says that it came to rest. */
static billiard_status run(finder *self, bool *settled, billiard_error *error)
{
    size_t d = self->d;
    size_t deepening = 0; /* Iterations since a point was inside. */
    size_t resting = 0;   /* Returns to the least excess since it last fell. */
    double record = self->best;
    for (size_t i = 0; i < d; i++) {
        memset(bl_row(&self->metric, i), 0, d * sizeof(double));
        bl_row(&self->metric, i)[i] = 1;
    }
    memcpy(self->point, self->best_point, d * sizeof(double));
    BL_TRY(evaluate(self, error));
    *settled = false;
    for (size_t iteration = 0; iteration < 500 + 150 * d && !*settled; iteration++) {
        memcpy(self->previous, self->gradient, d * sizeof(double));
        BL_TRY(descend(self, error));
        dilate(self);
        bool gained = self->best < record - 1e-4 * fabs(record) - 1e-16;
        bool near = self->excess < self->best + 1e-3 * fabs(self->best) + MARGIN;
        resting = gained ? 0 : resting + near;
        record = gained ? self->best : record;
        deepening += self->best < 0;
        *settled = self->best <= DEEP || deepening > d + 20 || resting > 50 + 5 * d;
    }
    return BILLIARD_OK;
}

/* A dilated space can collapse short of the minimum, so only a fresh run that gains nothing rules
 * an inner point out. */
static billiard_status minimise(finder *self, billiard_error *error)
{
    for (int attempt = 0; self->best > DEEP; attempt++) {
        if (attempt == MOST_RUNS) {
            return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                           "could neither find a point in both bodies nor rule one out");
        }
        bool settled;
        double before = self->best;
        self->step = attempt == 0 ? 1 : fmin(1, 10 * before + MARGIN);
        BL_TRY(run(self, &settled, error));
        if (self->best < 0 || (attempt > 0 && settled && self->best > 0.99 * before - 1e-16)) {
            break;
        }
    }
    return BILLIARD_OK;
}

static void allocate(bl_pool *pool, finder *self)
{
    size_t widest = self->d;
    for (size_t k = 0; k < 2; k++) {
        const bl_shape *shape = self->views[k].shape;
        if (shape != NULL) {
            self->scratch[k] = bl_pool_take(pool, shape->scratch_bytes, 1);
            widest = shape->size > widest ? shape->size : widest;
        }
    }
    double **vectors[] = {&self->zero,     &self->place,    &self->normal,    &self->point,
                          &self->gradient, &self->previous, &self->direction, &self->work};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        *vectors[i] = BL_NEW(pool, double, widest);
    }
    self->values = BL_NEW(pool, double, self->slabs->normals.rows);
    bl_matrix identity = bl_matrix_scalar(pool, self->d, 1);
    self->metric = bl_matrix_dense(pool, &identity);
}

billiard_status bl_find_inner(bl_pool *pool, const bl_slabs *slabs, const bl_view views[2],
                              double *point, bl_overlap *overlap, billiard_error *error)
{
    size_t d = slabs->normals.columns;
    finder self = {.d = d, .slabs = slabs, .views = views, .best_point = point, .best = INFINITY};
    allocate(pool, &self);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (int start = 0; start < 2; start++) {
        memcpy(self.point, start == 1 ? self.zero : point, d * sizeof *point);
        BL_TRY(evaluate(&self, error));
    }
    BL_TRY(minimise(&self, error));
    *overlap = self.best < 0 ? BL_OVERLAPPING : self.best > TOUCH ? BL_APART : BL_TOUCHING;
    return BILLIARD_OK;
}

bl_slabs bl_cone_at(bl_pool *pool, const bl_slabs *slabs, const double *point)
{
    size_t d = slabs->normals.columns;
    size_t count = 0;
    bl_slabs cone = bl_slabs_new(pool, slabs->normals.rows, d);
    double error = MARGIN * bl_length(d, point);
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        double value = bl_dot(d, bl_row(&slabs->normals, i), point);
        error = fmax(error, fmax(value - slabs->upper[i], slabs->lower[i] - value));
    }
    for (size_t i = 0; !pool->failed && i < slabs->normals.rows; i++) {
        double value = bl_dot(d, bl_row(&slabs->normals, i), point);
        bool upper = slabs->upper[i] - value <= 1e3 * error;
        bool lower = value - slabs->lower[i] <= 1e3 * error;
        if (upper || lower) {
            for (size_t j = 0; j < d;
                 j++) { /* A polytope would take rounding errors at their word. */
                double entry = bl_row(&slabs->normals, i)[j];
                bl_row(&cone.normals, count)[j] = fabs(entry) > MARGIN ? entry : 0;
            }
            cone.upper[count] = upper ? 0 : 1;
            cone.lower[count++] = lower ? 0 : -1;
        }
    }
    cone.normals.rows = count;
    return cone;
}
