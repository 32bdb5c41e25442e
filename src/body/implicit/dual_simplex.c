#include "body/implicit/dual_simplex.h"

#include "body/implicit/scratch.h"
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
    return BL_PAD + (size - 1 + 7) * bl_padded(size) + 5 * bl_padded(columns->list.rows);
}

bl_dual_simplex bl_dual_simplex_at(const bl_columns *columns, double **rest)
{
    size_t size = columns->list.columns, count = columns->list.rows;
    bl_dual_simplex s = {.columns = columns, .memory = (void *)bl_carve(rest, BL_PAD)};
    s.duals = bl_carve_matrix(rest, size - 1, size);
    s.basic = (void *)bl_carve(rest, size);
    s.normal = bl_carve(rest, size);
    s.anchor = bl_carve(rest, size);
    s.point = bl_carve(rest, size);
    s.weights = bl_carve(rest, size);
    s.pivot = bl_carve(rest, size);
    s.entering = bl_carve(rest, size);
    s.side = bl_carve(rest, count);
    s.price = bl_carve(rest, count);
    s.rates = bl_carve(rest, count);
    s.ratios = bl_carve(rest, count);
    s.candidates = (void *)bl_carve(rest, count);
    return s;
}

static double dot(const bl_dual_simplex *s, const double *x, const double *y)
{
    return bl_dot(s->duals.columns, x, y);
}

