/* Greedy reduction of a basis, after Seysen's for lattices.
 *
 * To cross the body, a chain must move its coordinate along a direction by that coordinate's
 * spread, in steps of one over the direction's rate, each of which costs the direction's length.
 * When every direction is visited as often as it should be, an independent draw costs about the
 * square of the sum, over the directions, of spread * rate * sqrt(length). Taking a multiple of a
 * partner from a direction changes the direction's rate and length, and the partner's spread. Only
 * multiples that cancel an entry are tried. */
#include "core/order.h"
#include "rounding/sparse/null_basis.h"

#include <math.h>
#include <string.h>

/* How many partners a direction tries in a pass. The search widens when a pass gains little. */
#define FIRST_BREADTH 24
#define MOST_BREADTH 216
#define WIDENING 3
#define LITTLE_GAIN 0.95
#define MOST_PASSES 40

/* For each column, this many times fewer directions are listed as possible partners. */
#define BREADTH_PER_LISTED 4

/* The share of a direction's cost that a change must save. */
#define LEAST_GAIN 0.02

/* The search may take this many operations for each unit of a draw's cost: about a third of the
 * time of a run to an effective sample size of 1,000. */
#define WORK_PER_COST 500

#define DIRECTIONS_PER_REPORT 1024

typedef struct size {
    double rate, length; /* Only columns with a weight count towards the length. */
} size;

typedef struct reduction {
    bl_null_basis *basis;
    const double *weights;
    const bl_matrix *coordinates;
    size *sizes;
    double *variances;

    size_t breadth, pass;
    size_t *starts;   /* Of each column's slots in `listed`. */
    bl_keyed *listed; /* Directions that move the column well for their cost. */
    double *dense;    /* The direction being reduced, by column. */
    double *votes;    /* For each direction as its partner. */
    size_t *voted;    /* The directions that have any. */
    bl_keyed *ratios; /* Of the direction to a partner, in each column that they share. */
    bl_keyed partners[MOST_BREADTH];
    double work;
} reduction;

static double step_cost(size s) { return s.rate * sqrt(s.length + BL_STEP_OVERHEAD); }

static double covariance(const reduction *r, size_t i, size_t j)
{
    return bl_dot(r->coordinates->columns, bl_row(r->coordinates, i), bl_row(r->coordinates, j)) /
           (double)r->coordinates->columns;
}

static size size_of(const reduction *r, size_t i)
{
    const bl_sparse_vector *direction = &r->basis->directions[i];
    size total = {0, 0};
    for (size_t t = 0; t < direction->count; t++) {
        double weight = r->weights[direction->terms[t].index];
        total.rate += weight * fabs(direction->terms[t].value);
        total.length += weight > 0;
    }
    return total;
}

static double cost_of_draw(const reduction *r)
{
    double sum = 0;
    for (size_t i = 0; i < r->basis->count; i++) {
        sum += sqrt(r->variances[i]) * step_cost(r->sizes[i]);
    }
    return sum * sum / (double)r->basis->count;
}

/* Keeps the best of those that share a slot. That is nearly the best `count` with no sorting, and
 * other ones in each pass. */
static void offer(const reduction *r, bl_keyed *slots, size_t count, size_t index, double merit)
{
    uint64_t mixed = (index + 1) * 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 29) * (0xbf58476d1ce4e5b9ULL * (2 * r->pass + 1));
    bl_keyed *slot = &slots[(mixed >> 32) * count >> 32];
    if (-merit < slot->key) {
        *slot = (bl_keyed){-merit, index};
    }
}

static bool list_directions(reduction *r)
{
    bl_null_basis *basis = r->basis;
    memset(r->starts, 0, (basis->columns + 1) * sizeof *r->starts);
    for (size_t i = 0; i < basis->count; i++) {
        for (size_t t = 0; t < basis->directions[i].count; t++) {
            r->starts[basis->directions[i].terms[t].index + 1] += 2;
        }
    }
    for (size_t c = 0, most = r->breadth / BREADTH_PER_LISTED; c < basis->columns; c++) {
        size_t slots = r->starts[c + 1] < most ? r->starts[c + 1] : most;
        r->starts[c + 1] = r->starts[c] + (r->weights[c] > 0 ? slots : 0);
    }
    bl_pool_release(&basis->pool, r->listed);
    r->listed = BL_NEW(&basis->pool, bl_keyed, r->starts[basis->columns]);
    for (size_t i = 0; r->listed != NULL && i < basis->count; i++) {
        double thrift = 1 / step_cost(r->sizes[i]);
        for (size_t t = 0; t < basis->directions[i].count; t++) {
            bl_term term = basis->directions[i].terms[t];
            const size_t *start = r->starts + term.index;
            if (start[1] > start[0]) {
                offer(r, r->listed + start[0], start[1] - start[0], i, fabs(term.value) * thrift);
            }
        }
    }
    return r->listed != NULL;
}

