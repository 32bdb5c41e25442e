#include "body/directions.h"
#include "kernel/kernels.h"
#include "linalg/dense.h"
#include "linalg/saddle.h"
#include "presolve/prepare.h"
#include <math.h>
#include <string.h>

/* In multiplications: the most that a dense basis, and the rows' normals from it, may take. */
#define DENSE_WORK 1e8

typedef struct bl_sparse_directions {
    const bl_prepared *prepared;
    bl_sparse equations; /* Those of the standard form that have no slack. */
    bl_saddle saddle;    /* Weighted so that lengths are those of the user's variables. */
} bl_sparse_directions;

static billiard_status find_basis(bl_pool *pool, const bl_prepared *prepared, bl_matrix *basis,
                                  billiard_error *error)
{
    const bl_echelon *echelon = &prepared->reduced.echelon;
    size_t n = echelon->variables;
    size_t d = n - echelon->rank;
    *basis = bl_matrix_zeros(pool, d, n);
    bl_matrix lower = bl_matrix_zeros(pool, d, d);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0, k = 0; j < n; j++) {
        if (echelon->pivot_of[j] == BL_FREE) {
            bl_row(basis, k)[j] = 1;
            bl_echelon_solve(echelon, 0, bl_row(basis, k++));
        }
    }
    BL_TRY(bl_lq(d, n, basis->values, basis->stride, lower.values, lower.stride, error));
    bl_pool_release(pool, lower.values);
    /* Reflections leave rounding errors where a fixed variable should have zeros. */
    for (size_t j = 0; j < n; j++) {
        for (size_t k = 0; k < d && prepared->spread[j] == 0; k++) {
            bl_row(basis, k)[j] = 0;
        }
    }
    return BILLIARD_OK;
}

static billiard_status factorise(bl_pool *pool, const bl_progress *progress,
                                 bl_sparse_directions *sparse, billiard_error *error)
{
    const bl_standard_form *form = &sparse->prepared->reduced.form;
    sparse->equations = form->a;
    sparse->equations.rows = form->equations;
    sparse->equations.columns = form->first_slack;
    double *weights = BL_NEW(pool, double, form->first_slack);
    if (weights == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < form->variables; j++) {
        if (form->column[j] != BL_NO_COLUMN) {
            weights[form->column[j]] += form->factor[j] * form->factor[j];
        }
    }
    BL_TRY(bl_saddle_analyse(pool, &sparse->equations, NULL, &sparse->saddle, error));
    BL_TRY(bl_saddle_factorise(pool, &sparse->saddle, weights, progress, error));
    bl_pool_release(pool, weights);
    return BILLIARD_OK;
}

billiard_status bl_directions_new(bl_pool *pool, const bl_prepared *prepared,
                                  const bl_progress *progress, bl_directions *directions,
                                  billiard_error *error)
{
    const bl_standard_form *form = &prepared->reduced.form;
    size_t n = form->variables;
    size_t d = bl_standard_dimension(form);
    *directions = (bl_directions){0};
    if (d == n) {
        directions->basis = bl_matrix_scalar(pool, n, 1);
        return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    if ((double)n * (double)d * (double)(d + form->a.columns) <= DENSE_WORK) {
        return find_basis(pool, prepared, &directions->basis, error);
    }
    bl_sparse_directions *sparse = BL_NEW(pool, bl_sparse_directions, 1);
    if (sparse == NULL) {
        return BL_NO_MEMORY(error);
    }
    sparse->prepared = prepared;
    directions->sparse = sparse;
    return factorise(pool, progress, sparse, error);
}

/* Whether v meets every equation to within rounding, as a direction that was drawn here does. */
static bool meets_exactly(const bl_rows *equations, const double *v)
{
    double most = 1e-13 * bl_kernel_variant(0)->largest(equations->variables, v);
    for (size_t i = 0; i < equations->count; i++) {
        if (fabs(bl_rows_dot(equations, i, v, NULL)) > most) {
            return false;
        }
    }
    return true;
}

bool bl_directions_hold(const bl_directions *directions, const double *v, double sine)
{
    if (directions->equations != NULL && meets_exactly(directions->equations, v)) {
        return true;
    }
    if (directions->sparse == NULL) {
        const bl_matrix *basis = &directions->basis;
        double within = 0;
        for (size_t i = 0; i < basis->rows && !basis->diagonal; i++) {
            double along = bl_dot(basis->columns, bl_row(basis, i), v);
            within += along * along;
        }
        return basis->diagonal || within >= (1 - sine * sine) * bl_dot(basis->columns, v, v);
    }
    const bl_prepared *prepared = directions->sparse->prepared;
    const bl_rows *rows = prepared->reduced.rows;
    double most = sine * bl_length(rows->variables, v);
    for (size_t i = 0; i < rows->count; i++) {
        if ((prepared->tight[2 * i] || prepared->tight[2 * i + 1]) &&
            fabs(bl_rows_dot(rows, i, v, NULL)) >
                most * bl_length(rows->starts[i + 1] - rows->starts[i],
                                 rows->values + rows->starts[i])) {
            return false;
        }
    }
    return true;
}

size_t bl_directions_scratch(const bl_directions *directions)
{
    const bl_sparse_directions *sparse = directions->sparse;
    return (sparse->equations.columns + bl_saddle_scratch(&sparse->saddle)) * sizeof(double);
}

billiard_status bl_directions_project(const bl_directions *directions, double *v, void *scratch,
                                      billiard_error *error)
{
    const bl_sparse_directions *sparse = directions->sparse;
    const bl_standard_form *form = &sparse->prepared->reduced.form;
    bl_pool own = {0};
    double *pull =
        scratch != NULL ? scratch : bl_pool_take(&own, bl_directions_scratch(directions), 1);
    if (pull == NULL) {
        return BL_NO_MEMORY(error);
    }
    memset(pull, 0, form->first_slack * sizeof *pull);
    for (size_t j = 0; j < form->variables; j++) {
        if (form->column[j] != BL_NO_COLUMN) {
            pull[form->column[j]] += form->factor[j] * v[j];
        }
    }
    bl_saddle_solve(&sparse->saddle, pull, NULL, pull, pull + form->first_slack);
    bl_standard_to_user(form, pull, 0, v);
    bl_pool_free(&own);
    return BILLIARD_OK;
}
