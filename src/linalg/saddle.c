/* The factor is found a row at a time. It is our own because interior-point weights make pivots
 * cancel, and SuiteSparse's factorisations then stop or lose all digits, or call the BLAS. */
#include "linalg/saddle.h"
#include "core/order.h"
#include "kernel/matrix.h"
#include "linalg/double_double.h"
#include <billiard/body.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* Shares of the size of a pivot's terms. Below the first, doubles leave too few of its digits for
 * refinement to work, and the factor is found with twice as many. Below the second it is lost. */
#define WEAK_PIVOT 1e-11
#define LOST_PIVOT 1e-28

/* A row may have nothing but late columns, so it gets this share of what they would have added. */
#define LATE_SHARE 1e-9

#define MOST_REFINEMENTS 4
#define GAIN 16 /* The factor by which a refinement must help, to be worth another. */
#define SOLVED (4 * DBL_EPSILON) /* Of the size of a row's terms. */
#define LONG_RUN 12              /* Neighbouring entries, from which a vector loop pays. */
#define TICK_WORK 2e7            /* Multiplications between reports. */

typedef struct factorising {
    bl_saddle *saddle;
    double *diagonal; /* By node. */
    double *row;
    uint32_t *pattern, *visited, *lengths;
    double work;
    /* In double-double: the low parts of `row` and of the factor's values, and the pivots. */
    double *row_low, *values_low;
    bl_double_double *pivots;
} factorising;

/* A late column gives as much as the rows about it let it, when the other late ones stand still. */
static void set_diagonal(const bl_saddle *saddle, double *diagonal, double *stiffness)
{
    const bl_sparse *a = saddle->a;
    memcpy(diagonal, saddle->weights, a->columns * sizeof *diagonal);
    memcpy(stiffness, saddle->weights, a->columns * sizeof *stiffness);
    for (size_t i = 0; i < a->rows; i++) {
        double give = 0;
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            size_t j = a->indices[k];
            give += saddle->late[j] ? 0 : a->values[k] * a->values[k] / saddle->weights[j];
        }
        for (size_t k = a->starts[i]; k < a->starts[i + 1] && give > 0; k++) {
            stiffness[a->indices[k]] += a->values[k] * a->values[k] / give;
        }
    }
    double softest = INFINITY;
    for (size_t j = 0; j < a->columns; j++) {
        softest = stiffness[j] > 0 ? bl_smaller(softest, stiffness[j]) : softest;
    }
    for (size_t i = 0; i < a->rows; i++) {
        double give = 0;
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            size_t j = a->indices[k];
            if (saddle->late[j]) {
                double resistance = stiffness[j] > 0 ? stiffness[j] : bl_smaller(softest, 1);
                give += a->values[k] * a->values[k] / resistance;
            }
        }
        diagonal[a->columns + i] = -LATE_SHARE * give;
    }
    memset(stiffness, 0, a->columns * sizeof *stiffness);
}

/* Scatters row k of the matrix, and lists the pattern of row k of L from the returned place on,
 * each node before its ancestors. */
static size_t scatter(const factorising *f, uint32_t k)
{
    const bl_sparse *earlier = &f->saddle->earlier;
    size_t top = f->saddle->nodes;
    f->visited[k] = k;
    for (size_t e = earlier->starts[k]; e < earlier->starts[k + 1]; e++) {
        size_t length = 0;
        f->row[earlier->indices[e]] = earlier->values[e];
        for (size_t i = earlier->indices[e]; f->visited[i] != k; i = f->saddle->parents[i]) {
            f->pattern[length++] = (uint32_t)i;
            f->visited[i] = k;
        }
        while (length > 0) {
            f->pattern[--top] = f->pattern[--length];
        }
    }
    return top;
}

static inline bool is_run(const uint32_t *indices, size_t count)
{
    return count >= LONG_RUN && indices[count - 1] - indices[0] == count - 1;
}

static inline void subtract_column(const bl_saddle *saddle, size_t k, size_t count, double multiple,
                                   double *x)
{
    const uint32_t *indices = saddle->indices + saddle->starts[k];
    const double *values = saddle->values + saddle->starts[k];
    if (is_run(indices, count)) {
        bl_along(count, x + indices[0], -multiple, values, x + indices[0]);
        return;
    }
    for (size_t e = 0; e < count; e++) {
        x[indices[e]] -= multiple * values[e];
    }
}

