/* The table settles ordinary queries. The rest, which lie within rounding of a face or an edge or
 * are of extreme size, go through the sparse rows one by one with a bound on each row's error. */
#include "body/polytope/row_shape.h"
#include "core/numbers.h"
#include "core/order.h"
#include "kernel/kernels.h"
#include <math.h>
#include <string.h>

#define LENIENCE 16      /* Times a row's rounding error: what membership forgives. */
#define OFF_HULL 1e-8    /* Of the size of an equation's terms: plainly a miss. */
#define HUGE_ENTRY 1e150 /* Beyond this is infinity, so that nothing overflows. */

static double rounding_of(const bl_rows *rows, size_t i, const double *x)
{
    double size = 0;
    bl_rows_dot(rows, i, x, &size);
    return BL_ROUNDING * size;
}

static double least_slack(const bl_rows *rows, size_t i, double value)
{
    return bl_smaller(rows->upper[i] - value, value - rows->lower[i]);
}

static bool misses(const bl_tolerant_rows *t, size_t i, const double *x, double value)
{
    double excess = -least_slack(&t->rows, i, value) - t->allowance[i];
    return excess > 0 && excess > LENIENCE * rounding_of(&t->rows, i, x);
}

static double largest_of(const bl_row_shape *self, const double *x)
{
    return bl_kernel_variant(0)->largest(self->shape.size, x);
}

/* Allowances follow the centre, which in an unbounded body can be far from any point of use. */
static bool misses_equation(const bl_row_shape *self, size_t i, const double *x)
{
    const bl_rows *rows = &self->equations.rows;
    double size = 0, value = bl_rows_dot(rows, i, x, self->unbounded ? &size : NULL);
    return misses(&self->equations, i, x, value) ||
           (self->unbounded && -least_slack(rows, i, value) > OFF_HULL * size);
}

static bool on_hull(const bl_row_shape *self, const double *x)
{
    for (size_t i = 0; i < self->equations.rows.count; i++) {
        if (misses_equation(self, i, x)) {
            return false;
        }
    }
    return true;
}

/* The table has no bound on its errors in an unbounded body. */
static bool suits_table(const bl_row_shape *self, double largest)
{
    return !self->unbounded && largest < BL_ORDINARY_POINT;
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    (void)scratch;
    (void)error;
    const bl_row_shape *self = (const bl_row_shape *)shape;
    const bl_rows *rows = &self->facets.rows;
    double largest = largest_of(self, x);
    *inside = !self->empty && largest <= HUGE_ENTRY && on_hull(self, x);
    if (!*inside ||
        (suits_table(self, largest) && bl_row_table_contains(&self->table, x, inside))) {
        return BILLIARD_OK;
    }
    *inside = true;
    for (size_t i = 0; i < rows->count && *inside; i++) {
        *inside = !misses(&self->facets, i, x, bl_rows_dot(rows, i, x, NULL));
    }
    return BILLIARD_OK;
}

static billiard_status write_normal(const bl_row_shape *self, size_t side, double *normal,
                                    void *scratch, billiard_error *error)
{
    const bl_rows *rows = &self->facets.rows;
    size_t i = side / 2;
    double sign = -bl_side_sign(side);
    memset(normal, 0, self->shape.size * sizeof *normal);
    if (self->normals.rows > 0) {
        bl_along(rows->variables, normal, sign, bl_row(&self->normals, i), normal);
        return BILLIARD_OK;
    }
    double factor = sign / self->lengths[i];
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        normal[rows->columns[k]] = factor * rows->values[k];
    }
    if (self->body->directions.sparse != NULL) {
        BL_TRY(bl_directions_project(&self->body->directions, normal, scratch, error));
        bl_normalise(rows->variables, normal);
    }
    return BILLIARD_OK;
}

static size_t side_of(const bl_row_shape *self, size_t facet)
{
    return facet < self->facet_numbers ? self->sides[facet] : BL_NO_SIDE;
}

/* True only for a hit that is clear of every other face. */
static bool quick_cast(const bl_shape *shape, const double *x, const double *v, billiard_hit *hit)
{
    const bl_row_shape *self = (const bl_row_shape *)shape;
    double speed = largest_of(self, v);
    return !self->empty && suits_table(self, bl_larger(largest_of(self, x), speed)) &&
           on_hull(self, x) && bl_row_table_cast(&self->table, x, v, speed, hit);
}

