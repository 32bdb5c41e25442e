/* Polytopes from the caller's arrays. */
#include "body/polytope/polytope.h"
#include "core/guard.h"
#include "core/order.h"
#include "presolve/sides.h"
#include <billiard/polytope.h>
#include <math.h>
#include <string.h>

static billiard_status check_sides(const char *name, const double *sides, size_t count,
                                   billiard_error *error)
{
    for (size_t i = 0; i < count && sides != NULL; i++) {
        BL_REQUIRE(!isnan(sides[i]), error, "%s[%zu] is NaN", name, i);
    }
    return BILLIARD_OK;
}

static billiard_status check_offsets(const billiard_polytope *p, billiard_error *error)
{
    BL_REQUIRE(p->starts[0] == 0, error, "starts[0] is not 0");
    for (size_t i = 0; i < p->rows; i++) {
        BL_REQUIRE(p->starts[i] <= p->starts[i + 1], error, "starts falls after starts[%zu]", i);
    }
    return BILLIARD_OK;
}

static billiard_status check_matrix(const billiard_polytope *p, size_t *entries,
                                    billiard_error *error)
{
    BL_REQUIRE(p->starts != NULL || p->columns == NULL, error,
               "starts is NULL, but columns is not");
    if (p->starts != NULL) {
        BL_TRY(check_offsets(p, error));
    }
    uint64_t count = p->starts != NULL ? p->starts[p->rows] : (uint64_t)p->rows * p->variables;
    if (count > BILLIARD_MAX_ENTRIES) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "the rows are past the limit of %d entries",
                       BILLIARD_MAX_ENTRIES);
    }
    *entries = 0;
    if (count > 0) {
        BL_TRY(bl_check_finite("values", p->values, (size_t)count, error));
        BL_REQUIRE(p->starts == NULL || p->columns != NULL, error, "columns is NULL");
    }
    for (size_t k = 0; k < count; k++) {
        BL_REQUIRE(p->columns == NULL || p->columns[k] < p->variables, error,
                   "columns[%zu] is %zu, but there are %zu variables", k, p->columns[k],
                   p->variables);
        *entries += p->values[k] != 0;
    }
    return BILLIARD_OK;
}

static billiard_status check(const billiard_polytope *p, size_t earlier_rows, size_t *entries,
                             billiard_error *error)
{
    BL_TRY(bl_check_count("variables", p->variables, BILLIARD_MAX_VARIABLES, error));
    if (p->rows > 0) {
        BL_TRY(bl_check_count("rows", p->rows, BILLIARD_MAX_ROWS, error));
        BL_TRY(bl_check_count("rows", p->rows + earlier_rows, BILLIARD_MAX_ROWS, error));
    }
    BL_TRY(check_matrix(p, entries, error));
    BL_TRY(check_sides("row_lower", p->row_lower, p->rows, error));
    BL_TRY(check_sides("row_upper", p->row_upper, p->rows, error));
    BL_TRY(check_sides("lower", p->lower, p->variables, error));
    BL_TRY(check_sides("upper", p->upper, p->variables, error));
    if (p->objective != NULL) {
        BL_TRY(bl_check_finite("objective.coefficients", p->objective->coefficients, p->variables,
                               error));
        BL_TRY(bl_check_finite("objective.constant", &p->objective->constant, 1, error));
    }
    for (size_t j = 0; j < p->variables && p->variable_names != NULL; j++) {
        BL_REQUIRE(p->variable_names[j] != NULL, error, "variable_names[%zu] is NULL", j);
    }
    return BILLIARD_OK;
}

static double side_at(const double *sides, size_t i, double absent)
{
    return sides != NULL && fabs(sides[i]) < BL_INFINITE_SIDE ? sides[i] : absent;
}

/* Puts the entries in order and adds up repeats; false if a sum overflows. */
static bool put_sparse(bl_rows *rows, const billiard_polytope *p, size_t i, bl_keyed *order)
{
    size_t count = p->starts[i + 1] - p->starts[i];
    for (size_t k = 0; k < count; k++) {
        order[k] = (bl_keyed){(double)p->columns[p->starts[i] + k], p->starts[i] + k};
    }
    bl_sort_keyed(order, count);
    double sum = 0;
    for (size_t k = 0; k < count && isfinite(sum); k++) {
        sum += p->values[order[k].index];
        if (isfinite(sum) && (k + 1 == count || order[k + 1].key != order[k].key)) {
            bl_rows_put(rows, p->columns[order[k].index], sum);
            sum = 0;
        }
    }
    return isfinite(sum);
}

static billiard_status put_rows(bl_pool *work, bl_rows *rows, const billiard_polytope *p,
                                billiard_error *error)
{
    bl_keyed *order = BL_NEW(work, bl_keyed, p->starts != NULL ? p->starts[p->rows] : 0);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < p->rows; i++) {
        for (size_t j = 0; j < p->variables && p->starts == NULL; j++) {
            bl_rows_put(rows, j, p->values[i * p->variables + j]);
        }
        BL_REQUIRE(p->starts == NULL || put_sparse(rows, p, i, order), error,
                   "the repeated entries of row %zu add up to infinity", i + 1);
        bl_rows_end(rows, side_at(p->row_lower, i, -INFINITY), side_at(p->row_upper, i, INFINITY),
                    0, 0);
    }
    return BILLIARD_OK;
}

