#include "walk/rounded/tables.h"

#include <math.h>
#include <string.h>

/* 256 MiB. Beyond it each reflection computes the row that it needs. */
#define GRAM_BUDGET ((size_t)1 << 25)

/* A screen pays from this many rows on, and this many for each dimension: each of its collisions
 * also makes four passes over the dimensions. */
#define LEAST_SCREENED_ROWS 320
#define LEAST_SCREENED_RATIO 3

/* Single precision screens only a body whose nearest wall is within this factor of 1. */
#define THINNEST_SCREENED 1e-2

/* An absent side, in single precision. */
#define SINGLE_FAR 1e30

static bool is_two_sided(const bl_slabs *slabs, size_t i)
{
    return slabs->upper[i] - slabs->lower[i] < BL_FAR / 1e20;
}

/* A slack is exact only near its upper side, so that is made the nearer one. */
static void place_row(const bl_slabs *slabs, size_t i, size_t row, bl_walk_tables *tables)
{
    bl_walls *walls = &tables->walls;
    bool flips = -slabs->lower[i] < slabs->upper[i];
    memcpy(bl_row(&walls->normals, row), bl_row(&slabs->normals, i),
           tables->dimension * sizeof(double));
    bl_scale(tables->dimension, flips ? -1 : 1, bl_row(&walls->normals, row));
    walls->upper[row] = flips ? -slabs->lower[i] : slabs->upper[i];
    walls->width[row] = is_two_sided(slabs, i) ? slabs->upper[i] - slabs->lower[i] : BL_FAR;
    tables->upper_facet[row] = flips ? slabs->lower_facet[i] : slabs->upper_facet[i];
    tables->lower_facet[row] = flips ? slabs->upper_facet[i] : slabs->lower_facet[i];
    tables->nearest_wall =
        row == 0 ? walls->upper[row] : fmin(tables->nearest_wall, walls->upper[row]);
}

/* The two-sided rows come first, so that the others are spared their extra work. */
static void lay_out_walls(bl_pool *pool, const bl_slabs *slabs, bl_walk_tables *tables)
{
    size_t count = slabs->normals.rows;
    size_t rows = bl_padded(count);
    bl_walls *walls = &tables->walls;
    *walls = (bl_walls){.rows = rows,
                        .normals = bl_matrix_zeros(pool, count, tables->dimension),
                        .upper = BL_NEW(pool, double, rows),
                        .width = BL_NEW(pool, double, rows),
                        .weight = BL_NEW(pool, double, rows)};
    tables->upper_facet = BL_NEW(pool, size_t, rows);
    tables->lower_facet = BL_NEW(pool, size_t, rows);
    if (pool->failed) {
        return;
    }
    size_t row = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_two_sided(slabs, i)) {
            place_row(slabs, i, row++, tables);
        }
    }
    walls->two_sided = bl_padded(row);
    for (size_t i = 0; i < count; i++) {
        if (!is_two_sided(slabs, i)) {
            place_row(slabs, i, row++, tables);
        }
    }
    for (; row < rows; row++) {
        walls->upper[row] = 1;
        walls->width[row] = 2;
    }
    walls->columns = bl_matrix_transposed(pool, &walls->normals);
}

static bool has_orthogonal_rows(const bl_matrix *a, const double *lengths)
{
    for (size_t i = 0; !a->diagonal && i < a->rows; i++) {
        for (size_t j = 0; j < i; j++) {
            double product = bl_dot(a->columns, bl_row(a, i), bl_row(a, j));
            if (!(fabs(product) / lengths[i] / lengths[j] < 1e-12)) {
                return false;
            }
        }
    }
    return true;
}

/* With orthogonal axes, as an ellipsoid has, their lengths are all that the clock needs. */
static void set_clock(bl_pool *pool, const bl_matrix *inverse, bl_walk_tables *tables)
{
    size_t dimension = tables->dimension;
    bl_matrix lengths = bl_matrix_scalar(pool, dimension, 0);
    if (pool->failed) {
        return;
    }
    double shortest = INFINITY;
    for (size_t i = 0; i < dimension; i++) {
        lengths.values[i] =
            inverse->diagonal ? fabs(inverse->values[i]) : bl_length(dimension, bl_row(inverse, i));
        shortest = fmin(shortest, lengths.values[i]);
        tables->heaviest = fmax(tables->heaviest, lengths.values[i]);
    }
    bool orthogonal = has_orthogonal_rows(inverse, lengths.values);
    tables->clock = orthogonal ? lengths : *inverse;
    tables->even_clock = orthogonal && tables->heaviest <= shortest * (1 + 1e-12);
    if (!orthogonal) {
        tables->heaviest = bl_length(dimension, lengths.values);
    }
}

