/* The oracles of a hull or a zonotope whose facets are not listed. */
#include "body/implicit/cloud.h"
#include "body/implicit/dual_simplex.h"
#include "body/implicit/scratch.h"
#include "body/tolerance.h"
#include <math.h>
#include <string.h>

#define NUDGE 1e-13
#define CUT 1e-11 /* A plane cuts off a point that is past it by this share of its offset. */
#define GAUGE_TOLERANCE 1e-9 /* A point that is outside by this share counts as inside. */
#define ATTEMPTS 8 /* Each is more lenient, and so takes nearly coplanar points for coplanar. */

typedef struct pivoted {
    bl_shape shape;
    bl_columns columns;
    double radius; /* Of a ball that holds the body. */
    double tolerance;
} pivoted;

/* The points x + t v of the last ray with t from `least` to `most` are known to be inside. */
typedef struct stretch {
    double least, most;
} stretch;

/* Vectors have the columns' size, with a zero in a hull's last place. */
typedef struct work {
    bl_dual_simplex simplex;
    stretch *known;
    double *x, *v, *target;
} work;

static work divide(const pivoted *self, double *rest)
{
    size_t size = self->columns.list.columns;
    work w = {.simplex = bl_dual_simplex_at(&self->columns, &rest)};
    w.known = (void *)bl_carve(&rest, BL_PAD);
    w.x = bl_carve(&rest, size);
    w.v = bl_carve(&rest, size);
    w.target = bl_carve(&rest, size);
    return w;
}

/* The t at which the ray meets the plane; INFINITY if it climbs by `least` of the offset or less.
 */
static double crossing(const pivoted *self, const work *w, double least)
{
    size_t n = self->shape.size;
    double offset = bl_dual_simplex_offset(&w->simplex), climb = bl_dot(n, w->simplex.normal, w->v);
    if (climb <= least * offset) {
        return INFINITY;
    }
    return fmax(0, (offset - bl_dot(n, w->simplex.normal, w->x)) / climb);
}

/* The target's height over the origin as a share of the plane's: in the end, its gauge. */
static double gauge(const pivoted *self, const work *w)
{
    return bl_dot(self->shape.size, w->simplex.normal, w->target) /
           bl_dual_simplex_offset(&w->simplex);
}

/* Pivots to the facet on the line to the target. With `t`, the target is x + t v, and it draws back
 * along the ray whenever a plane cuts it off, so that it ends at the hit or stays inside. */
static billiard_status descend(const pivoted *self, const work *w, double *t, billiard_error *error)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        size_t pivots_left = (100 + 20 * self->shape.size) << attempt;
        w->simplex.memory->warm &= attempt < 2;
        bl_dual_simplex_aim(&w->simplex, w->target, ldexp(1, 2 * attempt));
        do {
            if (t && gauge(self, w) > 1 + CUT) {
                *t = fmin(*t, crossing(self, w, CUT / self->radius));
                bl_along(self->shape.size, w->x, *t, w->v, w->target);
            }
        } while (bl_dual_simplex_pivot(&w->simplex, w->target) && --pivots_left > 0);
        if (pivots_left > 0 && bl_dual_simplex_settle(&w->simplex)) {
            return BILLIARD_OK;
        }
    }
    return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "a facet is too thin for double precision");
}

/* Pivots to the facet on the line to x, which is any for the origin. */
static billiard_status face(const pivoted *self, const work *w, const double *x,
                            billiard_error *error)
{
    size_t n = self->shape.size;
    memcpy(w->target, x, n * sizeof *x);
    if (bl_normalise(n, w->target) == 0) {
        w->target[0] = 1;
    }
    bl_scale(n, self->radius, w->target);
    return descend(self, w, NULL, error);
}

static billiard_status holds(const pivoted *self, const work *w, const double *x, double tolerance,
                             bool *inside, billiard_error *error)
{
    size_t n = self->shape.size;
    *inside = bl_length(n, x) <= self->radius * (1 + tolerance);
    if (*inside) {
        BL_TRY(face(self, w, x, error));
        /* Only a plane that has the whole body behind it shows that x is outside. */
        *inside = bl_dot(n, w->simplex.normal, x) <=
                  bl_dual_simplex_clearance(&w->simplex) * (1 + tolerance);
    }
    return BILLIARD_OK;
}

static void write_normal(const pivoted *self, const work *w, double *normal)
{
    size_t n = self->shape.size;
    memcpy(normal, w->simplex.normal, n * sizeof *normal);
    bl_scale(n, -1 / bl_length(n, normal), normal);
}

static billiard_status pivoted_contains(const bl_shape *shape, const double *x, bool *inside,
                                        void *scratch, billiard_error *error)
{
    const pivoted *self = (const pivoted *)shape;
    work w = divide(self, scratch);
    return holds(self, &w, x, self->tolerance, inside, error);
}

/* Whether x lies on the known stretch, as the origins of a walk's rays do. */
static bool is_known(const pivoted *self, const work *w, const double *x)
{
    size_t n = self->shape.size;
    if (bl_length(n, x) > 2 * self->radius) {
        return false;
    }
    bl_along(n, x, -1, w->x, w->target);
    double t = fmin(fmax(bl_dot(n, w->target, w->v), w->known->least), w->known->most);
    bl_along(n, w->target, -t, w->v, w->target);
    return bl_length(n, w->target) <= self->tolerance;
}