/* Numbers the sides as the API says, and returns how many numbers are in use. */
static size_t number_sides(const bl_rows *rows)
{
    size_t n = rows->variables;
    size_t m = rows->count - n;
    size_t numbers = m;
    for (size_t i = 0; i < rows->count; i++) {
        bool range =
            isfinite(rows->lower[i]) && isfinite(rows->upper[i]) && !bl_is_equation(rows, i);
        rows->lower_facet[i] = i < m ? (range ? m + 2 * n + i : i) : m + 2 * (i - m);
        rows->upper_facet[i] = i < m ? i : m + 2 * (i - m) + 1;
        for (size_t side = 2 * i; side < 2 * i + 2; side++) {
            if (isfinite(*bl_side_bound(rows, side)) && bl_side_facet(rows, side) >= numbers) {
                numbers = bl_side_facet(rows, side) + 1;
            }
        }
    }
    return numbers;
}

static const char **join_names(bl_pool *work, const bl_polytope *base, size_t earlier,
                               const billiard_polytope *p)
{
    const char *const *first = base != NULL ? base->row_names : NULL;
    if (first == NULL && p->row_names == NULL) {
        return NULL;
    }
    const char **names = BL_NEW(work, const char *, earlier + p->rows + p->variables);
    if (names != NULL && first != NULL) {
        memcpy(names, first, earlier * sizeof *names);
    }
    if (names != NULL && p->row_names != NULL) {
        memcpy(names + earlier, p->row_names, p->rows * sizeof *names);
    }
    return names;
}

/* The rows of `base`, which may be NULL, then those of `p`, and then the bounds. */
static billiard_status describe(bl_pool *work, const bl_polytope *base, billiard_polytope p,
                                bl_polytope *out, billiard_error *error)
{
    bl_rows earlier = base != NULL ? base->rows : (bl_rows){.starts = &(size_t){0}};
    earlier.count -= earlier.variables;
    size_t entries = 0;
    BL_TRY(check(&p, earlier.count, &entries, error));
    *out = (bl_polytope){.row_names = join_names(work, base, earlier.count, &p), .standard = true};
    out->rows = bl_rows_new(work, p.variables, earlier.count + p.rows + p.variables,
                            bl_rows_entries(&earlier) + entries + p.variables);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_rows_append(&out->rows, &earlier, 0, 0);
    BL_TRY(put_rows(work, &out->rows, &p, error));
    for (size_t j = 0; j < p.variables; j++) {
        double lower = base != NULL && p.lower == NULL ? earlier.lower[earlier.count + j]
                                                       : side_at(p.lower, j, -INFINITY);
        double upper = base != NULL && p.upper == NULL ? earlier.upper[earlier.count + j]
                                                       : side_at(p.upper, j, INFINITY);
        bl_rows_put(&out->rows, j, 1);
        bl_rows_end(&out->rows, lower, upper, 0, 0);
    }
    out->facet_numbers = number_sides(&out->rows);
    return BILLIARD_OK;
}

billiard_status bl_read_rows(bl_pool *pool, const billiard_polytope *given, bl_rows *rows,
                             billiard_error *error)
{
    bl_polytope polytope;
    BL_TRY(describe(pool, NULL, *given, &polytope, error));
    *rows = polytope.rows;
    return BILLIARD_OK;
}

static billiard_status construct(billiard_body **body, const billiard_body *base,
                                 const billiard_polytope *p, billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    bl_pool work = {0};
    bl_polytope polytope;
    billiard_status status =
        describe(&work, base != NULL ? base->polytope : NULL, *p, &polytope, error);
    if (status == BILLIARD_OK) {
        polytope.prepared = base != NULL ? base->polytope->prepared : NULL;
        polytope.progress = (bl_progress){p->progress, p->progress_data, BILLIARD_PREPARING};
        bool inherits = base != NULL && p->variable_names == NULL;
        status = bl_body_from_rows(body, &polytope,
                                   inherits ? base->variable_names : p->variable_names, error);
    }
    if (status == BILLIARD_OK) {
        bl_remarks remarks = base != NULL ? base->remarks : (bl_remarks){0};
        remarks.objective = p->objective != NULL ? *p->objective : remarks.objective;
        status = bl_attach_remarks(body, &remarks, error);
    }
    bl_pool_free(&work);
    return status;
}

billiard_status billiard_body_constraints(billiard_body **body, const billiard_polytope *polytope,
                                          billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(polytope, error);
    billiard_polytope p;
    BL_TRY(bl_read_sized("polytope", polytope, &p, sizeof p, error));
    return construct(body, NULL, &p, error);
}

billiard_status billiard_body_polytope(billiard_body **body, size_t variables, size_t rows,
                                       const double *a, const double *b, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    if (rows > 0) {
        BL_GIVEN(a, error);
        BL_GIVEN(b, error);
    }
    billiard_polytope p = {.variables = variables, .rows = rows, .values = a, .row_upper = b};
    return construct(body, NULL, &p, error);
}

billiard_status billiard_body_derive(billiard_body **body, const billiard_body *base,
                                     const billiard_polytope *changes, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(base, error);
    BL_GIVEN(changes, error);
    billiard_polytope p;
    BL_TRY(bl_read_sized("changes", changes, &p, sizeof p, error));
    if (base->polytope == NULL || !base->polytope->standard) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the base is no polytope given by rows: intersect it with one instead");
    }
    BL_REQUIRE(p.variables == base->info.variables, error,
               "the changes have %zu variables, but the base has %zu", p.variables,
               base->info.variables);
    return construct(body, base, &p, error);
}
