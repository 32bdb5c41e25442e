#include "walk/sparse/sparse_target.h"

#include <math.h>
#include <string.h>

/* Under a lower power, much of the mass lies nearer to the pole than an offset from the origin can
 * tell. At this one that share is 1e-8. */
#define LEAST_POWER (-0.5)

/* A column has room for one pole, so variables that are tied to each other must share theirs. */
static bool place_powers(const bl_standard_form *form, const double *given, double *powers,
                         double *poles)
{
    for (size_t j = 0; j < form->variables; j++) {
        size_t column = form->column[j];
        if (column == BL_NO_COLUMN || given[j] == 0) {
            continue;
        }
        double pole = -form->offset[j] / form->factor[j];
        if (powers[column] != 0 && poles[column] != pole) {
            return false;
        }
        powers[column] += given[j];
        poles[column] = pole;
        if (powers[column] < LEAST_POWER) {
            return false;
        }
    }
    return true;
}

bool bl_sparse_target_takes(const bl_density *density)
{
    return density == NULL || (density->whitening.rows == 0 && density->flat.count == 0 &&
                               !bl_callback_is_given(&density->callback));
}

/* Writes a measurement over the columns, as the row after the last of `a`. `places` remembers where
 * each column was last written. Returns how many columns it has. */
static size_t write_measurement(const bl_standard_form *form, const bl_rows *rows, size_t i,
                                size_t *places, const bl_sparse *a)
{
    size_t first = a->starts[a->rows];
    size_t end = first;
    for (size_t e = rows->starts[i]; e < rows->starts[i + 1]; e++) {
        size_t column = form->column[rows->columns[e]];
        if (column == BL_NO_COLUMN) {
            continue;
        }
        size_t *place = &places[column];
        if (*place < first || *place >= end || a->indices[*place] != column) {
            *place = end++;
            a->indices[*place] = column;
            a->values[*place] = 0;
        }
        a->values[*place] += rows->values[e] * form->factor[rows->columns[e]];
    }
    return end - first;
}

/* `x` is the origin in the user's variables. */
static void add_measurements(bl_sparse_target *target, const bl_rows *rows, const double *x,
                             size_t *places, double *curvatures)
{
    bl_standard_form *form = &target->form;
    bl_sparse *a = &form->a;
    for (size_t i = 0; i < rows->count; i++) {
        size_t first = a->starts[a->rows];
        size_t count = write_measurement(form, rows, i, places, a);
        double miss = bl_rows_dot(rows, i, x, NULL) - rows->lower[i];
        if (count == 1) {
            curvatures[a->indices[first]] += a->values[first] * a->values[first];
            target->gradient[a->indices[first]] += a->values[first] * miss;
        } else if (count > 1) {
            size_t column = a->columns++;
            a->indices[first + count] = column;
            a->values[first + count] = -1;
            a->starts[++a->rows] = first + count + 1;
            form->centre[column] = bl_sparse_dot(a, a->rows - 1, form->centre);
            form->lower[column] = -INFINITY;
            form->upper[column] = INFINITY;
            curvatures[column] = 1;
            target->gradient[column] = miss;
        }
    }
}

/* Called twice for each entry of the Hessian: to count it, and then to write it. */
static void put_entry(const bl_sparse *hessian, bool counting, size_t row, size_t column,
                      double value)
{
    if (row == BL_NO_COLUMN || column == BL_NO_COLUMN || value == 0) {
        return;
    }
    if (counting) {
        hessian->starts[row]++;
        return;
    }
    size_t place = --hessian->starts[row];
    hessian->indices[place] = column;
    hessian->values[place] = value;
}

static void put_entries(const bl_sparse_target *target, const bl_sparse *precision,
                        const double *curvatures, bool counting)
{
    const bl_standard_form *form = &target->form;
    for (size_t j = 0; j < bl_target_columns(target); j++) {
        put_entry(&target->hessian, counting, j, j, curvatures[j]);
    }
    for (size_t i = 0; i < precision->rows; i++) {
        for (size_t e = precision->starts[i]; e < precision->starts[i + 1]; e++) {
            size_t j = precision->indices[e];
            put_entry(&target->hessian, counting, form->column[i], form->column[j],
                      form->factor[i] * precision->values[e] * form->factor[j]);
        }
    }
}

