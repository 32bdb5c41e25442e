#include "rounding/tableau.h"
#include "core/order.h"
#include <math.h>

#define SLIP 1e-11 /* By how much a bound may be passed for the sake of a larger pivot. */
#define FLAT 1e-12 /* A rate below this, on an edge of unit length, is zero. */
#define PIVOTS_PER_DIMENSION 20

bl_tableau bl_tableau_new(bl_pool *pool, const bl_slabs *slabs)
{
    bl_tableau tableau = {.slabs = slabs};
    tableau.edges = bl_matrix_zeros(pool, slabs->normals.columns, slabs->normals.rows);
    tableau.held = BL_NEW(pool, size_t, slabs->normals.columns);
    tableau.values = BL_NEW(pool, double, slabs->normals.rows);
    tableau.residual = BL_NEW(pool, double, slabs->normals.columns);
    return tableau;
}

void bl_tableau_reset(bl_tableau *tableau)
{
    const bl_matrix *normals = &tableau->slabs->normals;
    for (size_t i = 0; i < normals->rows; i++) {
        tableau->values[i] = 0;
        for (size_t k = 0; k < normals->columns; k++) {
            bl_row(&tableau->edges, k)[i] = bl_row(normals, i)[k];
            tableau->held[k] = SIZE_MAX;
        }
    }
    tableau->work += (double)(normals->rows * normals->columns);
}

/* The room that slab i has in the direction of `rate`, where the end under test is absent. */
static double room(const bl_tableau *t, size_t i, double rate, size_t absent)
{
    size_t end = 2 * i + (rate > 0);
    return end == absent ? INFINITY
                         : bl_side_sign(end) * (*bl_end_bound(t->slabs, end) - t->values[i]);
}

/* The steepest edge that leads towards the end, scaled to unit length and turned that way. */
static double *choose_edge(const bl_tableau *t, size_t end, size_t *chosen)
{
    size_t m = t->slabs->normals.rows;
    double best = FLAT;
    double scale = 0;
    for (size_t k = 0; k < t->edges.rows; k++) {
        const double *edge = bl_row(&t->edges, k);
        double gain = bl_side_sign(end) * edge[end / 2];
        if (gain == 0 ||
            (t->held[k] != SIZE_MAX && room(t, t->held[k], gain * edge[t->held[k]], end) <= 0)) {
            continue;
        }
        double length = sqrt(bl_dot(m, edge, edge));
        if (fabs(gain) > best * length) {
            best = fabs(gain) / length;
            scale = copysign(1 / length, gain);
            *chosen = k;
        }
    }
    if (scale == 0) {
        return NULL;
    }
    bl_scale(m, scale, bl_row(&t->edges, *chosen));
    return bl_row(&t->edges, *chosen);
}

/* Harris's ratio test: of the slabs that stop the move at nearly the same place, the steepest. */
static size_t choose_stop(const bl_tableau *t, const double *edge, size_t end, double *distance)
{
    size_t m = t->slabs->normals.rows;
    double limit = INFINITY;
    for (size_t i = 0; i < m; i++) {
        double reach = bl_larger(room(t, i, edge[i], end) + SLIP, 0);
        if (fabs(edge[i]) > FLAT && reach < limit * fabs(edge[i])) {
            limit = reach / fabs(edge[i]);
        }
    }
    size_t stop = SIZE_MAX;
    double steepest = FLAT;
    *distance = INFINITY;
    for (size_t i = 0; i < m && isfinite(limit); i++) {
        double reach = room(t, i, edge[i], end);
        if (fabs(edge[i]) > steepest && reach <= limit * fabs(edge[i]) * (1 + 0x1p-50)) {
            steepest = fabs(edge[i]);
            stop = i;
            *distance = bl_larger(reach, 0) / steepest;
        }
    }
    return stop;
}

static void pivot(bl_tableau *t, size_t chosen, size_t stop, double distance)
{
    size_t m = t->slabs->normals.rows;
    const double *edge = bl_row(&t->edges, chosen);
    bl_along(m, t->values, distance, edge, t->values);
    t->values[stop] = *bl_end_bound(t->slabs, 2 * stop + (edge[stop] > 0));
    t->held[chosen] = stop;
    for (size_t k = 0; k < t->edges.rows; k++) {
        double *other = bl_row(&t->edges, k);
        if (k != chosen && other[stop] != 0) {
            bl_along(m, other, -other[stop] / edge[stop], edge, other);
            other[stop] = 0;
        }
    }
}

/* At an optimum the end's normal is a sum of held ones, whose bounds add up to a bound on it. */
static bool is_proved(const bl_tableau *t, size_t end, double tolerance)
{
    const bl_slabs *slabs = t->slabs;
    size_t d = slabs->normals.columns;
    for (size_t j = 0; j < d; j++) {
        t->residual[j] = bl_side_sign(end) * bl_row(&slabs->normals, end / 2)[j];
    }
    double excess = -bl_side_sign(end) * *bl_end_bound(slabs, end);
    for (size_t k = 0; k < d; k++) {
        size_t i = t->held[k];
        const double *edge = bl_row(&t->edges, k);
        double share = i != SIZE_MAX ? bl_side_sign(end) * edge[end / 2] / edge[i] : 0;
        if (share != 0 && room(t, i, share, end) <= 0) {
            bl_along(d, t->residual, -share, bl_row(&slabs->normals, i), t->residual);
            excess += share * *bl_end_bound(slabs, 2 * i + (share > 0));
        }
    }
    return excess <= tolerance && bl_length(d, t->residual) <= tolerance;
}

typedef enum verdict { NEEDED, IMPLIED, DOUBTFUL } verdict;

static verdict climb(bl_tableau *t, size_t end, double tolerance, double budget)
{
    size_t d = t->edges.rows;
    for (size_t count = 0; count < PIVOTS_PER_DIMENSION * (d + 1) && t->work < budget; count++) {
        t->work += (double)(t->slabs->normals.rows * (d + 20));
        size_t chosen = 0;
        const double *edge = choose_edge(t, end, &chosen);
        if (edge == NULL) {
            return is_proved(t, end, tolerance) ? IMPLIED : DOUBTFUL;
        }
        double distance = 0;
        size_t stop = choose_stop(t, edge, end, &distance);
        double slack = room(t, end / 2, bl_side_sign(end), BL_NO_SIDE);
        if (distance * fabs(edge[end / 2]) > slack + tolerance) {
            return NEEDED;
        }
        pivot(t, chosen, stop, distance);
    }
    return DOUBTFUL;
}

bool bl_tableau_implies(bl_tableau *tableau, size_t end, double tolerance, double budget)
{
    verdict found = climb(tableau, end, tolerance, budget);
    if (found == DOUBTFUL) {
        bl_tableau_reset(tableau);
        found = climb(tableau, end, tolerance, budget);
    }
    return found == IMPLIED;
}
