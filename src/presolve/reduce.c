#include "presolve/reduce.h"
#include "core/order.h"
#include <math.h>

static bool is_bound(const bl_rows *rows, size_t i)
{
    return rows->starts[i + 1] == rows->starts[i] + 1;
}

/* Gives a column to each variable that no short pivot solves for, and ties the others to those. */
static void map_variables(bl_reduced *reduced)
{
    const bl_echelon *echelon = &reduced->echelon;
    bl_standard_form *form = &reduced->form;
    for (size_t j = 0; j < form->variables; j++) {
        bool solved = bl_echelon_is_short(echelon, j);
        form->column[j] = solved ? BL_NO_COLUMN : form->first_slack++;
        form->factor[j] = !solved;
    }
    for (size_t k = 0; k < echelon->rank; k++) {
        const bl_terms *pivot = &echelon->pivots[k];
        size_t j = pivot->columns[0];
        bool solved = bl_echelon_is_short(echelon, j);
        form->equations += !solved;
        for (size_t e = 1; solved && e < pivot->count; e++) {
            double value = -pivot->values[e] / pivot->values[0];
            if (pivot->columns[e] == form->variables) {
                form->offset[j] = value;
            } else {
                form->factor[j] = value;
                form->column[j] = form->column[pivot->columns[e]];
            }
        }
    }
}

/* Marks the leaders of the groups that need a slack, since no bound is among them. */
static size_t choose_slacks(const bl_rows *rows, const bl_member *members, bool *slacks)
{
    for (size_t i = 0; i < rows->count; i++) {
        slacks[i] = members[i].leader == i &&
                    (members[i].owner[0] != BL_NO_SIDE || members[i].owner[1] != BL_NO_SIDE);
    }
    for (size_t i = 0; i < rows->count; i++) {
        if (members[i].leader != BL_NO_ROW && is_bound(rows, i)) {
            slacks[members[i].leader] = false;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        count += slacks[i];
    }
    return count;
}

static bool allocate(bl_pool *pool, bl_reduced *reduced, size_t slacks)
{
    bl_standard_form *form = &reduced->form;
    size_t columns = form->first_slack + slacks;
    /* Zeros that are never touched take no memory, so the entries need not be counted. */
    form->a = bl_sparse_new(pool, form->equations + slacks, columns,
                            bl_rows_entries(reduced->rows) + slacks);
    form->b = BL_NEW(pool, double, form->a.rows);
    double **vectors[] = {&form->lower, &form->upper, &form->centre, &form->spread};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = BL_NEW(pool, double, columns);
    }
    form->lower_facet = BL_NEW(pool, size_t, columns);
    form->upper_facet = BL_NEW(pool, size_t, columns);
    reduced->sources = BL_NEW(pool, size_t, columns);
    reduced->scales = BL_NEW(pool, double, slacks);
    reduced->leaders = BL_NEW(pool, size_t, columns);
    reduced->sides = BL_NEW(pool, size_t, 2 * columns);
    reduced->noise = BL_NEW(pool, double, 2 * columns);
    for (size_t end = 0; end < 2 * columns && !pool->failed; end++) {
        *bl_column_bound(form, end) = bl_side_sign(end) * INFINITY;
        (end % 2 == 1 ? form->upper_facet : form->lower_facet)[end / 2] = BILLIARD_NO_FACET;
        reduced->sides[end] = BL_NO_SIDE;
        reduced->leaders[end / 2] = BL_NO_ROW;
    }
    return !pool->failed;
}

/* Writes `user's row i - level` as row r, and returns the power of two that scales it. */
static double put_row(bl_reduced *reduced, size_t r, size_t i, double level, bl_form *row)
{
    bl_standard_form *form = &reduced->form;
    bl_form_clear(row);
    bl_load_row(reduced->rows, i, level, row);
    bl_echelon_shorten(&reduced->echelon, row);
    double scale = ldexp(1, -ilogb(bl_larger(bl_form_largest(row), 0x1p-1000)));
    size_t next = form->a.starts[r];
    for (size_t k = 0; k < row->count; k++) {
        if (bl_form_coefficient(row, k) != 0) {
            form->a.indices[next] = form->column[row->places[k]];
            form->a.values[next++] = scale * bl_form_coefficient(row, k);
        }
    }
    form->a.starts[r + 1] = next;
    form->b[r] = 0 - scale * row->value[row->variables];
    return scale;
}

/* Gives a column the ends of the group of row i, which is `shift + rate * column`. An end that
 * the row owns is exact, and so replaces one that came from another row. */
static void put_ends(bl_reduced *reduced, const bl_member *members, size_t i, size_t column,
                     double shift, double rate)
{
    const bl_member *member = &members[i];
    const bl_member *leader = &members[member->leader];
    bl_standard_form *form = &reduced->form;
    reduced->leaders[column] = member->leader;
    for (size_t k = 0; k < 2; k++) {
        size_t side = leader->owner[k];
        size_t end = 2 * column + (k ^ ((member->ratio < 0) != (rate < 0)));
        if (side == BL_NO_SIDE || (reduced->sides[end] != BL_NO_SIDE && side / 2 != i)) {
            continue;
        }
        double bound = side / 2 == i ? *bl_side_bound(reduced->rows, side)
                                     : member->level + leader->gap[k] / member->ratio;
        double noise = bl_larger(leader->noise[k] / fabs(member->ratio), fabs(member->level));
        *bl_column_bound(form, end) = (bound - shift) / rate + 0.0;
        (end % 2 == 1 ? form->upper_facet : form->lower_facet)[column] =
            bl_side_facet(reduced->rows, side);
        reduced->sides[end] = side;
        reduced->noise[end] = noise / fabs(rate);
    }
}

