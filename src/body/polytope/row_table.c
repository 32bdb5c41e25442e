#include "body/polytope/row_table.h"
#include "core/hash.h"
#include "core/order.h"
#include "kernel/kernels.h"
#include "presolve/sides.h"
#include <float.h>
#include <math.h>

#define DENSE_SHARE 0.1 /* Of non-zeros, above which vector loops beat skipping zeros. */
#define CHUNK 128       /* Sparse rows whose values are held on the stack at once. */
#define NEVER 1e60      /* A time at which the oracles must say whether the ray ever leaves. */

/* The same for a row and its negative. */
static double unsigned_key(const bl_rows *rows, size_t i)
{
    double sum = 0;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        sum += rows->values[k] * (double)(bl_hash_word(1, rows->columns[k]) >> 11);
    }
    return fabs(sum);
}

/* Whether rows i and j have only upper sides, or only lower ones, and one is minus the other. */
static bool are_opposite(const bl_rows *rows, size_t i, size_t j)
{
    size_t count = rows->starts[i + 1] - rows->starts[i];
    bool opposite = count == rows->starts[j + 1] - rows->starts[j] &&
                    ((isinf(rows->lower[i]) && isinf(rows->lower[j])) ||
                     (isinf(rows->upper[i]) && isinf(rows->upper[j])));
    for (size_t k = 0; opposite && k < count; k++) {
        opposite = rows->columns[rows->starts[i] + k] == rows->columns[rows->starts[j] + k] &&
                   rows->values[rows->starts[i] + k] == -rows->values[rows->starts[j] + k];
    }
    return opposite;
}

/* Each row's opposite, or the row itself. */
static size_t *find_partners(bl_pool *work, const bl_rows *rows)
{
    bl_keyed *order = BL_NEW(work, bl_keyed, rows->count);
    size_t *partners = BL_NEW(work, size_t, rows->count);
    if (work->failed) {
        return NULL;
    }
    for (size_t i = 0; i < rows->count; i++) {
        order[i] = (bl_keyed){unsigned_key(rows, i), i};
        partners[i] = i;
    }
    bl_sort_keyed(order, rows->count);
    for (size_t k = 0; k + 1 < rows->count; k++) {
        size_t i = order[k].index;
        size_t j = order[k + 1].index;
        if (partners[i] == i && are_opposite(rows, i, j)) {
            partners[i] = j;
            partners[j] = i;
        }
    }
    return partners;
}

/* Appends row i, with the side of its opposite j in place of the one that it lacks. */
static void append_pair(bl_rows *to, const bl_rows *rows, size_t i, size_t j)
{
    bool own_lower = i == j || isfinite(rows->lower[i]);
    bool own_upper = i == j || isfinite(rows->upper[i]);
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        bl_rows_put(to, rows->columns[k], rows->values[k]);
    }
    bl_rows_end(to, own_lower ? rows->lower[i] : -rows->upper[j],
                own_upper ? rows->upper[i] : -rows->lower[j],
                own_lower ? rows->lower_facet[i] : rows->upper_facet[j],
                own_upper ? rows->upper_facet[i] : rows->lower_facet[j]);
}

/* Rays may start outside by what single precision does to coordinates of the body's own size. */
static void set_limits(const bl_row_table *table, size_t i, double margin, const double *centre)
{
    const bl_rows *rows = &table->rows;
    double value = centre != NULL ? bl_rows_dot(rows, i, centre, NULL) : 0;
    double depth = bl_smaller(rows->upper[i] - value, value - rows->lower[i]);
    table->limits.lower[i] = bl_larger(rows->lower[i], -BL_ABSENT_SIDE);
    table->limits.upper[i] = bl_smaller(rows->upper[i], BL_ABSENT_SIDE);
    table->limits.margin[i] = margin;
    table->limits.forgiven[i] = margin + (centre != NULL ? FLT_EPSILON * depth : 0);
}