/* Each writes row k of L, and gives its pivot and adds up the size of that pivot's terms. */
static bl_double_double eliminate(factorising *f, uint32_t k, double *size)
{
    const bl_saddle *saddle = f->saddle;
    double pivot = f->diagonal[saddle->order[k]];
    for (size_t top = scatter(f, k); top < saddle->nodes; top++) {
        size_t i = f->pattern[top];
        double value = f->row[i];
        f->row[i] = 0;
        subtract_column(saddle, i, f->lengths[i], value, f->row);
        f->work += f->lengths[i] + 4;
        size_t entry = saddle->starts[i] + f->lengths[i]++;
        saddle->indices[entry] = k;
        saddle->values[entry] = value * saddle->inverse_pivots[i];
        pivot -= value * saddle->values[entry];
        *size += fabs(value * saddle->values[entry]);
    }
    return (bl_double_double){pivot, 0};
}

static bl_double_double eliminate_precisely(factorising *f, uint32_t k, double *size)
{
    const bl_saddle *saddle = f->saddle;
    bl_double_double pivot = {f->diagonal[saddle->order[k]], 0};
    for (size_t top = scatter(f, k); top < saddle->nodes; top++) {
        size_t i = f->pattern[top];
        bl_double_double value = bl_renormalised((bl_double_double){f->row[i], f->row_low[i]});
        f->row[i] = f->row_low[i] = 0;
        size_t entry = saddle->starts[i] + f->lengths[i]++;
        for (size_t e = saddle->starts[i]; e < entry; e++) {
            size_t j = saddle->indices[e];
            bl_double_double rest =
                bl_less_product((bl_double_double){f->row[j], f->row_low[j]}, value,
                                (bl_double_double){saddle->values[e], f->values_low[e]});
            f->row[j] = rest.high;
            f->row_low[j] = rest.low;
        }
        f->work += 4 * (f->lengths[i] + 4);
        bl_double_double factor = bl_quotient(value, f->pivots[i]);
        saddle->indices[entry] = k;
        saddle->values[entry] = factor.high;
        f->values_low[entry] = factor.low;
        pivot = bl_less_product(pivot, value, factor);
        *size += fabs(value.high * factor.high);
    }
    return bl_renormalised(pivot);
}

/* False if it needs more digits. */
static bool add_row(factorising *f, uint32_t k)
{
    bl_saddle *saddle = f->saddle;
    size_t node = saddle->order[k];
    double size = fabs(f->diagonal[node]);
    bl_double_double pivot = (f->pivots != NULL ? eliminate_precisely : eliminate)(f, k, &size);
    double sign = node < saddle->a->columns ? 1 : -1;
    double share = size > 0 ? sign * pivot.high / size : 0;
    if (sign > 0 && saddle->weights[node] == 0) {
        saddle->least_pivot = bl_smaller(saddle->least_pivot, share);
    }
    /* What is left of a lost pivot's row is noise, and a large pivot keeps it from spreading. */
    if (!(share > LOST_PIVOT)) {
        pivot = (bl_double_double){sign * (size > 0 ? size : 1), 0};
    }
    saddle->inverse_pivots[k] = 1 / pivot.high;
    if (f->pivots != NULL) {
        f->pivots[k] = pivot;
    }
    return saddle->precise || share > WEAK_PIVOT;
}

/* Stops early, with `precise` set, if doubles do not suffice. */
static billiard_status factorise(bl_saddle *saddle, const bl_progress *progress,
                                 billiard_error *error)
{
    bl_pool work = {0};
    factorising f = {.saddle = saddle};
    f.diagonal = BL_NEW(&work, double, saddle->nodes);
    f.row = BL_NEW(&work, double, saddle->nodes);
    f.pattern = BL_NEW(&work, uint32_t, saddle->nodes);
    f.visited = BL_NEW(&work, uint32_t, saddle->nodes);
    f.lengths = BL_NEW(&work, uint32_t, saddle->nodes);
    if (saddle->precise) {
        f.row_low = BL_NEW(&work, double, saddle->nodes);
        f.values_low = BL_NEW(&work, double, saddle->entries);
        f.pivots = BL_NEW(&work, bl_double_double, saddle->nodes);
    }
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    if (status == BILLIARD_OK) {
        set_diagonal(saddle, f.diagonal, f.row);
    }
    saddle->least_pivot = 1;
    for (uint32_t k = 0; k < saddle->nodes && status == BILLIARD_OK; k++) {
        if (!add_row(&f, k)) {
            saddle->precise = true;
            break;
        }
        if (f.work > TICK_WORK) {
            f.work = 0;
            status = bl_progress_tick(progress, error);
        }
    }
    bl_pool_free(&work);
    return status;
}

