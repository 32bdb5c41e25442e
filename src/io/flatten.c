/* Each variable is fitted to those before it by least squares, the best resolved first. A variable
 * is flat if what is left of it is no more than the rounding of the numbers in its fit. */
#include "io/flatten.h"

#include "kernel/matrix.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* The hull itself takes a width below this share of a variable's size for none. */
#define DOUBLE_NOISE 5e-15
/* A width within this many times its rounding is not resolved. */
#define BARELY_RESOLVED 8
/* A variable whose spread is this many times its rounding has digits enough to be called flat. */
#define MANY_STEPS 1e4
/* With fewer steps than this, the numbers are a person's own and not a printer's. */
#define FEW_STEPS 10
/* Points that would lie so close to a flat by less than this chance were probably put there. */
#define UNLIKELY 1e-6

enum {
    /* A printer drops zeros at the end, but a number this much shorter than the rest is exact. */
    SHORT_BY = 3,
    /* Beyond any double, and within an int16_t. */
    MOST_DIGITS = 1000
};

static long clamped(long value)
{
    return value < -MOST_DIGITS ? -MOST_DIGITS : value > MOST_DIGITS ? MOST_DIGITS : value;
}

bl_digits bl_digits_of(bl_span word)
{
    long significant = 0, decimals = 0, exponent = 0;
    bool point = false, scientific = false;
    for (size_t i = 0; i < word.length && !scientific; i++) {
        char c = word.start[i];
        if (isdigit((unsigned char)c)) {
            significant += significant > 0 || c != '0';
            decimals += point;
        }
        point |= c == '.';
        scientific = isalpha((unsigned char)c);
        exponent = scientific ? clamped(strtol(word.start + i + 1, NULL, 10)) : 0;
    }
    if (!point && !scientific) {
        return (bl_digits){0};
    }
    return (bl_digits){(int16_t)clamped(significant), (int16_t)clamped(exponent - decimals), true};
}

typedef struct {
    double size;         /* The largest absolute value. */
    double spread;       /* The root mean square about the mean. */
    double typical, top; /* The root mean square and the largest of the roundings. */
    bool taken;          /* Others are fitted to it. */
} variable;

typedef struct {
    const bl_printed_points *points;
    variable *variables;
    bl_matrix rest;  /* For each variable, what its fit leaves at each point. */
    bl_matrix slope; /* For each variable, its fit's coefficient of each that was taken. */
    size_t *taken, rank;
} fit;

/* How a variable that was not taken compares with the rounding of its fit. */
typedef struct {
    double width;  /* The root mean square of what is left. */
    double miss;   /* The largest of what is left. */
    double excess; /* What is left, as a multiple of what rounding could leave. */
    double steps;  /* Its spread, as a multiple of the coarsest rounding in its fit. */
} verdict;

/* A file is printed either to some significant digits or to some place, and the longest numbers
 * show how far. The rounding is half a unit of whichever digit is the coarser. */
static double rounding_of(bl_digits digits, bl_digits longest)
{
    int by_count = digits.last_place + digits.significant - longest.significant;
    int place =
        digits.significant > 0 && by_count > longest.last_place ? by_count : longest.last_place;
    return digits.decimal && digits.last_place < place + SHORT_BY ? pow(10, place) / 2 : 0;
}

/* False if every number is exact. */
static bool find_longest(const bl_printed_points *points, bl_digits *longest)
{
    *longest = (bl_digits){.last_place = MOST_DIGITS};
    for (size_t k = 0; k < points->count * points->variables; k++) {
        bl_digits digits = points->digits[k];
        if (digits.decimal && digits.significant > longest->significant) {
            longest->significant = digits.significant;
        }
        if (digits.decimal && digits.last_place < longest->last_place) {
            longest->last_place = digits.last_place;
        }
        longest->decimal |= digits.decimal;
    }
    return longest->decimal;
}

static double root_mean_square(size_t count, const double *values)
{
    return bl_length(count, values) / sqrt((double)count);
}

