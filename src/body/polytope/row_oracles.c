#include "body/polytope/row_shape.h"
#include "core/numbers.h"
#include "core/order.h"
#include <float.h>
#include <math.h>
#include <string.h>

#define CHUNK 32         /* Rows whose values are held on the stack at once. */
#define LENIENCE 16      /* Times that error: what membership forgives. */
#define OFF_HULL 1e-8    /* Of the size of an equation's terms: plainly a miss. */
#define GRAZING 1e-9     /* Of the direction: a rate above this is no rounding error. */
#define HUGE_ENTRY 1e150 /* Beyond this is infinity, so that nothing overflows. */

/* The values at x of the facets' rows from `first` on; returns how many. */
static size_t evaluate(const bl_row_shape *self, size_t first, const double *x,
                       double values[CHUNK])
{
    const bl_rows *rows = &self->facets.rows;
    size_t count = rows->count - first < CHUNK ? rows->count - first : CHUNK;
    if (self->dense.rows > 0) {
        bl_matrix some = self->dense;
        some.rows = count;
        some.values = bl_row(&self->dense, first);
        bl_project(&some, x, values);
        return count;
    }
    for (size_t k = 0; k < count; k++) {
        double sum = 0;
        for (size_t e = rows->starts[first + k]; e < rows->starts[first + k + 1]; e++) {
            sum += rows->values[e] * x[rows->columns[e]];
        }
        values[k] = sum;
    }
    return count;
}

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
    double largest = 0;
    for (size_t j = 0; j < self->shape.size; j++) {
        largest = bl_larger(largest, fabs(x[j]));
    }
    return largest;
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
    if (self->empty || largest_of(self, x) > HUGE_ENTRY) {
        return false;
    }
    for (size_t i = 0; i < self->equations.rows.count; i++) {
        if (misses_equation(self, i, x)) {
            return false;
        }
    }
    return true;
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    (void)scratch;
    (void)error;
    const bl_row_shape *self = (const bl_row_shape *)shape;
    *inside = on_hull(self, x);
    for (size_t first = 0; first < self->facets.rows.count && *inside; first += CHUNK) {
        double values[CHUNK];
        size_t count = evaluate(self, first, x, values);
        for (size_t k = 0; k < count; k++) {
            *inside &= !misses(&self->facets, first + k, x, values[k]);
        }
    }
    return BILLIARD_OK;
}

/* Adds a multiple of row i's unit normal within the hull. */
static void add_normal(const bl_row_shape *self, size_t i, double multiple, double *x)
{
    const bl_rows *rows = &self->facets.rows;
    if (self->normals.rows > 0) {
        bl_along(rows->variables, x, multiple, bl_row(&self->normals, i), x);
    } else if (self->dense.rows > 0) {
        bl_along(rows->variables, x, multiple / self->lengths[i], bl_row(&self->dense, i), x);
    } else {
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            x[rows->columns[k]] += multiple / self->lengths[i] * rows->values[k];
        }
    }
}

static void write_normal(const bl_row_shape *self, size_t side, double *normal)
{
    memset(normal, 0, self->shape.size * sizeof *normal);
    add_normal(self, side / 2, -bl_side_sign(side), normal);
}

/* A ray, as far as the rows seen so far let it go. */
typedef struct ray {
    const double *x, *v;
    double largest; /* Of the entries of v. */
    double distance;
    size_t side;
} ray;

/* Whether the ray nears row i by more than rounding. */
static bool crosses(const bl_rows *rows, size_t i, const ray *r, double speed)
{
    return speed > GRAZING * r->largest || speed > rounding_of(rows, i, r->v);
}

