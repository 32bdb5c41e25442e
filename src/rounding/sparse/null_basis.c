/* It starts with one direction for each column. A direction also holds, after its columns, what it
 * adds to each row that is not yet eliminated. To eliminate a row, one of the directions that
 * change it is chosen as the pivot, taken from the others so that they no longer do, and dropped.
 * The rows that fill least go first, as in Markowitz's rule. */
#include "rounding/sparse/null_basis.h"

#include <math.h>

/* A pivot's merit is its change to the row for a unit of its rate, over this power of its length.
 * Powers from 0.25 to 1 do about as well on metabolic models; 0 fills half as much again. */
#define LENGTH_POWER 0.75

/* A pivot replaces an earlier one only if it is this much better. Rounding then breaks no ties, and
 * rows that are alike choose alike. */
#define CLEARLY_BETTER 1.05

/* A row waits its turn again if it fills this much more than the next is expected to. */
#define CLEARLY_WORSE 1.2

/* Stands for a rate of 0, so that a direction that meets no bound is the best of pivots. */
#define LEAST_RATE 1e-100

/* A rate that is kept by updates is summed afresh when it has lost this much of its size. */
#define STALE_RATE 1e-6

#define WORK_PER_REPORT 1e6

typedef struct waiting_row {
    double fill;
    size_t row;
} waiting_row;

typedef struct elimination {
    bl_pool *pool;
    size_t columns;
    const double *weights;
    bl_sparse_vector *directions;
    double *rates, *peak_rates;
    bl_sparse_vector *visitors; /* For each row, the directions that have ever changed it. */
    waiting_row *heap;
    size_t waiting;
    double work;
} elimination;

static bool goes_before(waiting_row a, waiting_row b)
{
    return a.fill != b.fill ? a.fill < b.fill : a.row < b.row;
}

static void replace_first(elimination *e, waiting_row moved)
{
    size_t at = 0;
    for (size_t child = 1; child < e->waiting; at = child, child = 2 * at + 1) {
        child += child + 1 < e->waiting && goes_before(e->heap[child + 1], e->heap[child]);
        if (!goes_before(e->heap[child], moved)) {
            break;
        }
        e->heap[at] = e->heap[child];
    }
    e->heap[at] = moved;
}

static double next_fill(const elimination *e)
{
    return fmin(e->waiting > 1 ? e->heap[1].fill : INFINITY,
                e->waiting > 2 ? e->heap[2].fill : INFINITY);
}

static void sum_rate(elimination *e, size_t j)
{
    const bl_sparse_vector *direction = &e->directions[j];
    e->rates[j] = 0;
    for (size_t i = 0; i < direction->count; i++) {
        bl_term term = direction->terms[i];
        e->rates[j] += term.index < e->columns ? e->weights[term.index] * fabs(term.value) : 0;
    }
    e->peak_rates[j] = e->rates[j];
}

/* Returns how many directions change the row. */
static size_t choose_pivot(elimination *e, size_t row, size_t *pivot)
{
    const bl_sparse_vector *visitors = &e->visitors[row];
    size_t changing = 0;
    double best = -1;
    for (size_t i = 0; i < visitors->count; i++) {
        size_t j = visitors->terms[i].index;
        double change = fabs(bl_vector_at(&e->directions[j], e->columns + row));
        if (change > 0) {
            double merit = change / fmax(e->rates[j], LEAST_RATE) /
                           pow(e->directions[j].nonzeros, LENGTH_POWER);
            changing++;
            if (merit > CLEARLY_BETTER * best) {
                best = merit;
                *pivot = j;
            }
        }
    }
    e->work += visitors->count;
    return changing;
}