static void make_hessian(bl_pool *pool, bl_sparse_target *target, const bl_sparse *precision,
                         const double *curvatures)
{
    size_t columns = bl_target_columns(target);
    size_t entries = precision->rows > 0 ? bl_sparse_entries(precision) : 0;
    for (size_t j = 0; j < columns; j++) {
        entries += curvatures[j] != 0;
    }
    target->hessian = bl_sparse_new(pool, columns, columns, entries);
    if (pool->failed) {
        return;
    }
    put_entries(target, precision, curvatures, true);
    for (size_t j = 0; j < columns; j++) {
        target->hessian.starts[j + 1] += target->hessian.starts[j];
    }
    put_entries(target, precision, curvatures, false);
}

static double *extended(bl_pool *pool, const double *values, size_t count, size_t more)
{
    double *copy = BL_NEW(pool, double, count + more);
    return copy != NULL && count > 0 ? memcpy(copy, values, count * sizeof *copy) : copy;
}

static bl_standard_form with_room(bl_pool *pool, const bl_standard_form *form,
                                  const bl_rows *measurements)
{
    const bl_sparse *a = &form->a;
    size_t more = measurements->count;
    size_t entries = bl_sparse_entries(a);
    size_t room = entries + (more > 0 ? bl_rows_entries(measurements) + more : 0);
    bl_standard_form copy = *form;
    copy.a = bl_sparse_new(pool, a->rows + more, a->columns, room);
    copy.b = extended(pool, form->b, a->rows, more);
    copy.lower = extended(pool, form->lower, a->columns, more);
    copy.upper = extended(pool, form->upper, a->columns, more);
    copy.centre = extended(pool, form->centre, a->columns, more);
    copy.lower_facet = BL_NEW(pool, size_t, a->columns + more);
    copy.upper_facet = BL_NEW(pool, size_t, a->columns + more);
    copy.spread = NULL;
    if (!pool->failed) {
        copy.a.rows = a->rows;
        memcpy(copy.a.starts, a->starts, (a->rows + 1) * sizeof *a->starts);
        memcpy(copy.a.indices, a->indices, entries * sizeof *a->indices);
        memcpy(copy.a.values, a->values, entries * sizeof *a->values);
        memcpy(copy.lower_facet, form->lower_facet, a->columns * sizeof(size_t));
        memcpy(copy.upper_facet, form->upper_facet, a->columns * sizeof(size_t));
    }
    return copy;
}

/* `x` has room for five points of the user's. */
static void add_smooth_gradient(const bl_sparse_target *target, const bl_density *density,
                                double *x)
{
    const bl_standard_form *form = &target->form;
    size_t n = form->variables;
    bl_density others = *density;
    others.measurements.count = 0;
    bl_standard_to_user(form, form->centre, 1, x);
    bl_density_quadratic(&others, x, x + n, x + 2 * n);
    for (size_t j = 0; j < n; j++) {
        if (form->column[j] != BL_NO_COLUMN) {
            target->gradient[form->column[j]] += form->factor[j] * x[n + j];
        }
    }
}

bl_sparse_target bl_sparse_target_new(bl_pool *pool, const bl_standard_form *form,
                                      const bl_density *density)
{
    const bl_density *factors = density != NULL ? density : &(bl_density){0};
    size_t most_columns = form->a.columns + factors->measurements.count;
    bl_sparse_target target = {.form = with_room(pool, form, &factors->measurements),
                               .gradient = BL_NEW(pool, double, most_columns)};
    size_t *places = BL_NEW(pool, size_t, most_columns);
    double *curvatures = BL_NEW(pool, double, most_columns);
    double *x = BL_NEW(pool, double, 5 * form->variables);
    if (factors->powers != NULL) {
        target.powers = BL_NEW(pool, double, most_columns);
        target.poles = BL_NEW(pool, double, most_columns);
    }
    if (pool->failed) {
        return target;
    }
    if (density != NULL) {
        add_smooth_gradient(&target, density, x);
        add_measurements(&target, &density->measurements, x, places, curvatures);
    }
    make_hessian(pool, &target, &factors->precision, curvatures);
    if (factors->powers != NULL) {
        target.has_unfit_powers = !place_powers(form, factors->powers, target.powers, target.poles);
    }
    bl_pool_release(pool, places);
    bl_pool_release(pool, curvatures);
    bl_pool_release(pool, x);
    return target;
}

/* The gradient follows the step that was made after rounding, since the Hessian may be huge. */
void bl_sparse_target_move(const bl_sparse_target *target, double multiple, const double *step)
{
    for (size_t j = 0; j < bl_target_columns(target); j++) {
        double before = target->form.centre[j];
        target->form.centre[j] += multiple * step[j];
        bl_sparse_add(&target->hessian, j, target->form.centre[j] - before, target->gradient);
    }
}