/* Makes x and v the present ray, and returns the length of v in `length`. */
static billiard_status start_ray(const pivoted *self, const work *w, const double *x,
                                 const double *v, double *length, billiard_error *error)
{
    size_t n = self->shape.size;
    bool inside = is_known(self, w, x);
    if (!inside) {
        BL_TRY(holds(self, w, x, BL_PLAINLY + self->tolerance, &inside, error));
    }
    if (!inside) {
        return BL_OUTSIDE(error);
    }
    memcpy(w->target, v, n * sizeof *v);
    *length = bl_normalise(n, w->target);
    /* The second half of a chord keeps the first. */
    bl_along(n, w->v, 1, w->target, w->v);
    bool reversed = bl_length(n, w->v) <= NUDGE && memcmp(w->x, x, n * sizeof *x) == 0;
    *w->known = (stretch){reversed ? -w->known->most : 0, 0};
    memcpy(w->x, x, n * sizeof *x);
    memcpy(w->v, w->target, n * sizeof *v);
    return BILLIARD_OK;
}

static billiard_status pivoted_cast(const bl_shape *shape, const double *x, const double *v,
                                    billiard_hit *hit, double *normal, void *scratch,
                                    billiard_error *error)
{
    const pivoted *self = (const pivoted *)shape;
    work w = divide(self, scratch);
    double length;
    BL_TRY(start_ray(self, &w, x, v, &length, error));
    /* Aim a little past the ray's nearest point to the origin, then further until a facet cuts. */
    double aim = fmax(0, -bl_dot(shape->size, x, w.v)) + 1, t = aim;
    for (;; t = aim *= 2) {
        bl_along(shape->size, x, t, w.v, w.target);
        BL_TRY(descend(self, &w, &t, error));
        if (t < aim) {
            break;
        }
        if (aim > 4 * self->radius) {
            return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "no facet stops the ray");
        }
    }
    double exact = crossing(self, &w, 1e-3 / self->radius);
    w.known->most = isfinite(exact) ? exact : t;
    hit->distance = w.known->most / length;
    hit->facet = 0;
    if (normal) {
        write_normal(self, &w, normal);
    }
    return BILLIARD_OK;
}

static billiard_status pivoted_normal(const bl_shape *shape, const double *x, size_t *facet,
                                      double *normal, void *scratch, billiard_error *error)
{
    const pivoted *self = (const pivoted *)shape;
    work w = divide(self, scratch);
    BL_TRY(face(self, &w, x, error));
    write_normal(self, &w, normal);
    *facet = 0;
    return BILLIARD_OK;
}

static bl_panels transposed_panels(bl_pool *pool, const bl_matrix *list)
{
    size_t size = list->columns, count = (list->rows + BL_PANEL - 1) / BL_PANEL;
    bl_panels panels = {size, list->rows, BL_NEW(pool, float, count *size *BL_PANEL)};
    for (size_t j = 0; j < list->rows && !pool->failed; j++) {
        for (size_t i = 0; i < size; i++) {
            panels.values[(j / BL_PANEL * size + i) * BL_PANEL + j % BL_PANEL] =
                (float)bl_row(list, j)[i];
        }
    }
    return panels;
}

const bl_shape *bl_cloud_shape(bl_pool *pool, const bl_cloud *cloud, double noise)
{
    static const bl_oracles oracles = {
        .contains = pivoted_contains, .cast = pivoted_cast, .normal = pivoted_normal};
    size_t n = cloud->vectors.columns, count = cloud->vectors.rows, size = n + cloud->is_hull;
    pivoted *self = BL_NEW(pool, pivoted, 1);
    bl_matrix list = bl_matrix_zeros(pool, count, size);
    double *reach = BL_NEW(pool, double, count), *nudge = BL_NEW(pool, double, count);
    if (pool->failed) {
        return NULL;
    }
    for (size_t j = 0; j < count; j++) {
        bl_row(&list, j)[size - 1] = 1;
        memcpy(bl_row(&list, j), bl_row(&cloud->vectors, j), n * sizeof(double));
        reach[j] = bl_normalise(size, bl_row(&list, j));
        nudge[j] = NUDGE * bl_scatter(j);
        self->radius = cloud->is_hull ? fmax(self->radius, reach[j]) : self->radius + reach[j];
    }
    self->columns = (bl_columns){.list = list,
                                 .transposed = bl_matrix_transposed(pool, &list),
                                 .rough = transposed_panels(pool, &list),
                                 .kernels = bl_kernel_variant(0),
                                 .reach = cloud->is_hull ? NULL : reach,
                                 .nudge = nudge};
    /* A hull holds a ball of radius about 1 / sqrt(n), which turns a distance into a share. */
    self->tolerance = GAUGE_TOLERANCE + noise * sqrt((double)n);
    size_t length = bl_dual_simplex_length(&self->columns) + BL_PAD + 3 * bl_padded(size);
    double pivot_cycles = 500 + (double)count * (3 + (double)n / 5) + (double)(n * (120 + n)) / 2;
    double pivots = (double)n * (cloud->is_hull ? 1.1 : 0.3 + log((double)count / (double)n));
    self->shape = (bl_shape){&oracles, n, length * sizeof(double), pivots * pivot_cycles};
    return pool->failed ? NULL : &self->shape;
}