static void add(const bl_dual_simplex *s, double *sum, double factor, const double *x)
{
    bl_along(s->duals.columns, sum, factor, x, sum);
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
    const double *lift = bl_row(&columns->transposed, s->duals.rows);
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

/* Puts column j at a place of the basis; `s->entering` holds the duals against it. */
static void exchange(const bl_dual_simplex *s, size_t place, size_t j)
{
    double *row = bl_row(&s->duals, place);
    bl_scale(s->duals.columns, 1 / s->entering[place], row);
    for (size_t k = 0; k < s->duals.rows; k++) {
        if (k != place) {
            add(s, bl_row(&s->duals, k), -s->entering[k], row);
        }
    }
    s->basic[place] = j;
    set_side(s, j, 0);
}

/* Moves the plane, without turning it, until it supports the body. */
static void support(const bl_dual_simplex *s)
{
    const bl_columns *columns = s->columns;
    size_t count = columns->list.rows, last = s->duals.rows;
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
    size_t last = s->duals.rows;
    bl_normalise(last + 1, s->normal);
    memcpy(s->pivot, s->normal, (last + 1) * sizeof(double));
    s->pivot[last] += copysign(1, s->pivot[last]);
    for (size_t k = 0; k < last; k++) {
        double *row = bl_row(&s->duals, k);
        memcpy(row, s->pivot, (last + 1) * sizeof(double));
        bl_scale(last + 1, -s->pivot[k] / fabs(s->pivot[last]), row);
        row[k] += 1;
        s->basic[k] = s->columns->list.rows;
    }
}

/* Computes everything afresh for the present normal. A warm basis gets its columns back. */
static void restart(const bl_dual_simplex *s)
{
    size_t kept = 0;
    for (size_t k = 0; s->memory->warm && k < s->duals.rows; k++) {
        if (!is_open(s, k)) {
            s->candidates[kept++] = s->basic[k];
        }
    }
    support(s);
    open_places(s);
    for (size_t i = 0; i < kept; i++) {
        bl_project(&s->duals, column(s, s->candidates[i]), s->entering);
        size_t best = s->duals.rows;
        double largest = LEAST_PIVOT;
        for (size_t k = 0; k < s->duals.rows; k++) {
            if (is_open(s, k) && fabs(s->entering[k]) > largest) {
                largest = fabs(s->entering[k]);
                best = k;
            }
        }
        if (best < s->duals.rows && fabs(dot(s, s->normal, column(s, s->candidates[i]))) < SPOILT) {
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
    return supports;
}

void bl_dual_simplex_aim(const bl_dual_simplex *s, const double *target, double lenience)
{
    size_t size = s->duals.columns;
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
    bl_project(&s->duals, s->normal, s->entering);
    for (size_t k = 0; k < s->duals.rows; k++) {
        add(s, bl_row(&s->duals, k), -s->entering[k], s->normal);
    }
}

/* How far the weight at a place is past its bound: above it if positive, below it if negative. */
static double excess(const bl_dual_simplex *s, size_t place)
{
    double weight = s->weights[place];
    if (is_open(s, place)) {
        return weight;
    }
    if (!s->columns->reach) {
        return weight < 0 ? weight : 0;
    }
    double over = fabs(weight) - s->columns->reach[s->basic[place]];
    return over > 0 ? copysign(over, weight) : 0;
}

/* The place whose ridge the point is furthest past (steepest edge), or the count of places. */
static size_t choose_leaving(const bl_dual_simplex *s, double tolerance)
{
    size_t best = s->duals.rows;
    double furthest = tolerance * tolerance;
    for (size_t k = 0; k < s->duals.rows; k++) {
        double over = excess(s, k);
        if (over != 0) {
            double square = dot(s, bl_row(&s->duals, k), bl_row(&s->duals, k));
            if (over * over > furthest * square) {
                furthest = over * over / square;
                best = k;
            }
        }
    }
    return best;
}

/* Lists the columns that the plane crosses as it turns up to `turn`, with the turn of each. */
static size_t list_crossings(const bl_dual_simplex *s, double turn)
{
    size_t count = s->columns->list.rows, crossed = 0, found = 0;
    const double *side = s->side;
    double *ratios = s->ratios;
    size_t *candidates = s->candidates;
    bl_along(count, s->price, turn, s->rates, ratios);
    for (size_t j = 0; j < count; j++) {
        candidates[crossed] = j;
        crossed += side[j] * ratios[j] < 0;
    }
    for (size_t i = 0; i < crossed; i++) {
        size_t j = candidates[i];
        if (side[j] * s->rates[j] < -LEAST_PIVOT * s->memory->lenience) {
            ratios[found] = -s->price[j] / s->rates[j];
            candidates[found++] = j;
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
    double turn = 3 * s->memory->turn + 1e-6;
    for (;; turn *= 4) {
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
            bl_along(s->columns->list.rows, s->price, turn, s->rates, s->price);
            add(s, s->normal, turn, s->pivot);
            s->memory->turn += (turn - s->memory->turn) / 4;
            return j;
        }
        set_side(s, j, -s->side[j]);
        s->ratios[first] = s->ratios[--found];
        s->candidates[first] = s->candidates[found];
    }
}

/* Sets how fast each price changes as the plane turns. The columns of the ridge must keep theirs;
 * where a sliver of a facet has cost the duals digits, they do so only after refinement, and
 * if even that fails, the result is false. */
static bool find_rates(const bl_dual_simplex *s, size_t place)
{
    for (int round = 0; round < 3; round++) {
        bl_combine(&s->columns->transposed, s->pivot, s->rates);
        for (size_t k = 0; k < s->duals.rows; k++) {
            s->entering[k] = k == place || is_open(s, k) ? 0 : s->rates[s->basic[k]];
        }
        if (bl_dot(s->duals.rows, s->entering, s->entering) < FEASIBLE * FEASIBLE) {
            return true;
        }
        bl_combine(&s->duals, s->entering, s->ratios);
        add(s, s->pivot, -1, s->ratios);
    }
    return false;
}

bool bl_dual_simplex_pivot(const bl_dual_simplex *s, const double *target)
{
    size_t size = s->duals.columns;
    double height = dot(s, s->normal, target);
    memset(s->point, 0, size * sizeof(double));
    add(s, s->point, bl_dual_simplex_offset(s) / height, target);
    add(s, s->point, -1, s->anchor);
    bl_project(&s->duals, s->point, s->weights);
    size_t place = choose_leaving(s, FEASIBLE);
    if (place == s->duals.rows) {
        return false;
    }
    /* Turning about the target leaves its height alone, so the offset measures the progress. */
    double over = excess(s, place), side = copysign(1, over);
    const double *dual = bl_row(&s->duals, place);
    bl_along(size, dual, -dot(s, dual, target) / height, s->normal, s->pivot);
    double length = sqrt(dot(s, s->pivot, s->pivot));
    bl_scale(size, side / length, s->pivot);
    size_t found = find_rates(s, place) ? find_crossings(s, fabs(over) / length) : 0;
    if (found == 0) {
        return false; /* Only spoilt duals lead here, as bl_dual_simplex_settle() will find. */
    }
    size_t j = turn_plane(s, found, fabs(over) / length);
    if (!is_open(s, place)) {
        set_side(s, s->basic[place], side);
    }
    memcpy(bl_row(&s->duals, place), s->pivot, size * sizeof(double));
    bl_project(&s->duals, column(s, j), s->entering);
    exchange(s, place, j);
    s->memory->age++;
    return true;
}

/* Takes from `point` what these weights on the basic columns explain. */
static void subtract_basic(const bl_dual_simplex *s, const double *weights)
{
    for (size_t k = 0; k < s->duals.rows; k++) {
        if (!is_open(s, k)) {
            add(s, s->point, -weights[k], column(s, s->basic[k]));
        }
    }
}

bool bl_dual_simplex_settle(const bl_dual_simplex *s)
{
    double tolerance = SETTLED * s->memory->lenience;
    size_t size = s->duals.columns;
    subtract_basic(s, s->weights);
    for (int round = 0; round < 2 && bl_length(size, s->point) > tolerance; round++) {
        bl_project(&s->duals, s->point, s->entering);
        bl_along(s->duals.rows, s->weights, 1, s->entering, s->weights);
        subtract_basic(s, s->entering);
        s->memory->age = LIFETIME * size + 1;
    }
    for (size_t k = 0; k < s->duals.rows; k++) {
        s->entering[k] = is_open(s, k) ? 0 : dot(s, s->normal, column(s, s->basic[k]));
    }
    bl_combine(&s->duals, s->entering, s->pivot);
    if (bl_length(size, s->pivot) < SPOILT) {
        add(s, s->normal, -1, s->pivot);
    }
    if (choose_leaving(s, tolerance) == s->duals.rows && bl_length(size, s->point) <= tolerance) {
        return true;
    }
    s->memory->age = LIFETIME * size + 1;
    return false;
}