double bl_tables_weight(const bl_walk_tables *tables, const double *normal, double *work)
{
    if (tables->even_clock) {
        return tables->heaviest;
    }
    bl_combine(&tables->clock, normal, work);
    return bl_length(tables->dimension, work);
}

static void weigh_walls(bl_pool *pool, bl_walk_tables *tables)
{
    bl_walls *walls = &tables->walls;
    bl_matrix user_normals = bl_matrix_product(pool, &walls->normals, &tables->clock);
    double heaviest = 0;
    for (size_t i = 0; !pool->failed && i < walls->normals.rows; i++) {
        walls->weight[i] = tables->even_clock
                               ? tables->heaviest
                               : bl_length(tables->dimension, bl_row(&user_normals, i));
        heaviest = fmax(heaviest, walls->weight[i]);
    }
    if (tables->curved == NULL) {
        tables->heaviest = heaviest;
    }
    bl_pool_release(pool, user_normals.values);
}

billiard_status bl_tables_new(bl_pool *pool, const bl_rounded_body *rounded, bl_walk_tables *tables,
                              billiard_error *error)
{
    *tables = (bl_walk_tables){.kernels = bl_kernel_variant(0),
                               .dimension = rounded->region.dimension,
                               .curved = rounded->region.curved};
    lay_out_walls(pool, &rounded->region.slabs, tables);
    set_clock(pool, &rounded->frame.inverse, tables);
    weigh_walls(pool, tables);
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static size_t padded_twice(size_t count) { return 2 * bl_padded((count + 1) / 2); }

void bl_tables_add_screen(bl_pool *pool, bl_walk_tables *tables)
{
    bl_walls *walls = &tables->walls;
    size_t count = walls->normals.rows;
    size_t rows = padded_twice(count);
    bl_screen screen = {.rows = rows,
                        .two_sided = padded_twice(walls->two_sided),
                        .gram = BL_NEW(pool, float, count *rows),
                        .width = BL_NEW(pool, float, rows),
                        .nearest = tables->nearest_wall};
    double *some = BL_NEW(pool, double, BL_BATCH_WIDTH *count);
    for (size_t first = 0; !pool->failed && first < count; first += BL_BATCH_WIDTH) {
        size_t now = count - first < BL_BATCH_WIDTH ? count - first : BL_BATCH_WIDTH;
        bl_combine_rows(&walls->columns, now, bl_row(&walls->normals, first), walls->normals.stride,
                        some, count);
        for (size_t i = 0; i < now; i++) {
            for (size_t j = 0; j < count; j++) {
                screen.gram[(first + i) * rows + j] = (float)some[i * count + j];
            }
        }
    }
    for (size_t i = 0; !pool->failed && i < rows; i++) {
        screen.width[i] = (float)(i < count ? fmin(walls->width[i], SINGLE_FAR) : SINGLE_FAR);
    }
    bl_pool_release(pool, some);
    walls->screen = pool->failed ? (bl_screen){0} : screen;
}

static bool suits_screen(const bl_walk_tables *tables)
{
    size_t rows = tables->walls.rows;
    return tables->curved == NULL && rows >= LEAST_SCREENED_ROWS &&
           rows >= LEAST_SCREENED_RATIO * tables->dimension && rows * rows <= 2 * GRAM_BUDGET &&
           tables->nearest_wall >= THINNEST_SCREENED &&
           tables->nearest_wall <= 1 / THINNEST_SCREENED;
}

billiard_status bl_tables_add_gram(bl_pool *pool, bl_walk_tables *tables, billiard_error *error)
{
    bl_walls *walls = &tables->walls;
    if (walls->gram.values != NULL || walls->screen.gram != NULL) {
        return BILLIARD_OK;
    }
    if (suits_screen(tables)) {
        bl_tables_add_screen(pool, tables);
    } else if (walls->rows * walls->rows <= GRAM_BUDGET) {
        walls->gram = bl_matrix_product(pool, &walls->normals, &walls->columns);
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