/* False if the ray starts outside. */
static bool careful_cast(const bl_row_shape *self, const double *x, const double *v,
                         billiard_hit *hit)
{
    const bl_rows *rows = &self->facets.rows;
    if (self->empty || largest_of(self, x) > HUGE_ENTRY || !on_hull(self, x)) {
        return false;
    }
    double distance = HUGE_ENTRY / bl_larger(largest_of(self, v), 1 / HUGE_ENTRY);
    *hit = (billiard_hit){.distance = INFINITY, .facet = BILLIARD_NO_FACET};
    for (size_t i = 0; i < rows->count; i++) {
        double sizes[2];
        double value = bl_rows_dot(rows, i, x, &sizes[0]);
        double rate = bl_rows_dot(rows, i, v, &sizes[1]);
        if (misses(&self->facets, i, x, value)) {
            return false;
        }
        double slack = bl_larger(rate > 0 ? rows->upper[i] - value : value - rows->lower[i], 0);
        if (slack < distance * fabs(rate) && fabs(rate) > BL_ROUNDING * sizes[1]) {
            /* Hits are put just inside their face, and still count as being on it. */
            distance = slack > 4 * BL_ROUNDING * sizes[0] ? slack / fabs(rate) : 0;
            hit->distance = distance;
            hit->facet = bl_side_facet(rows, 2 * i + (rate > 0));
        }
    }
    return true;
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const bl_row_shape *self = (const bl_row_shape *)shape;
    if (!quick_cast(shape, x, v, hit) && !careful_cast(self, x, v, hit)) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the ray starts outside the polytope");
    }
    if (normal != NULL && hit->facet != BILLIARD_NO_FACET) {
        return write_normal(self, side_of(self, hit->facet), normal, scratch, error);
    }
    return BILLIARD_OK;
}

static size_t nearest_side(const bl_row_shape *self, const double *x)
{
    const bl_rows *rows = &self->facets.rows;
    size_t nearest = BL_NO_SIDE;
    double least = INFINITY;
    for (size_t i = 0; i < rows->count; i++) {
        double value = bl_rows_dot(rows, i, x, NULL);
        double distance = least_slack(rows, i, value) / self->lengths[i];
        if (distance < least) {
            least = distance;
            nearest = 2 * i + (rows->upper[i] - value < value - rows->lower[i]);
        }
    }
    return nearest;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    const bl_row_shape *self = (const bl_row_shape *)shape;
    size_t side = side_of(self, *facet);
    if (*facet == BILLIARD_NO_FACET) {
        if (largest_of(self, x) > HUGE_ENTRY) {
            return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the point is outside the polytope");
        }
        side = nearest_side(self, x);
        BL_REQUIRE(side != BL_NO_SIDE, error, "the polytope has no facets");
        *facet = bl_side_facet(&self->facets.rows, side);
    }
    BL_REQUIRE(side != BL_NO_SIDE, error, "the polytope has no facet numbered %zu", *facet);
    return write_normal(self, side, normal, scratch, error);
}

static void snap(const bl_shape *shape, size_t facet, double *point, void *scratch)
{
    (void)scratch;
    const bl_row_shape *self = (const bl_row_shape *)shape;
    if (largest_of(self, point) > HUGE_ENTRY) {
        return;
    }
    bl_echelon_solve(&self->solved, 1, point);
    if (facet != BILLIARD_NO_FACET) {
        bl_clear_faces(self->body, point);
    }
}

static bool leave(const bl_shape *shape, const double *x, const double *v, billiard_hit *hit,
                  double *point, double *normal)
{
    const bl_row_shape *self = (const bl_row_shape *)shape;
    billiard_hit found = {0};
    if (self->empty || (normal != NULL && self->body->directions.sparse != NULL) ||
        !quick_cast(shape, x, v, &found)) {
        return false;
    }
    *hit = found;
    if (normal != NULL) { /* Only a sparse projection can fail. */
        write_normal(self, side_of(self, found.facet), normal, NULL, NULL);
    }
    if (point != NULL) {
        bl_along(shape->size, x, found.distance, v, point);
        bl_echelon_solve(&self->solved, 1, point);
        bl_settle_point(self->body, found.facet, point);
    }
    return true;
}

const bl_oracles bl_row_oracles = {
    .contains = contains, .cast = cast, .normal = normal_at, .snap = snap, .leave = leave};
