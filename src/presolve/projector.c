#include "presolve/projector.h"
#include "core/numbers.h"
#include "core/order.h"
#include "linalg/dense.h"
#include <string.h>

/* In multiplications of one dense fit. */
#define CHEAP_WORK 1e6      /* Not worth an analysis of the sparse way. */
#define AFFORDABLE_WORK 5e9 /* About a second. */
#define DENSE_SPEED 20      /* How many it does in the time of one sparse multiplication. */

/* Of the columns' correlations: a least eigenvalue or pivot above this is no rounding error. */
#define PLAIN_EIGENVALUE 1e-7

#define ON_FLAT 1e-13   /* Of the size of its terms: by how much a point may miss a row. */
#define SPREAD_PROBES 6 /* Give a spread to within a factor of three, but for one in 250. */

static double dense_work(const bl_standard_form *form)
{
    double d = (double)bl_standard_dimension(form);
    return (double)form->a.columns * d * d;
}

static bool dense_fits(const bl_standard_form *form)
{
    size_t d = bl_standard_dimension(form);
    return d <= BILLIARD_MAX_DIMENSION && (d == 0 || form->a.columns <= BILLIARD_MAX_ENTRIES / d);
}

bool bl_dense_is_affordable(const bl_standard_form *form)
{
    return dense_fits(form) && dense_work(form) <= AFFORDABLE_WORK;
}

static bool has_end(const bl_standard_form *form, size_t column)
{
    return isfinite(form->lower[column]) || isfinite(form->upper[column]);
}