billiard_status bl_saddle_factorise(bl_pool *pool, bl_saddle *saddle, const double *weights,
                                    const bl_progress *progress, billiard_error *error)
{
    if (saddle->entries > BILLIARD_MAX_ENTRIES) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "the sparse factor of the rows would be past the limit of %d entries",
                       BILLIARD_MAX_ENTRIES);
    }
    if (saddle->weights == NULL) {
        saddle->indices = BL_NEW(pool, uint32_t, saddle->entries);
        saddle->values = BL_NEW(pool, double, saddle->entries);
        saddle->inverse_pivots = BL_NEW(pool, double, saddle->nodes);
        saddle->weights = BL_NEW(pool, double, saddle->a->columns);
    }
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    memcpy(saddle->weights, weights, saddle->a->columns * sizeof *weights);
    bool precise = saddle->precise;
    BL_TRY(factorise(saddle, progress, error));
    return saddle->precise == precise ? BILLIARD_OK : factorise(saddle, progress, error);
}

/* Adds the solution for the right side `residual` to `solution`; both go by node. */
static void correct(const bl_saddle *saddle, const double *residual, double *solution, double *x)
{
    for (size_t k = 0; k < saddle->nodes; k++) {
        x[k] = residual[saddle->order[k]];
    }
    for (size_t k = 0; k < saddle->nodes; k++) {
        if (x[k] != 0) {
            subtract_column(saddle, k, saddle->starts[k + 1] - saddle->starts[k], x[k], x);
        }
    }
    for (size_t k = saddle->nodes; k-- > 0;) {
        const uint32_t *indices = saddle->indices + saddle->starts[k];
        const double *values = saddle->values + saddle->starts[k];
        size_t count = saddle->starts[k + 1] - saddle->starts[k];
        double sum = x[k] * saddle->inverse_pivots[k];
        if (is_run(indices, count)) {
            sum -= bl_dot(count, values, x + indices[0]);
        } else {
            for (size_t e = 0; e < count; e++) {
                sum -= values[e] * x[indices[e]];
            }
        }
        x[k] = sum;
        solution[saddle->order[k]] += sum;
    }
}

/* The early columns' own equations hold to rounding, and correcting that would only add noise. */
static double find_residual(const bl_saddle *saddle, const double *pull, const double *b,
                            const double *solution, double *residual, double *total)
{
    const bl_sparse *a = saddle->a;
    for (size_t j = 0; j < a->columns; j++) {
        residual[j] = saddle->late[j] ? pull[j] - saddle->weights[j] * solution[j] : 0;
    }
    double worst = 0;
    *total = 0;
    for (size_t i = 0; i < a->rows; i++) {
        double miss = b != NULL ? b[i] : 0;
        double size = fabs(miss);
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            size_t j = a->indices[k];
            miss -= a->values[k] * solution[j];
            size += fabs(a->values[k] * solution[j]);
            if (saddle->late[j]) {
                residual[j] -= a->values[k] * solution[a->columns + i];
            }
        }
        residual[a->columns + i] = miss;
        *total += fabs(miss);
        worst = fabs(miss) <= worst * size ? worst : fabs(miss) / size;
    }
    return worst;
}

double bl_saddle_solve(const bl_saddle *saddle, const double *pull, const double *b, double *x,
                       double *scratch)
{
    size_t columns = saddle->a->columns;
    double *solution = scratch;
    double *residual = scratch + saddle->nodes;
    for (size_t k = 0; k < saddle->nodes; k++) {
        solution[k] = 0;
        residual[k] = k < columns ? pull[k] : b != NULL ? b[k - columns] : 0;
    }
    double worst = INFINITY;
    double total = INFINITY;
    for (int pass = 0; pass <= MOST_REFINEMENTS; pass++) {
        double worst_before = worst;
        double total_before = total;
        correct(saddle, residual, solution, scratch + 2 * saddle->nodes);
        worst = find_residual(saddle, pull, b, solution, residual, &total);
        if (worst < SOLVED || !(worst < worst_before / GAIN || total < total_before / GAIN)) {
            break;
        }
    }
    memcpy(x, solution, columns * sizeof *x);
    return worst;
}

double bl_saddle_project(const bl_saddle *saddle, const double *b, double *x, double *scratch)
{
    for (size_t j = 0; j < saddle->a->columns; j++) {
        x[j] *= saddle->weights[j];
    }
    return bl_saddle_solve(saddle, x, b, x, scratch);
}