/* Each column of the direction votes for those listed under it. Returns how many it keeps. */
static size_t choose_partners(reduction *r, size_t i)
{
    const bl_sparse_vector *direction = &r->basis->directions[i];
    size_t voted = 0;
    for (size_t t = 0; t < direction->count; t++) {
        bl_term term = direction->terms[t];
        double vote =
            r->weights[term.index] * fabs(term.value) / r->sizes[i].rate + 1 / r->sizes[i].length;
        for (size_t s = r->starts[term.index]; s < r->starts[term.index + 1]; s++) {
            size_t j = r->listed[s].index;
            r->voted[voted] = j;
            voted += r->votes[j] == 0;
            r->votes[j] += r->listed[s].key < 0 ? vote : 0x1p-100;
        }
        r->work += (double)(r->starts[term.index + 1] - r->starts[term.index]);
    }
    memset(r->partners, 0, r->breadth * sizeof *r->partners);
    for (size_t v = 0; v < voted; v++) {
        size_t j = r->voted[v];
        if (j != i && r->sizes[j].length <= 2 * r->sizes[i].length + BL_STEP_OVERHEAD) {
            offer(r, r->partners, r->breadth, j, r->votes[j] * r->votes[j] / r->sizes[j].length);
        }
        r->votes[j] = 0;
    }
    size_t kept = 0;
    for (size_t s = 0; s < r->breadth; s++) {
        r->partners[kept] = r->partners[s];
        kept += r->partners[s].key < 0;
    }
    bl_sort_keyed(r->partners, kept);
    return kept;
}

/* The columns that a direction shares with a partner, with what they add to each one's rate. */
typedef struct overlap {
    size_t count;
    double own_rate, partner_rate, signed_rate;
} overlap;

static overlap find_overlap(reduction *r, const bl_sparse_vector *partner)
{
    overlap shared = {0};
    for (size_t t = 0; t < partner->count; t++) {
        r->ratios[shared.count].index = t;
        size_t column = partner->terms[t].index;
        shared.count += (r->dense[column] != 0) & (r->weights[column] > 0);
    }
    for (size_t s = 0; s < shared.count; s++) {
        bl_term term = partner->terms[r->ratios[s].index];
        double rate = r->weights[term.index] * fabs(term.value);
        r->ratios[s].key = r->dense[term.index] / term.value;
        shared.partner_rate += rate;
        shared.own_rate += rate * fabs(r->ratios[s].key);
        shared.signed_rate += rate * r->ratios[s].key;
    }
    r->work += partner->count + BL_STEP_OVERHEAD;
    return shared;
}

/* The multiple of partner j to take from direction i, or 0 if none gains enough. */
static double best_multiple(reduction *r, size_t i, size_t j)
{
    const bl_sparse_vector *partner = &r->basis->directions[j];
    overlap shared = find_overlap(r, partner);
    size own = r->sizes[i];
    size other = r->sizes[j];
    if (2 * shared.partner_rate < other.rate && 2 * (double)shared.count <= other.length) {
        return 0;
    }
    bl_sort_keyed(r->ratios, shared.count);
    r->work += BL_STEP_OVERHEAD * (double)shared.count;
    double joint = covariance(r, i, j);
    double spread = sqrt(r->variances[i]);
    double best_gain = LEAST_GAIN * spread * step_cost(own);
    double best = 0;
    double rate_below = 0;
    double signed_below = 0;
    for (size_t first = 0, end = 0; first < shared.count; first = end) {
        double multiple = r->ratios[first].key;
        do {
            bl_term term = partner->terms[r->ratios[end].index];
            double rate = r->weights[term.index] * fabs(term.value);
            rate_below += rate;
            signed_below += rate * r->ratios[end].key;
        } while (++end < shared.count &&
                 r->ratios[end].key - multiple <= BL_CANCELLED_SHARE * fabs(multiple));
        size next = {bl_larger(own.rate - shared.own_rate, 0) +
                         fabs(multiple) * bl_larger(other.rate - shared.partner_rate, 0) +
                         multiple * (2 * rate_below - shared.partner_rate) + shared.signed_rate -
                         2 * signed_below,
                     own.length + other.length - (double)(shared.count + end - first)};
        double variance = r->variances[j] + multiple * (2 * joint + multiple * r->variances[i]);
        double gain = spread * (step_cost(own) - step_cost(next)) -
                      step_cost(other) * (sqrt(bl_larger(variance, 0)) - sqrt(r->variances[j]));
        if (gain > best_gain) {
            best_gain = gain;
            best = multiple;
        }
    }
    return best;
}