/* The short pivots and the equations that gave the other pivots are independent together. */
static void put_equations(bl_reduced *reduced, const bool *tight, bl_form *row)
{
    const bl_rows *rows = reduced->rows;
    const bl_echelon *echelon = &reduced->echelon;
    for (size_t k = 0, r = 0; k < echelon->rank; k++) {
        size_t i = echelon->sources[k];
        if (!bl_echelon_is_short(echelon, echelon->pivots[k].columns[0])) {
            put_row(reduced, r++, i, tight[2 * i] ? rows->lower[i] : rows->upper[i], row);
        }
    }
}

static void put_columns(bl_reduced *reduced, const bl_member *members, const bool *slacks,
                        bl_form *row)
{
    const bl_rows *rows = reduced->rows;
    bl_standard_form *form = &reduced->form;
    for (size_t j = 0; j < form->variables; j++) {
        if (!bl_echelon_is_short(&reduced->echelon, j)) {
            reduced->sources[form->column[j]] = j;
        }
    }
    for (size_t i = 0, k = 0; i < rows->count; i++) {
        if (slacks[i]) {
            size_t r = form->equations + k;
            size_t column = form->first_slack + k;
            double scale = reduced->scales[k++] = put_row(reduced, r, i, 0, row);
            form->a.indices[form->a.starts[r + 1]] = column;
            form->a.values[form->a.starts[r + 1]++] = -1;
            reduced->sources[column] = i;
            put_ends(reduced, members, i, column, 0, 1 / scale);
        } else if (members[i].leader != BL_NO_ROW && is_bound(rows, i)) {
            size_t j = rows->columns[rows->starts[i]];
            double value = rows->values[rows->starts[i]];
            put_ends(reduced, members, i, form->column[j], value * form->offset[j],
                     value * form->factor[j]);
        }
    }
}

billiard_status bl_reduce(bl_pool *pool, const bl_rows *rows, const bl_echelon *echelon,
                          const bool *tight, const bl_member *members, bl_reduced *reduced,
                          billiard_error *error)
{
    size_t n = rows->variables;
    *reduced = (bl_reduced){.rows = rows, .echelon = *echelon, .form.variables = n};
    reduced->form.column = BL_NEW(pool, size_t, n);
    reduced->form.offset = BL_NEW(pool, double, n);
    reduced->form.factor = BL_NEW(pool, double, n);
    bl_pool work = {0};
    bool *slacks = BL_NEW(&work, bool, rows->count);
    bl_form row = bl_form_new(&work, n);
    bool allocated = !pool->failed && !work.failed;
    if (allocated) {
        map_variables(reduced);
        allocated = allocate(pool, reduced, choose_slacks(rows, members, slacks));
    }
    if (allocated) {
        put_equations(reduced, tight, &row);
        put_columns(reduced, members, slacks, &row);
    }
    bl_pool_free(&work);
    return allocated ? BILLIARD_OK : BL_NO_MEMORY(error);
}

void bl_reduce_column(const bl_reduced *reduced, size_t column, bl_form *form)
{
    const bl_rows *rows = reduced->rows;
    size_t source = reduced->sources[column];
    bl_form_clear(form);
    if (column < reduced->form.first_slack) {
        bl_form_set(form, source, 1, 1);
    } else {
        double scale = reduced->scales[column - reduced->form.first_slack];
        for (size_t k = rows->starts[source]; k < rows->starts[source + 1]; k++) {
            double value = scale * rows->values[k];
            bl_form_set(form, rows->columns[k], value, fabs(value));
        }
    }
    bl_echelon_reduce(&reduced->echelon, form);
}

void bl_gather_free(const bl_form *form, const size_t *places, double *values, double *noise)
{
    for (size_t k = 0; k < form->count; k++) {
        size_t j = form->places[k];
        if (bl_form_coefficient(form, k) != 0) {
            values[places[j]] = form->value[j];
            if (noise != NULL) {
                noise[places[j]] = form->noise[j];
            }
        }
    }
}

size_t *bl_free_places(bl_pool *pool, const bl_echelon *echelon)
{
    size_t *places = BL_NEW(pool, size_t, echelon->variables);
    for (size_t j = 0, next = 0; j < echelon->variables && places != NULL; j++) {
        places[j] = echelon->pivot_of[j] == BL_FREE ? next++ : BL_FREE;
    }
    return places;
}

void bl_columns_at(const bl_reduced *reduced, const double *x, double *columns)
{
    size_t first_slack = reduced->form.first_slack;
    for (size_t c = 0; c < reduced->form.a.columns; c++) {
        size_t source = reduced->sources[c];
        columns[c] = c < first_slack ? x[source]
                                     : reduced->scales[c - first_slack] *
                                           bl_rows_dot(reduced->rows, source, x, NULL);
    }
}
