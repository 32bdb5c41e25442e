#include "body/implicit/dual_simplex.h"

#include "body/implicit/scratch.h"
#include "core/order.h"
#include <float.h>
#include <math.h>
#include <string.h>

#define FEASIBLE 1e-12   /* How far past a ridge the point may be. */
#define LEAST_PIVOT 1e-9 /* A column that a unit turn moves less than this lies in the ridge. */
#define SPOILT 1e-9      /* An error of this size calls for fresh duals, */
#define LIFETIME 40      /* as do this many pivots for each of them. */
#define SETTLED 2e-11    /* How far from the body the last point may be. */
#define FACING 0.25      /* The share of the way to the plane that a target must come. */

size_t bl_dual_simplex_length(const bl_columns *columns)
{
    size_t size = columns->list.columns;
    return BL_PAD + (size + 13) * bl_padded(size) + 6 * bl_padded(columns->list.rows);
}

bl_dual_simplex bl_dual_simplex_at(const bl_columns *columns, double **rest)
{
    size_t size = columns->list.columns, count = columns->list.rows;
    bl_dual_simplex s = {.columns = columns, .memory = (void *)bl_carve(rest, BL_PAD)};
    s.duals = bl_carve_matrix(rest, size, size - 1);
    s.squares = bl_carve(rest, size);
    s.lower = bl_carve(rest, size);
    s.upper = bl_carve(rest, size);
    s.turned = bl_carve(rest, size);
    s.checksum = bl_carve(rest, size);
    s.dual = bl_carve(rest, size);
    s.basic = (void *)bl_carve(rest, size);
    s.normal = bl_carve(rest, size);
    s.anchor = bl_carve(rest, size);
    s.point = bl_carve(rest, size);
    s.weights = bl_carve(rest, size);
    s.pivot = bl_carve(rest, size);
    s.entering = bl_carve(rest, size);
    s.side = bl_carve(rest, count);
    s.price = bl_carve(rest, count);
    s.renewed = bl_carve(rest, count);
    s.rates = bl_carve(rest, count);
    s.ratios = bl_carve(rest, count);
    s.candidates = (void *)bl_carve(rest, count);
    return s;
}

/* The basis has one place less than a column has entries. */
static size_t places(const bl_dual_simplex *s) { return s->duals.columns; }

/* Every vector is padded with zeros, and whole vectors are faster than a last partial one. */
static double dot(const bl_dual_simplex *s, const double *x, const double *y)
{
    return s->columns->kernels->dot(s->columns->list.stride, x, y);
}

static void add(const bl_dual_simplex *s, double *sum, double factor, const double *x)
{
    s->columns->kernels->along(s->columns->list.stride, sum, factor, x, sum);
}

/* Takes `entering[k]` times `vector` from each dual k. */
static void update_duals(const bl_dual_simplex *s, const double *vector)
{
    s->columns->kernels->update_and_square(&s->duals, vector, s->entering, s->squares);
}

static void read_dual(const bl_dual_simplex *s, size_t place)
{
    for (size_t i = 0; i < s->duals.rows; i++) {
        s->dual[i] = bl_row(&s->duals, i)[place];
    }
}

static const double *column(const bl_dual_simplex *s, size_t j)
{
    return bl_row(&s->columns->list, j);
}

static bool is_open(const bl_dual_simplex *s, size_t place)
{
    return s->basic[place] == s->columns->list.rows;
}

double bl_dual_simplex_offset(const bl_dual_simplex *s) { return dot(s, s->normal, s->anchor); }

double bl_dual_simplex_clearance(const bl_dual_simplex *s)
{
    const bl_columns *columns = s->columns;
    const double *lift = bl_row(&columns->transposed, places(s));
    double overhang = 0;
    bl_combine(&columns->transposed, s->normal, s->rates);
    for (size_t j = 0; j < columns->list.rows; j++) {
        if (columns->reach) {
            overhang += columns->reach[j] * (fabs(s->rates[j]) - s->side[j] * s->rates[j]);
        } else {
            overhang = fmax(overhang, s->rates[j] / lift[j]);
        }
    }
    return bl_dual_simplex_offset(s) + overhang;
}

static void set_side(const bl_dual_simplex *s, size_t j, double side)
{
    if (s->columns->reach) {
        add(s, s->anchor, (side - s->side[j]) * s->columns->reach[j], column(s, j));
    }
    s->side[j] = side;
}

