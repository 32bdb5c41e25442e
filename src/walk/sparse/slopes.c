/* With K the saddle-point matrix of the equations in the user's metric, the squared slope of a
 * linear function g is g' K^-1 g. As K = L D L', that takes only the solve with L, which touches
 * just the ancestors of g's entries in the elimination tree. */
#include "walk/sparse/slopes.h"

#include "linalg/saddle.h"

#include <math.h>
#include <string.h>

/* A squared slope that is below this share of its terms is found again, by a whole solve. */
#define LEAST_SHARE 1e-4

#define COLUMNS_PER_REPORT 64

typedef struct solver {
    const bl_standard_form *form;
    bl_sparse equations;
    bl_saddle saddle;
    size_t *pivots; /* Of each node. */
    size_t *path;
    bool *is_on_path;
    double *x, *scratch; /* `x` is zero between two functions. */
} solver;

typedef struct function {
    size_t count;
    const size_t *columns; /* Those of slacks are to be left out. */
    const double *values;
} function;

/* Scatters the function, and lists its ancestors from the returned place on, each after its
 * descendants. */
static size_t scatter(const solver *s, function g)
{
    size_t top = s->saddle.nodes;
    for (size_t e = 0; e < g.count; e++) {
        if (g.columns[e] >= s->equations.columns) {
            continue;
        }
        size_t length = 0;
        size_t k = s->pivots[g.columns[e]];
        s->x[k] = g.values[e];
        for (; k < s->saddle.nodes && !s->is_on_path[k]; k = s->saddle.parents[k]) {
            s->is_on_path[k] = true;
            s->path[length++] = k;
        }
        while (length > 0) {
            s->path[--top] = s->path[--length];
        }
    }
    return top;
}

static double by_whole_solve(const solver *s, function g)
{
    size_t columns = s->equations.columns;
    for (size_t e = 0; e < g.count; e++) {
        if (g.columns[e] < columns) {
            s->x[g.columns[e]] = g.values[e];
        }
    }
    bl_saddle_solve(&s->saddle, s->x, NULL, s->x, s->scratch);
    double square = 0;
    for (size_t j = 0; j < columns; j++) {
        square += s->saddle.weights[j] * s->x[j] * s->x[j];
    }
    memset(s->x, 0, columns * sizeof *s->x);
    return square;
}

static double slope_of(const solver *s, function g)
{
    const bl_saddle *saddle = &s->saddle;
    double square = 0;
    double size = 0;
    for (size_t top = scatter(s, g); top < saddle->nodes; top++) {
        size_t k = s->path[top];
        double value = s->x[k];
        s->x[k] = 0;
        s->is_on_path[k] = false;
        for (size_t e = saddle->starts[k]; e < saddle->starts[k + 1]; e++) {
            s->x[saddle->indices[e]] -= value * saddle->values[e];
        }
        square += value * value * saddle->inverse_pivots[k];
        size += value * value * fabs(saddle->inverse_pivots[k]);
    }
    return sqrt(square > LEAST_SHARE * size ? square : by_whole_solve(s, g));
}

static billiard_status factorise(bl_pool *pool, solver *s, const bl_progress *progress,
                                 billiard_error *error)
{
    const bl_standard_form *form = s->form;
    BL_TRY(bl_saddle_analyse(pool, &s->equations, NULL, &s->saddle, error));
    size_t nodes = s->saddle.nodes;
    double *metric = BL_NEW(pool, double, form->first_slack);
    s->pivots = BL_NEW(pool, size_t, nodes);
    s->path = BL_NEW(pool, size_t, nodes);
    s->is_on_path = BL_NEW(pool, bool, nodes);
    s->x = BL_NEW(pool, double, nodes);
    s->scratch = BL_NEW(pool, double, bl_saddle_scratch(&s->saddle));
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t k = 0; k < nodes; k++) {
        s->pivots[s->saddle.order[k]] = k;
    }
    for (size_t j = 0; j < form->variables; j++) {
        if (form->column[j] != BL_NO_COLUMN) {
            metric[form->column[j]] += form->factor[j] * form->factor[j];
        }
    }
    return bl_saddle_factorise(pool, &s->saddle, metric, progress, error);
}

static function column_as_function(const bl_standard_form *form, const size_t *j)
{
    static const double one = 1;
    if (*j < form->first_slack) {
        return (function){1, j, &one};
    }
    const size_t *start = &form->a.starts[form->equations + *j - form->first_slack];
    return (function){start[1] - start[0], form->a.indices + *start, form->a.values + *start};
}

billiard_status bl_find_slopes(const bl_standard_form *form, const bl_progress *progress,
                               double *slopes, billiard_error *error)
{
    bl_pool pool = {0};
    solver s = {.form = form, .equations = form->a};
    s.equations.rows = form->equations;
    s.equations.columns = form->first_slack;
    billiard_status status = factorise(&pool, &s, progress, error);
    for (size_t j = 0; j < form->a.columns && status == BILLIARD_OK; j++) {
        if (isfinite(form->lower[j]) || isfinite(form->upper[j])) {
            slopes[j] = slope_of(&s, column_as_function(form, &j));
        }
        status = j % COLUMNS_PER_REPORT == 0 ? bl_progress_tick(progress, error) : BILLIARD_OK;
    }
    bl_pool_free(&pool);
    return status;
}