static void take_partner(reduction *r, size_t i, size_t j, double multiple)
{
    bl_sparse_vector *direction = &r->basis->directions[i];
    const bl_sparse_vector *partner = &r->basis->directions[j];
    for (size_t t = 0; t < partner->count; t++) {
        bl_term term = partner->terms[t];
        r->dense[term.index] =
            bl_vector_add(&r->basis->pool, direction, term.index, -multiple * term.value);
    }
    bl_vector_tidy(direction);
    r->sizes[i] = size_of(r, i);
    double *moved = bl_row(r->coordinates, j);
    bl_along(r->coordinates->columns, moved, multiple, bl_row(r->coordinates, i), moved);
    r->variances[j] = covariance(r, j, j);
    r->work += BL_STEP_OVERHEAD * (double)direction->count;
}

static void reduce_direction(reduction *r, size_t i)
{
    const bl_sparse_vector *direction = &r->basis->directions[i];
    for (size_t t = 0; t < direction->count; t++) {
        r->dense[direction->terms[t].index] = direction->terms[t].value;
    }
    for (size_t p = 0, partners = choose_partners(r, i); p < partners; p++) {
        double multiple = best_multiple(r, i, r->partners[p].index);
        if (multiple != 0) {
            take_partner(r, i, r->partners[p].index, multiple);
        }
    }
    for (size_t t = 0; t < direction->count; t++) {
        r->dense[direction->terms[t].index] = 0;
    }
}

static billiard_status run_passes(reduction *r, const bl_progress *progress, billiard_error *error)
{
    double cost = cost_of_draw(r);
    for (; r->pass < MOST_PASSES && r->breadth <= MOST_BREADTH; r->pass++) {
        if (!list_directions(r)) {
            return BL_NO_MEMORY(error);
        }
        for (size_t i = 0; i < r->basis->count && r->work < WORK_PER_COST * cost; i++) {
            BL_TRY(i % DIRECTIONS_PER_REPORT == 0 ? bl_progress_tick(progress, error)
                                                  : BILLIARD_OK);
            reduce_direction(r, i);
        }
        double before = cost;
        cost = cost_of_draw(r);
        r->breadth *= cost < LITTLE_GAIN * before ? 1 : WIDENING;
    }
    return r->basis->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_reduce_basis(bl_null_basis *basis, const double *weights,
                                const bl_matrix *coordinates, const bl_progress *progress,
                                billiard_error *error)
{
    bl_pool *pool = &basis->pool;
    reduction r = {.basis = basis,
                   .weights = weights,
                   .coordinates = coordinates,
                   .sizes = BL_NEW(pool, size, basis->count),
                   .variances = BL_NEW(pool, double, basis->count),
                   .breadth = FIRST_BREADTH,
                   .starts = BL_NEW(pool, size_t, basis->columns + 1),
                   .dense = BL_NEW(pool, double, basis->columns),
                   .votes = BL_NEW(pool, double, basis->count),
                   .voted = BL_NEW(pool, size_t, basis->count + 1),
                   .ratios = BL_NEW(pool, bl_keyed, basis->columns + 1)};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < basis->count; i++) {
        r.sizes[i] = size_of(&r, i);
        r.variances[i] = covariance(&r, i, i);
    }
    return run_passes(&r, progress, error);
}