static double checksum_weight(const bl_dual_simplex *s, size_t place)
{
    return bl_scatter(s->basic[place]);
}

/* Puts column j at a place of the basis, whose dual is in `s->dual`. `s->entering` holds the duals
 * against the column. */
static void exchange(const bl_dual_simplex *s, size_t place, size_t j)
{
    bl_scale(s->columns->list.stride, 1 / s->entering[place], s->dual);
    for (size_t i = 0; i < s->duals.rows; i++) {
        bl_row(&s->duals, i)[place] = s->dual[i];
    }
    s->entering[place] = 0;
    update_duals(s, s->dual);
    if (!is_open(s, place)) {
        add(s, s->checksum, -checksum_weight(s, place), column(s, s->basic[place]));
    }
    s->basic[place] = j;
    s->lower[place] = s->columns->reach ? -s->columns->reach[j] : 0;
    s->upper[place] = s->columns->reach ? s->columns->reach[j] : INFINITY;
    add(s, s->checksum, checksum_weight(s, place), column(s, j));
    set_side(s, j, 0);
}

/* Moves the plane, without turning it, until it supports the body. */
static void support(const bl_dual_simplex *s)
{
    const bl_columns *columns = s->columns;
    size_t count = columns->list.rows, last = places(s);
    if (columns->reach) {
        bl_combine(&columns->transposed, s->normal, s->price);
        for (size_t j = 0; j < count; j++) {
            s->side[j] = s->price[j] < 0 ? -1 : 1;
            s->rates[j] = s->side[j] * columns->reach[j];
        }
        bl_project(&columns->transposed, s->rates, s->anchor);
        return;
    }
    s->normal[last] = 0;
    bl_combine(&columns->transposed, s->normal, s->price);
    const double *lift = bl_row(&columns->transposed, last);
    for (size_t j = 0; j < count; j++) {
        s->side[j] = -1;
        if (s->price[j] + s->normal[last] * lift[j] > 0) {
            s->normal[last] = -s->price[j] / lift[j];
        }
    }
    s->anchor[last] = -1;
}

/* Opens every place, with duals that complete the normal to an orthonormal basis (Householder). */
static void open_places(const bl_dual_simplex *s)
{
    size_t last = places(s);
    bl_normalise(last + 1, s->normal);
    memcpy(s->pivot, s->normal, (last + 1) * sizeof(double));
    s->pivot[last] += copysign(1, s->pivot[last]);
    memset(s->duals.values, 0, bl_stored(&s->duals) * sizeof(double));
    memset(s->checksum, 0, (last + 1) * sizeof(double));
    for (size_t k = 0; k < last; k++) {
        bl_row(&s->duals, k)[k] = 1;
        s->entering[k] = s->pivot[k] / fabs(s->pivot[last]);
        s->basic[k] = s->columns->list.rows;
        s->lower[k] = s->upper[k] = 0;
    }
    update_duals(s, s->pivot);
}

/* Computes everything afresh for the present normal. A warm basis gets its columns back. */
static void restart(const bl_dual_simplex *s)
{
    size_t kept = 0;
    for (size_t k = 0; s->memory->warm && k < places(s); k++) {
        if (!is_open(s, k)) {
            s->candidates[kept++] = s->basic[k];
        }
    }
    support(s);
    open_places(s);
    for (size_t i = 0; i < kept; i++) {
        bl_combine(&s->duals, column(s, s->candidates[i]), s->entering);
        size_t best = places(s);
        double largest = LEAST_PIVOT;
        for (size_t k = 0; k < places(s); k++) {
            if (is_open(s, k) && fabs(s->entering[k]) > largest) {
                largest = fabs(s->entering[k]);
                best = k;
            }
        }
        if (best < places(s) && fabs(dot(s, s->normal, column(s, s->candidates[i]))) < SPOILT) {
            read_dual(s, best);
            exchange(s, best, s->candidates[i]);
        }
    }
    *s->memory = (bl_dual_simplex_memory){.warm = true, .turn = 0.01};
}

/* Sets the prices, each with its nudge; false if the plane has come to cut the body. */
static bool renew_prices(const bl_dual_simplex *s)
{
    bl_combine(&s->columns->transposed, s->normal, s->price);
    bool supports = true;
    for (size_t j = 0; j < s->columns->list.rows; j++) {
        double gap = s->side[j] * s->price[j];
        supports &= gap > -SPOILT;
        s->price[j] = s->side[j] * (fabs(gap) + s->columns->nudge[j]);
    }
    memcpy(s->renewed, s->price, s->columns->list.rows * sizeof(double));
    memset(s->turned, 0, s->duals.rows * sizeof(double));
    s->memory->travel = 0;
    return supports;
}