static billiard_status start_dense(bl_projector *p, billiard_error *error)
{
    const bl_reduced *reduced = p->reduced;
    size_t d = bl_standard_dimension(&reduced->form);
    size_t n = reduced->form.variables;
    p->normals = bl_matrix_zeros(p->pool, p->columns, d);
    p->noise = bl_matrix_zeros(p->pool, p->columns, d);
    p->free_columns = BL_NEW(p->pool, size_t, d);
    p->work = BL_NEW(p->pool, double, d + p->columns);
    size_t *places = bl_free_places(p->pool, &reduced->echelon);
    bl_form form = bl_form_new(p->pool, n);
    if (p->pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < p->columns; c++) {
        BL_TRY(bl_form_tick(&form, p->progress, error));
        bl_reduce_column(reduced, c, &form);
        bl_gather_free(&form, places, bl_row(&p->normals, c), bl_row(&p->noise, c));
        p->origin[c] = form.value[n];
        p->lengths[c] = bl_length(d, bl_row(&p->normals, c));
    }
    for (size_t j = 0; j < n; j++) {
        if (places[j] != BL_FREE) {
            p->free_columns[places[j]] = reduced->form.column[j];
        }
    }
    p->metric = bl_metric_new(p->pool, &p->normals, NULL, p->progress);
    return p->pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status start_sparse(bl_projector *p, billiard_error *error)
{
    const bl_standard_form *form = &p->reduced->form;
    p->work = BL_NEW(p->pool, double, bl_saddle_scratch(&p->saddle) + p->columns);
    p->misses = BL_NEW(p->pool, double, form->a.rows);
    for (size_t c = 0; c < p->columns; c++) {
        p->lengths[c] = 1;
        /* The middle of a box is its centre, but rows can make it a far and useless start. */
        double middle = form->lower[c] / 2 + form->upper[c] / 2;
        p->origin[c] = form->a.rows == 0 && isfinite(middle) ? middle : 0;
    }
    return p->pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status choose_way(bl_projector *p, bool prefer_dense, billiard_error *error)
{
    const bl_standard_form *form = &p->reduced->form;
    double work = dense_work(form);
    double entries = (double)bl_sparse_entries(&form->a);
    /* Rows of k entries on average take the sparse way at least k / 2 multiplications for each. */
    double least_sparse = entries + entries * entries / (double)(2 * form->a.rows + 2 * p->columns);
    p->dense = dense_fits(form) &&
               ((prefer_dense && work <= AFFORDABLE_WORK) ||
                (form->a.rows > 0 && work <= CHEAP_WORK) || work <= DENSE_SPEED * least_sparse);
    if (p->dense) {
        return BILLIARD_OK;
    }
    bool *weightless = BL_NEW(p->pool, bool, p->columns);
    if (weightless == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < p->columns; c++) {
        weightless[c] = !has_end(form, c);
    }
    BL_TRY(bl_saddle_analyse(p->pool, &form->a, weightless, &p->saddle, error));
    p->dense = dense_fits(form) &&
               (work <= DENSE_SPEED * p->saddle.work || p->saddle.entries > BILLIARD_MAX_ENTRIES);
    return BILLIARD_OK;
}

billiard_status bl_projector_new(bl_pool *pool, const bl_reduced *reduced, bool prefer_dense,
                                 const bl_progress *progress, bl_projector *projector,
                                 billiard_error *error)
{
    size_t columns = reduced->form.a.columns;
    *projector =
        (bl_projector){.pool = pool, .reduced = reduced, .progress = progress, .columns = columns};
    projector->origin = BL_NEW(pool, double, columns);
    projector->lengths = BL_NEW(pool, double, columns);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(choose_way(projector, prefer_dense, error));
    return projector->dense ? start_dense(projector, error) : start_sparse(projector, error);
}

billiard_status bl_projector_rules_out_lines(bl_projector *projector, bool *plain,
                                             billiard_error *error)
{
    bl_projector *p = projector;
    double *weights = p->work;
    *plain = true;
    for (size_t c = 0; c < p->columns; c++) {
        bool bounded = has_end(&p->reduced->form, c);
        weights[c] = bounded && p->lengths[c] > 0 ? 1 / (p->lengths[c] * p->lengths[c]) : 0;
        *plain &= bounded;
    }
    if (*plain) {
        return BILLIARD_OK;
    }
    if (!p->dense) {
        BL_TRY(bl_saddle_factorise(p->pool, &p->saddle, weights, p->progress, error));
        *plain = p->saddle.least_pivot > PLAIN_EIGENVALUE;
        return BILLIARD_OK;
    }
    const bl_matrix *gram = &p->metric.gram;
    BL_TRY(bl_metric_map(&p->metric, error));
    BL_TRY(bl_metric_weigh(&p->metric, weights, error));
    for (size_t j = 0; j < gram->rows; j++) {
        bl_row(gram, j)[j] *= 1 - PLAIN_EIGENVALUE;
    }
    *plain = bl_cholesky(gram->rows, gram->values, gram->stride);
    return BILLIARD_OK;
}

billiard_status bl_projector_fit(bl_projector *projector, const double *weights,
                                 billiard_error *error)
{
    BL_TRY(bl_progress_tick(projector->progress, error));
    return projector->dense ? bl_metric_fit(&projector->metric, weights, error)
                            : bl_saddle_factorise(projector->pool, &projector->saddle, weights,
                                                  projector->progress, error);
}

/* A miss that is only the rounding of large terms is not chased, as small columns would pay. */
static void find_misses(const bl_projector *p, const double *point)
{
    const bl_standard_form *form = &p->reduced->form;
    for (size_t i = 0; i < form->a.rows; i++) {
        double miss = form->b[i];
        double size = fabs(miss);
        for (size_t k = form->a.starts[i]; k < form->a.starts[i + 1]; k++) {
            double term = form->a.values[k] * point[form->a.indices[k]];
            miss -= term;
            size += fabs(term);
        }
        p->misses[i] = fabs(miss) > BL_ROUNDING * size ? miss : 0;
    }
}

/* A column that happens to be near 0 still has the size of its room, up to that of the point. */
static bool is_on_flat(const bl_projector *p, const double *point, double *noise)
{
    const bl_standard_form *form = &p->reduced->form;
    double largest = p->columns > 0 ? fabs(point[bl_largest_entry(p->columns, point)]) : 0;
    for (size_t c = 0; c < p->columns; c++) {
        double room = bl_smaller(form->upper[c] - point[c], point[c] - form->lower[c]);
        p->work[c] = fabs(point[c]) + bl_smaller(room, largest);
        noise[c] = fabs(point[c]);
    }
    find_misses(p, point);
    bool on_flat = true;
    for (size_t i = 0; i < form->a.rows; i++) {
        double size = 0;
        double terms = 0;
        for (size_t k = form->a.starts[i]; k < form->a.starts[i + 1]; k++) {
            size += fabs(form->a.values[k]) * p->work[form->a.indices[k]];
            terms += fabs(form->a.values[k] * point[form->a.indices[k]]);
        }
        double count = (double)(form->a.starts[i + 1] - form->a.starts[i]);
        on_flat &= fabs(p->misses[i]) <= (ON_FLAT + DBL_EPSILON * count) * size;
        if (i >= form->equations) {
            noise[form->first_slack + i - form->equations] = terms;
        }
    }
    return on_flat;
}

void bl_projector_step(const bl_projector *projector, const double *pull, const double *point,
                       double *step)
{
    const bl_projector *p = projector;
    if (p->dense) {
        bl_combine(&p->normals, pull, p->work);
        bl_metric_solve(&p->metric, p->work);
        bl_project(&p->normals, p->work, step);
        return;
    }
    if (point != NULL) {
        find_misses(p, point);
    }
    bl_saddle_solve(&p->saddle, pull, point != NULL ? p->misses : NULL, step, p->work);
}

billiard_status bl_projector_spread(bl_projector *projector, double *spread, billiard_error *error)
{
    bl_projector *p = projector;
    if (p->dense) {
        BL_TRY(bl_metric_map(&p->metric, error));
        for (size_t c = 0; c < p->columns; c++) {
            spread[c] = bl_length(p->normals.columns, bl_row(&p->metric.image, c));
        }
        return BILLIARD_OK;
    }
    /* The projection of white noise has the ellipsoid as its covariance. */
    double *draw = p->work + bl_saddle_scratch(&p->saddle);
    memset(spread, 0, p->columns * sizeof *spread);
    for (size_t probe = 0; probe < SPREAD_PROBES; probe++) {
        for (size_t c = 0; c < p->columns; c++) {
            draw[c] =
                copysign(sqrt(p->saddle.weights[c]), bl_test_entry(SPREAD_PROBES * c + probe));
        }
        bl_saddle_solve(&p->saddle, draw, NULL, draw, p->work);
        for (size_t c = 0; c < p->columns; c++) {
            spread[c] += draw[c] * draw[c] / SPREAD_PROBES;
        }
    }
    for (size_t c = 0; c < p->columns; c++) {
        double most = p->saddle.weights[c] > 0 ? 1 / p->saddle.weights[c] : INFINITY;
        spread[c] = sqrt(bl_larger(bl_smaller(spread[c], most), DBL_MIN));
    }
    return BILLIARD_OK;
}

bool bl_projector_settle(const bl_projector *projector, double *point, double *noise)
{
    const bl_projector *p = projector;
    if (p->dense) {
        for (size_t k = 0; k < p->normals.columns; k++) {
            p->work[k] = point[p->free_columns[k]];
        }
        bl_project(&p->normals, p->work, point);
        bl_along(p->columns, point, 1, p->origin, point);
        for (size_t k = 0; k < p->normals.columns; k++) {
            p->work[k] = fabs(p->work[k]);
        }
        bl_project(&p->noise, p->work, noise);
        return true;
    }
    if (p->saddle.weights != NULL) {
        memset(noise, 0, p->columns * sizeof *noise);
        bl_projector_step(p, noise, point, noise);
        bl_along(p->columns, point, 1, noise, point);
    }
    return is_on_flat(p, point, noise);
}