static void add_pivot(elimination *e, size_t j, double multiple, const bl_sparse_vector *pivot)
{
    bl_sparse_vector *direction = &e->directions[j];
    for (size_t i = 0; i < pivot->count; i++) {
        size_t index = pivot->terms[i].index;
        double amount = multiple * pivot->terms[i].value;
        double sum = bl_vector_add(e->pool, direction, index, amount);
        if (index < e->columns) {
            e->rates[j] += e->weights[index] * (fabs(sum) - fabs(sum - amount));
            e->peak_rates[j] = e->rates[j] > e->peak_rates[j] ? e->rates[j] : e->peak_rates[j];
        } else if (sum == amount) {
            bl_vector_add(e->pool, &e->visitors[index - e->columns], j, 1);
        }
    }
    if (e->rates[j] < STALE_RATE * e->peak_rates[j]) {
        sum_rate(e, j);
    }
    e->work += pivot->count;
}

static void eliminate(elimination *e, size_t row, size_t chosen)
{
    bl_sparse_vector pivot = e->directions[chosen];
    bl_sparse_vector *visitors = &e->visitors[row];
    size_t index = e->columns + row;
    double change = bl_vector_at(&pivot, index);
    e->directions[chosen] = (bl_sparse_vector){0};
    bl_vector_tidy(&pivot);
    for (size_t i = 0; i < visitors->count && !e->pool->failed; i++) {
        size_t j = visitors->terms[i].index;
        double own = bl_vector_at(&e->directions[j], index);
        if (own != 0) {
            add_pivot(e, j, -own / change, &pivot);
        }
    }
    bl_vector_free(e->pool, &pivot);
    bl_vector_free(e->pool, visitors);
}

static void start(elimination *e, const bl_sparse *a)
{
    for (size_t j = 0; j < a->columns; j++) {
        bl_vector_add(e->pool, &e->directions[j], j, 1);
        e->rates[j] = e->peak_rates[j] = e->weights[j];
    }
    for (size_t row = 0; row < a->rows; row++) {
        e->heap[e->waiting++].row = row;
        for (size_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
            bl_vector_add(e->pool, &e->directions[a->indices[i]], a->columns + row, a->values[i]);
            bl_vector_add(e->pool, &e->visitors[row], a->indices[i], 1);
        }
    }
}

static billiard_status eliminate_rows(elimination *e, double most_work, const bl_progress *progress,
                                      billiard_error *error)
{
    for (double reported = 0; e->waiting > 0 && !e->pool->failed;) {
        size_t row = e->heap[0].row;
        size_t pivot = 0;
        size_t changing = choose_pivot(e, row, &pivot);
        double fill = (double)(changing - 1) * e->directions[pivot].nonzeros;
        if (changing > 0 && fill > CLEARLY_WORSE * next_fill(e)) {
            replace_first(e, (waiting_row){fill, row});
            continue;
        }
        if (changing == 0 || e->work + fill > most_work) {
            break;
        }
        eliminate(e, row, pivot);
        e->waiting--;
        replace_first(e, e->heap[e->waiting]);
        if (e->work > reported + WORK_PER_REPORT) {
            reported = e->work;
            BL_TRY(bl_progress_tick(progress, error));
        }
    }
    return e->pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_find_null_basis(const bl_sparse *a, const double *weights, double most_work,
                                   const bl_progress *progress, bl_null_basis *basis,
                                   billiard_error *error)
{
    *basis = (bl_null_basis){.columns = a->columns};
    bl_pool *pool = &basis->pool;
    elimination e = {.pool = pool,
                     .columns = a->columns,
                     .weights = weights,
                     .directions = BL_NEW(pool, bl_sparse_vector, a->columns),
                     .rates = BL_NEW(pool, double, a->columns),
                     .peak_rates = BL_NEW(pool, double, a->columns),
                     .visitors = BL_NEW(pool, bl_sparse_vector, a->rows),
                     .heap = BL_NEW(pool, waiting_row, a->rows)};
    basis->own_column = BL_NEW(pool, size_t, a->columns);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    start(&e, a);
    BL_TRY(eliminate_rows(&e, most_work, progress, error));
    for (size_t j = 0; e.waiting == 0 && j < a->columns; j++) {
        if (e.directions[j].nonzeros > 0) {
            bl_vector_tidy(&e.directions[j]);
            basis->own_column[basis->count] = j;
            e.directions[basis->count++] = e.directions[j];
        }
    }
    basis->directions = e.waiting == 0 ? e.directions : NULL;
    return BILLIARD_OK;
}