void bl_dual_simplex_aim(const bl_dual_simplex *s, const double *target, double lenience)
{
    size_t size = s->duals.rows;
    if (s->memory->warm && dot(s, s->normal, target) > FACING * bl_dual_simplex_offset(s)) {
        bl_normalise(size, s->normal);
        if (s->memory->age > LIFETIME * size) {
            restart(s);
        }
    } else {
        s->memory->warm = false;
        memcpy(s->normal, target, size * sizeof *target);
        bl_normalise(size, s->normal);
        restart(s);
    }
    if (!renew_prices(s)) {
        restart(s);
        renew_prices(s);
    }
    s->memory->lenience = lenience;
    /* Duals are fixed only up to multiples of the normal; this choice keeps them short. */
    bl_combine(&s->duals, s->normal, s->entering);
    update_duals(s, s->normal);
}

/* How far the weight at a place is past its bound: above it if positive, below it if negative. */
static double excess(const bl_dual_simplex *s, size_t place)
{
    double weight = s->weights[place];
    return weight - bl_smaller(bl_larger(weight, s->lower[place]), s->upper[place]);
}

/* The place whose ridge the point is furthest past (steepest edge), or the count of places. */
static size_t choose_leaving(const bl_dual_simplex *s, double tolerance)
{
    return s->columns->kernels->furthest_outside(places(s), s->weights, s->lower, s->upper,
                                                 s->squares, tolerance);
}

/* Lists the columns that the plane crosses as it turns up to `turn`, with the turn of each. */
static size_t list_crossings(const bl_dual_simplex *s, double turn)
{
    /* All vectors have unit length, which bounds the errors of single precision. */
    double margin = FLT_EPSILON * (double)(s->duals.rows + 2) * (s->memory->travel + turn);
    size_t near = s->columns->kernels->list_below(s->columns->list.rows, s->side, s->price, turn,
                                                  s->rates, margin, s->candidates);
    size_t found = 0;
    for (size_t i = 0; i < near; i++) {
        size_t j = s->candidates[i];
        double exact[2];
        s->columns->kernels->dot_pair(s->duals.rows, column(s, j), s->pivot, s->turned, exact);
        double rate = s->rates[j] = exact[0];
        double price = s->price[j] = s->renewed[j] + exact[1];
        if (s->side[j] * rate < -LEAST_PIVOT * s->memory->lenience &&
            s->side[j] * (price + turn * rate) < 0) {
            s->ratios[found] = -price / rate;
            s->candidates[found++] = j;
        }
    }
    return found;
}

/* By how much a column that changes sides lessens the excess. */
static double relief(const bl_dual_simplex *s, size_t j)
{
    return s->columns->reach ? 2 * s->columns->reach[j] * fabs(s->rates[j]) : INFINITY;
}

/* Widens the turn until its crossings can take up the excess. Most turns are tiny, and so most
 * columns need no division. */
static size_t find_crossings(const bl_dual_simplex *s, double over)
{
    double turn = 2 * s->memory->turn + 1e-6;
    for (;; turn *= 3) {
        size_t found = list_crossings(s, turn);
        double total = 0;
        for (size_t i = 0; i < found; i++) {
            total += relief(s, s->candidates[i]);
        }
        if (total >= over || turn > 1e6) {
            return found;
        }
    }
}

/* The ratio test with long steps: generators that the plane crosses change sides for as long as
 * that leaves some excess. Turns the plane and returns the column at which it stops. */
static size_t turn_plane(const bl_dual_simplex *s, size_t found, double over)
{
    for (;;) {
        size_t first = 0;
        for (size_t i = 1; i < found; i++) {
            first = s->ratios[i] < s->ratios[first] ? i : first;
        }
        size_t j = s->candidates[first];
        over -= relief(s, j);
        if (over <= 0 || found == 1) {
            double turn = fmax(s->ratios[first], 0);
            bl_along(s->columns->transposed.stride, s->price, turn, s->rates, s->price);
            add(s, s->normal, turn, s->pivot);
            add(s, s->turned, turn, s->pivot);
            s->memory->travel += turn;
            s->memory->turn += (turn - s->memory->turn) / 4;
            return j;
        }
        set_side(s, j, -s->side[j]);
        s->ratios[first] = s->ratios[--found];
        s->candidates[first] = s->candidates[found];
    }
}