static void transpose_if_dense(bl_pool *pool, bl_row_table *table)
{
    const bl_rows *rows = &table->rows;
    if ((double)bl_rows_entries(rows) <=
        DENSE_SHARE * (double)rows->count * (double)rows->variables) {
        return;
    }
    table->columns = bl_matrix_zeros(pool, rows->variables, rows->count);
    for (size_t i = 0; i < rows->count && !pool->failed; i++) {
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            bl_row(&table->columns, rows->columns[k])[i] = rows->values[k];
        }
    }
}

bl_row_table bl_row_table_new(bl_pool *pool, const bl_rows *rows, const double *allowance,
                              const double *centre)
{
    size_t padded = bl_padded(rows->count);
    double *room = BL_NEW(pool, double, 4 * padded);
    bl_row_table table = {
        .kernels = bl_kernel_variant(0)->rays,
        .rows = bl_rows_new(pool, rows->variables, rows->count, bl_rows_entries(rows))};
    bl_pool work = {0};
    const size_t *partners = find_partners(&work, rows);
    pool->failed |= work.failed;
    if (!pool->failed && partners != NULL) {
        table.limits = (bl_row_limits){room, room + padded, room + 2 * padded, room + 3 * padded};
        for (size_t i = 0; i < padded; i++) {
            table.limits.lower[i] = -BL_ABSENT_SIDE;
            table.limits.upper[i] = BL_ABSENT_SIDE;
        }
        for (size_t i = 0; i < rows->count; i++) {
            if (partners[i] >= i) {
                append_pair(&table.rows, rows, i, partners[i]);
                set_limits(&table, table.rows.count - 1,
                           bl_larger(allowance[i], allowance[partners[i]]), centre);
            }
        }
        transpose_if_dense(pool, &table);
    }
    bl_pool_free(&work);
    return table;
}

static void search_sparse(const bl_row_table *table, const double *x, const double *v,
                          bl_row_search *search)
{
    const bl_rows *rows = &table->rows;
    for (size_t first = 0; first < rows->count; first += CHUNK) {
        double values[CHUNK];
        double rates[CHUNK];
        size_t count = rows->count - first < CHUNK ? rows->count - first : CHUNK;
        for (size_t i = 0, k = rows->starts[first]; i < bl_padded(count); i++) {
            double value = 0;
            double rate = 0;
            for (size_t end = i < count ? rows->starts[first + i + 1] : 0; k < end; k++) {
                value += rows->values[k] * x[rows->columns[k]];
                rate += rows->values[k] * v[rows->columns[k]];
            }
            values[i] = value;
            rates[i] = rate;
        }
        table->kernels->search_rows(&table->limits, first, bl_padded(count), values, rates, search);
    }
}

static bl_row_finding search_table(const bl_row_table *table, const double *x, const double *v)
{
    bl_row_search search;
    search.started = false;
    if (table->columns.rows > 0) {
        table->kernels->search_columns(&table->limits, &table->columns, x, v, &search);
    } else {
        search_sparse(table, x, v, &search);
    }
    return table->kernels->end_search(&search);
}

/* Along any ray from x, here x itself, a point clear of every margin has none to leave and takes
 * time to reach one. */
bool bl_row_table_contains(const bl_row_table *table, const double *x, bool *inside)
{
    bl_row_finding found = search_table(table, x, x);
    *inside = found.first > 0 && found.clear <= 0;
    return *inside || found.outside;
}

bool bl_row_table_cast(const bl_row_table *table, const double *x, const double *v, double largest,
                       billiard_hit *hit)
{
    bl_row_finding found = search_table(table, x, v);
    double speed = fabs(found.rate);
    if (found.outside || found.first <= 0 || found.first >= NEVER ||
        speed <= BL_GRAZING * largest) {
        return false;
    }
    hit->distance = found.slack / speed;
    hit->facet = bl_side_facet(&table->rows, 2 * found.row + (found.rate > 0));
    return hit->distance > found.clear && hit->distance < found.second;
}
