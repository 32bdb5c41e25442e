#include "body/faces.h"
#include "body/body.h"
#include "core/numbers.h"
#include "core/order.h"
#include "presolve/sides.h"

/* A point within this share of the way from a bound to the centre is on the bound. It is above the
 * rounding errors of a walk, and far below any probability that a run can resolve. */
#define ALL_BUT 1e-13

/* The longest move, as a share of the way to the centre, that can be put down to rounding. A row
 * that asks for more is constant on the body, and no move would help it. */
#define LONGEST_MOVE 1e-5

static void narrow_bounds(billiard_body *body, const bl_rows *rows)
{
    double *least = BL_NEW(&body->pool, double, rows->variables);
    double *most = BL_NEW(&body->pool, double, rows->variables);
    if (body->pool.failed) {
        return;
    }
    bl_rows_bounds(rows, least, most);
    for (size_t j = 0; body->least != NULL && j < rows->variables; j++) {
        least[j] = bl_larger(least[j], body->least[j]);
        most[j] = bl_smaller(most[j], body->most[j]);
    }
    body->least = least;
    body->most = most;
}

void bl_set_flat_faces(billiard_body *body, const bl_rows *rows)
{
    size_t *sides = BL_NEW(&body->pool, size_t, body->info.facet_numbers);
    body->faces = (bl_faces){.rows = BL_COPY(&body->pool, bl_rows, rows, 1), .sides = sides};
    if (body->pool.failed) {
        return;
    }
    for (size_t facet = 0; facet < body->info.facet_numbers; facet++) {
        sides[facet] = BL_NO_SIDE;
    }
    for (size_t side = 0; side < 2 * rows->count; side++) {
        if (isfinite(*bl_side_bound(rows, side))) {
            sides[bl_side_facet(rows, side)] = side;
        }
    }
    narrow_bounds(body, rows);
}

static bool is_bound(const bl_rows *rows, size_t i)
{
    return rows->starts[i + 1] == rows->starts[i] + 1;
}

/* The share of the way to the centre that takes x just inside a side; 0 if it is there already. */
static double share_to_clear(const billiard_body *body, size_t side, const double *x)
{
    const bl_rows *rows = body->faces.rows;
    double size;
    double value = bl_rows_dot(rows, side / 2, x, &size);
    double slack = bl_side_sign(side) * (*bl_side_bound(rows, side) - value);
    double wanted = BL_ROUNDING * size - slack;
    if (wanted <= 0) {
        return 0;
    }
    double centre = bl_rows_dot(rows, side / 2, body->info.interior_point, NULL);
    double way = bl_side_sign(side) * (value - centre);
    return wanted < LONGEST_MOVE * way ? wanted / way : 0;
}

/* Such a move keeps to the affine hull and can break no other face. */
static void move_towards_centre(const billiard_body *body, double share, double *x)
{
    const double *centre = body->info.interior_point;
    for (size_t j = 0; share > 0 && j < body->info.variables; j++) {
        x[j] += share * (centre[j] - x[j]);
    }
}

static void put_on_side(const billiard_body *body, size_t side, double *x)
{
    const bl_rows *rows = body->faces.rows;
    if (side != BL_NO_SIDE && is_bound(rows, side / 2)) {
        size_t k = rows->starts[side / 2];
        x[rows->columns[k]] = *bl_side_bound(rows, side) / rows->values[k] + 0.0; /* Never -0. */
    } else if (side != BL_NO_SIDE) {
        move_towards_centre(body, share_to_clear(body, side, x), x);
    }
    for (size_t j = 0; body->least != NULL && j < body->info.variables; j++) {
        x[j] = bl_smaller(bl_larger(x[j], body->least[j]), body->most[j]);
    }
}

void bl_settle_point(const billiard_body *body, size_t facet, double *x)
{
    bool numbered = body->faces.rows != NULL && facet < body->info.facet_numbers;
    size_t side = numbered ? body->faces.sides[facet] : BL_NO_SIDE;
    put_on_side(body, side, x);
    /* A face can be a bound in disguise only where equations tie variables, or has no row. */
    bool disguised = body->info.dimension < body->info.variables || side == BL_NO_SIDE;
    if (facet == BILLIARD_NO_FACET || body->least == NULL || !disguised) {
        return;
    }
    const double *centre = body->info.interior_point;
    for (size_t j = 0; j < body->info.variables; j++) {
        if (x[j] - body->least[j] < ALL_BUT * (centre[j] - x[j])) {
            x[j] = body->least[j];
        } else if (body->most[j] - x[j] < ALL_BUT * (x[j] - centre[j])) {
            x[j] = body->most[j];
        }
    }
}

void bl_leave_corner(const billiard_body *body, double distance, const double *v, double *x)
{
    const double *centre = body->info.interior_point;
    double speed = 0;
    double way = 0;
    for (size_t j = 0; j < body->info.variables; j++) {
        speed = bl_larger(speed, fabs(v[j]));
        way = bl_larger(way, fabs(centre[j] - x[j]));
    }
    if (distance * speed < ALL_BUT * way) {
        move_towards_centre(body, 4 * ALL_BUT, x);
    }
}

void bl_clear_faces(const billiard_body *body, double *x)
{
    const bl_rows *rows = body->faces.rows;
    double share = 0;
    for (size_t side = 0; rows != NULL && side < 2 * rows->count; side++) {
        if (isfinite(*bl_side_bound(rows, side)) && !is_bound(rows, side / 2) &&
            !bl_is_equation(rows, side / 2)) {
            share = bl_larger(share, share_to_clear(body, side, x));
        }
    }
    move_towards_centre(body, share, x);
}