static void measure_variable(const fit *self, size_t j, bl_digits longest)
{
    size_t count = self->points->count, n = self->points->variables;
    variable *it = &self->variables[j];
    double *row = bl_row(&self->rest, j), mean = 0;
    for (size_t i = 0; i < count; i++) {
        row[i] = rounding_of(self->points->digits[i * n + j], longest);
        it->top = fmax(it->top, row[i]);
    }
    it->typical = root_mean_square(count, row);
    for (size_t i = 0; i < count; i++) {
        it->size = fmax(it->size, fabs(self->points->values[i * n + j]));
        row[i] = self->points->values[i * n + j] - self->points->values[j];
        mean += row[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        row[i] -= mean;
    }
    it->spread = root_mean_square(count, row);
    it->typical += DOUBLE_NOISE * it->size;
    it->top += DOUBLE_NOISE * it->size;
}

static verdict judge(const fit *self, size_t j)
{
    const variable *it = &self->variables[j];
    const double *rest = bl_row(&self->rest, j);
    verdict found = {.width = root_mean_square(self->points->count, rest)};
    if (!(found.width > DOUBLE_NOISE * it->size)) {
        return (verdict){0};
    }
    double typical = it->typical, top = it->top, coarsest = it->typical;
    for (size_t k = 0; k < self->rank; k++) {
        double slope = fabs(bl_row(&self->slope, j)[k]);
        const variable *other = &self->variables[self->taken[k]];
        typical += slope * other->typical;
        top += slope * other->top;
        coarsest = fmax(coarsest, slope * other->typical);
    }
    for (size_t i = 0; i < self->points->count; i++) {
        found.miss = fabs(rest[i]) > found.miss ? fabs(rest[i]) : found.miss;
    }
    /* The fit itself is moved by the rounding, so one point may miss it by more than its own. */
    found.excess = fmax(found.width / typical, found.miss / (2 * top));
    found.steps = it->spread / coarsest;
    return found;
}

/* Fits the others to the variable that is best resolved; false if none is. */
static bool take_next(fit *self)
{
    size_t n = self->points->variables, count = self->points->count, best = n;
    double most = BARELY_RESOLVED;
    for (size_t j = 0; j < n && self->rank < self->slope.columns; j++) {
        double excess = self->variables[j].taken ? 0 : judge(self, j).excess;
        best = excess > most ? j : best;
        most = fmax(most, excess);
    }
    if (best == n) {
        return false;
    }
    self->variables[best].taken = true;
    double *unit = bl_row(&self->rest, best), length = bl_normalise(count, unit);
    for (size_t j = 0; j < n; j++) {
        if (!self->variables[j].taken) {
            double *rest = bl_row(&self->rest, j), *slope = bl_row(&self->slope, j);
            double part = bl_dot(count, rest, unit);
            bl_along(count, rest, -part, unit, rest);
            bl_along(self->rank, slope, -part / length, bl_row(&self->slope, best), slope);
            slope[self->rank] = part / length;
        }
    }
    self->taken[self->rank++] = best;
    return true;
}

/* Either the points are flat to only a few digits, or they just fail to be flat to many. Every
 * point beyond those that the fit needs is evidence that this is no accident. */
static bool is_in_doubt(const fit *self, verdict found)
{
    double spare = (double)(self->points->count - self->rank - 1);
    if (found.excess > 1) {
        return found.steps >= MANY_STEPS && spare >= 3;
    }
    return found.steps >= FEW_STEPS && pow(found.steps, -spare) <= UNLIKELY;
}

static billiard_status settle(const fit *self, bl_pool *pool, bl_remarks *remarks,
                              billiard_error *error)
{
    const bl_printed_points *points = self->points;
    size_t flat = 0;
    double moved = 0;
    for (size_t j = 0; j < points->variables; j++) {
        verdict found = self->variables[j].taken ? (verdict){0} : judge(self, j);
        if (found.excess <= 1 && found.steps >= MANY_STEPS) {
            for (size_t i = 0; i < points->count; i++) {
                points->values[i * points->variables + j] -= bl_row(&self->rest, j)[i];
            }
            flat++;
            moved = fmax(moved, found.miss);
        } else if (!points->declared_exact && is_in_doubt(self, found)) {
            return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                           "x%zu follows from the other variables to within %.2g, which is about "
                           "the rounding of the printed digits, so the points may be flat or only "
                           "thin: print more digits or leave x%zu out, or write 'rational' for "
                           "'real' if the numbers are exact",
                           j + 1, found.miss, j + 1);
        }
    }
    if (flat > 0) {
        bl_add_note(pool, remarks,
                    "the points are flat to their printed digits: %zu of their coordinates %s "
                    "moved by at most %.2g",
                    flat, flat == 1 ? "was" : "were", moved);
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_flatten_points(bl_pool *pool, const bl_printed_points *points,
                                  bl_remarks *remarks, billiard_error *error)
{
    size_t n = points->variables, most = n < points->count - 1 ? n : points->count - 1;
    bl_digits longest;
    /* Past the limit the hull is refused, unless it is very flat, and the fit would take long. */
    if (!find_longest(points, &longest) || most > BILLIARD_MAX_DIMENSION + 1) {
        return BILLIARD_OK;
    }
    bl_pool work = {0};
    fit self = {.points = points,
                .variables = BL_NEW(&work, variable, n),
                .rest = bl_matrix_zeros(&work, n, points->count),
                .slope = bl_matrix_zeros(&work, n, most),
                .taken = BL_NEW(&work, size_t, most)};
    for (size_t j = 0; j < n && !work.failed; j++) {
        measure_variable(&self, j, longest);
    }
    while (!work.failed && take_next(&self)) {
    }
    billiard_status status =
        work.failed ? BL_NO_MEMORY(error) : settle(&self, pool, remarks, error);
    bl_pool_free(&work);
    return status;
}