/* The columns of the ridge must keep their prices as the plane turns. Where a sliver of a facet has
 * cost the duals digits, they do so only after refinement. If even that fails, it returns false. */
static bool keeps_ridge(const bl_dual_simplex *s, size_t place)
{
    double leaving = is_open(s, place)
                         ? 0
                         : checksum_weight(s, place) * dot(s, column(s, s->basic[place]), s->pivot);
    if (fabs(dot(s, s->checksum, s->pivot) - leaving) < FEASIBLE / 16) {
        return true;
    }
    for (int round = 0; round < 3; round++) {
        for (size_t k = 0; k < places(s); k++) {
            s->entering[k] =
                k == place || is_open(s, k) ? 0 : dot(s, column(s, s->basic[k]), s->pivot);
        }
        if (bl_dot(places(s), s->entering, s->entering) < FEASIBLE * FEASIBLE) {
            return true;
        }
        bl_project(&s->duals, s->entering, s->dual);
        add(s, s->pivot, -1, s->dual);
    }
    return false;
}

bool bl_dual_simplex_pivot(const bl_dual_simplex *s, const double *target)
{
    size_t size = s->columns->list.stride;
    double height = dot(s, s->normal, target);
    memset(s->point, 0, size * sizeof(double));
    add(s, s->point, bl_dual_simplex_offset(s) / height, target);
    add(s, s->point, -1, s->anchor);
    bl_combine(&s->duals, s->point, s->weights);
    size_t place = choose_leaving(s, FEASIBLE);
    if (place == places(s)) {
        return false;
    }
    /* Turning about the target leaves its height alone, so the offset measures the progress. */
    double over = excess(s, place), side = copysign(1, over);
    read_dual(s, place);
    bl_along(size, s->dual, -dot(s, s->dual, target) / height, s->normal, s->pivot);
    double length = sqrt(dot(s, s->pivot, s->pivot));
    bl_scale(size, side / length, s->pivot);
    size_t found = 0;
    if (keeps_ridge(s, place)) {
        s->columns->kernels->combine_panels(&s->columns->rough, s->pivot, s->rates);
        found = find_crossings(s, fabs(over) / length);
    }
    if (found == 0) {
        return false; /* Only spoilt duals lead here, as bl_dual_simplex_settle() will find. */
    }
    size_t j = turn_plane(s, found, fabs(over) / length);
    if (!is_open(s, place)) {
        set_side(s, s->basic[place], side);
    }
    memcpy(s->dual, s->pivot, size * sizeof(double));
    bl_combine(&s->duals, column(s, j), s->entering);
    s->entering[place] = dot(s, s->dual, column(s, j));
    exchange(s, place, j);
    s->memory->age++;
    return true;
}

/* Takes from `point` what these weights on the basic columns explain. */
static void subtract_basic(const bl_dual_simplex *s, const double *weights)
{
    for (size_t k = 0; k < places(s); k++) {
        if (!is_open(s, k)) {
            add(s, s->point, -weights[k], column(s, s->basic[k]));
        }
    }
}

bool bl_dual_simplex_settle(const bl_dual_simplex *s)
{
    double tolerance = SETTLED * s->memory->lenience;
    size_t size = s->duals.rows;
    subtract_basic(s, s->weights);
    for (int round = 0; round < 2 && bl_length(size, s->point) > tolerance; round++) {
        bl_combine(&s->duals, s->point, s->entering);
        bl_along(places(s), s->weights, 1, s->entering, s->weights);
        subtract_basic(s, s->entering);
        s->memory->age = LIFETIME * size + 1;
    }
    for (size_t k = 0; k < places(s); k++) {
        s->entering[k] = is_open(s, k) ? 0 : dot(s, s->normal, column(s, s->basic[k]));
    }
    bl_project(&s->duals, s->entering, s->pivot);
    if (bl_length(size, s->pivot) < SPOILT) {
        add(s, s->normal, -1, s->pivot);
    }
    if (choose_leaving(s, tolerance) == places(s) && bl_length(size, s->point) <= tolerance) {
        return true;
    }
    s->memory->age = LIFETIME * size + 1;
    return false;
}