/* False if the ray starts outside one of the rows. */
static bool shorten(const bl_row_shape *self, size_t first, ray *r)
{
    const bl_rows *rows = &self->facets.rows;
    double values[CHUNK];
    double rates[CHUNK];
    size_t count = evaluate(self, first, r->x, values);
    evaluate(self, first, r->v, rates);
    double distance = r->distance;
    for (size_t k = 0, i = first; k < count; k++, i++) {
        const double slacks[2] = {values[k] - rows->lower[i], rows->upper[i] - values[k]};
        if (bl_smaller(slacks[0], slacks[1]) < 0 && misses(&self->facets, i, r->x, values[k])) {
            return false;
        }
        double slack = bl_larger(slacks[rates[k] > 0], 0);
        double speed = fabs(rates[k]);
        if (slack < distance * speed && crosses(rows, i, r, speed)) {
            /* Hits are put just inside their face, and still count as being on it. */
            distance = slack > 3 * rounding_of(rows, i, r->x) ? slack / speed : 0;
            r->side = 2 * i + (rates[k] > 0);
        }
    }
    r->distance = distance;
    return true;
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    (void)scratch;
    const bl_row_shape *self = (const bl_row_shape *)shape;
    ray r = {x, v, largest_of(self, v), 0, BL_NO_SIDE};
    r.distance = HUGE_ENTRY / bl_larger(r.largest, 1 / HUGE_ENTRY);
    bool inside = on_hull(self, x);
    for (size_t first = 0; first < self->facets.rows.count && inside; first += CHUNK) {
        inside = shorten(self, first, &r);
    }
    if (!inside) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the ray starts outside the polytope");
    }
    if (r.side == BL_NO_SIDE) {
        *hit = (billiard_hit){.distance = INFINITY, .facet = BILLIARD_NO_FACET};
        return BILLIARD_OK;
    }
    *hit =
        (billiard_hit){.distance = r.distance, .facet = bl_side_facet(&self->facets.rows, r.side)};
    if (normal != NULL) {
        write_normal(self, r.side, normal);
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

static size_t side_of(const bl_row_shape *self, size_t facet)
{
    return facet < self->facet_numbers ? self->sides[facet] : BL_NO_SIDE;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    (void)scratch;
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
    write_normal(self, side, normal);
    return BILLIARD_OK;
}

static void put_on_side(const bl_row_shape *self, size_t side, double *point)
{
    const bl_rows *rows = &self->facets.rows;
    size_t i = side / 2;
    size_t k = rows->starts[i];
    double size = 0;
    double gap = *bl_side_bound(rows, side) - bl_rows_dot(rows, i, point, &size);
    if (fabs(gap) > BL_ROUNDING * size &&
        (self->normals.rows == 0 || fabs(gap) > self->facets.allowance[i])) {
        add_normal(self, i, gap / self->lengths[i], point);
    }
    if (rows->starts[i + 1] == k + 1) {
        point[rows->columns[k]] = *bl_side_bound(rows, side) / rows->values[k] + 0.0;
    }
}

/* The share of the way to the inner point that frees the point from all rows but its own. */
static double retreat(const bl_row_shape *self, size_t own, const double *point)
{
    const bl_rows *rows = &self->facets.rows;
    double share = 0;
    for (size_t first = 0; first < rows->count; first += CHUNK) {
        double values[CHUNK];
        size_t count = evaluate(self, first, point, values);
        for (size_t k = 0, i = first; k < count; k++, i++) {
            double slack = least_slack(rows, i, values[k]);
            if (slack <= 0 && i != own) {
                double inner = bl_rows_dot(rows, i, self->inner, NULL);
                double wanted = rounding_of(rows, i, point) + rounding_of(rows, i, self->inner);
                double way = fabs(inner - values[k]);
                share = bl_larger(share, (wanted + BL_ROUNDING * way - slack) / way);
            }
        }
    }
    return bl_smaller(share, 1);
}

/* A point in an edge or a corner could stay there for ever, so it is moved just inside. */
static void snap(const bl_shape *shape, size_t facet, double *point, void *scratch)
{
    (void)scratch;
    const bl_row_shape *self = (const bl_row_shape *)shape;
    size_t side = side_of(self, facet);
    if (side == BL_NO_SIDE || largest_of(self, point) > HUGE_ENTRY) {
        return;
    }
    bl_echelon_solve(&self->solved, 1, point);
    put_on_side(self, side, point);
    double share = retreat(self, side / 2, point);
    for (size_t j = 0; j < shape->size && share > 0; j++) {
        point[j] += share * (self->inner[j] - point[j]);
    }
}

const bl_oracles bl_row_oracles = {
    .contains = contains, .cast = cast, .normal = normal_at, .snap = snap};
