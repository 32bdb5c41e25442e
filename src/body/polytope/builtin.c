/* Polytopes that need only a few numbers. */
#include "body/polytope/polytope.h"
#include <billiard/polytope.h>
#include <math.h>

/* The highest order whose Birkhoff polytope is within the limit on the variables. */
#define MOST_ORDER 1000

static void measure_box(billiard_body *box)
{
    double narrowest = INFINITY;
    for (size_t j = 0; j < box->info.variables; j++) {
        double width = box->most[j] - box->least[j];
        narrowest = width > 0 ? fmin(narrowest, width) : narrowest;
    }
    double faces = 0;
    for (size_t j = 0; j < box->info.variables; j++) {
        double width = box->most[j] - box->least[j];
        if (width > 0) {
            box->log_volume += log(width);
            faces += 2 * narrowest / width;
        }
    }
    box->log_area = box->log_volume + log(faces) - log(narrowest);
    box->has_volume = box->has_area = true;
}

billiard_status billiard_body_box(billiard_body **body, size_t variables, const double *lower,
                                  const double *upper, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(lower, error);
    BL_GIVEN(upper, error);
    billiard_polytope box = {
        .size = sizeof box, .variables = variables, .lower = lower, .upper = upper};
    BL_TRY(billiard_body_constraints(body, &box, error));
    if ((*body)->defect.status == BILLIARD_OK && (*body)->info.dimension > 0) {
        measure_box(*body);
    }
    return BILLIARD_OK;
}

/* The rows x >= 0, then `sums` rows of `terms` variables each that add up to at most 1, or to
 * exactly 1. The first `terms` sums take neighbouring variables, and the rest every `terms`th. */
static billiard_status weights(billiard_body **body, size_t variables, size_t sums, size_t terms,
                               bool exactly, billiard_error *error)
{
    bl_pool work = {0};
    size_t rows = variables + sums;
    size_t entries = variables + sums * terms;
    size_t *starts = BL_NEW(&work, size_t, rows + 1);
    size_t *columns = BL_NEW(&work, size_t, entries);
    double *values = BL_NEW(&work, double, entries);
    double *lower = BL_NEW(&work, double, rows);
    double *upper = BL_NEW(&work, double, rows);
    for (size_t j = 0; j < variables && !work.failed; j++) {
        starts[j + 1] = j + 1;
        columns[j] = j;
        values[j] = 1;
        upper[j] = INFINITY;
    }
    for (size_t s = 0; s < sums && !work.failed; s++) {
        size_t i = variables + s;
        starts[i + 1] = starts[i] + terms;
        for (size_t t = 0; t < terms; t++) {
            columns[starts[i] + t] = s < terms ? s * terms + t : t * terms + s - terms;
            values[starts[i] + t] = 1;
        }
        lower[i] = exactly ? 1 : -INFINITY;
        upper[i] = 1;
    }
    billiard_polytope p = {.size = sizeof p,
                           .variables = variables,
                           .rows = rows,
                           .values = values,
                           .starts = starts,
                           .columns = columns,
                           .row_lower = lower,
                           .row_upper = upper};
    billiard_status status =
        work.failed ? BL_NO_MEMORY(error) : billiard_body_constraints(body, &p, error);
    bl_pool_free(&work);
    return status;
}

billiard_status billiard_body_simplex(billiard_body **body, size_t variables, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_TRY(bl_check_count("variables", variables, BILLIARD_MAX_VARIABLES, error));
    BL_TRY(weights(body, variables, 1, variables, false, error));
    billiard_body *simplex = *body;
    for (size_t k = 2; k <= variables; k++) {
        simplex->log_volume -= log((double)k);
    }
    double n = (double)variables;
    simplex->log_area = simplex->log_volume + log(n * (n + sqrt(n)));
    simplex->has_volume = simplex->has_area = true;
    return BILLIARD_OK;
}

billiard_status billiard_body_birkhoff(billiard_body **body, size_t order, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_TRY(bl_check_count("order", order, MOST_ORDER, error));
    return weights(body, order * order, 2 * order, order, true, error);
}
