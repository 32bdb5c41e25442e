/* The work of the walks' operations, roughly in cycles of a processor with AVX-512. Warm-up
 * compares walks by this count and never by a clock, so that it chooses alike in every run. */
#ifndef BL_WALK_COSTS_H
#define BL_WALK_COSTS_H

#include "kernel/matrix.h"

#define BL_UNIFORM_WORK 60 /* One uniform number, with the logarithm that usually follows. */
#define BL_TRUNCATED_DRAW_WORK 250 /* One draw from a truncated normal or exponential law. */
#define BL_DENSITY_WORK 100        /* One value of a density, without its matrix products. */
#define BL_LOGARITHM_WORK 25       /* One logarithm or exponential, outside the kernels. */
#define BL_FILTER_WORK 100         /* Keeping a position, and then accepting or rejecting a move. */

/* One chain's share of the work on one non-zero of a sparse polytope: in a step, and in a product.
 */
#define BL_SPARSE_STEP_WORK 0.5
#define BL_SPARSE_PRODUCT_WORK 0.15

/* The logarithms, roots and exponential in the density of one component of a mixture. */
#define BL_COMPONENT_WORK 100

/* A product for one chain alone takes this many times as long as its share of a batch's. */
#define BL_ALONE 3

static inline double bl_gaussians_work(size_t count) { return 40 + 7 * (double)count; }

/* One chain's share of a batch's product with a dense matrix. */
static inline double bl_dense_product_work(size_t rows, size_t columns)
{
    return 20 + (double)rows * (double)bl_padded(columns) / 13;
}

static inline double bl_product_work(const bl_matrix *a)
{
    return bl_dense_product_work(a->diagonal ? 4 : a->rows, a->columns);
}

/* Finding the next wall along a ray. */
static inline double bl_search_work(size_t rows) { return rows > 0 ? 40 + 0.6 * (double)rows : 0; }

/* Finding both ends of a chord. */
static inline double bl_chord_work(size_t rows) { return 60 + 2 * bl_search_work(rows); }

/* Finding the next face of any kind, and taking on its normal. */
static inline double bl_collision_work(size_t rows, size_t dimension)
{
    return bl_search_work(rows) + 40 + (double)dimension / 2;
}

/* A reflection through the Gram matrix, which from 400 rows on comes from the last cache. */
static inline double bl_gram_reflection_work(size_t rows)
{
    return bl_search_work(rows) * (rows > 400 ? 1.7 : 1);
}

/* The same in single precision, with the collision itself in double. */
static inline double bl_screened_reflection_work(size_t rows, size_t dimension)
{
    return 100 + 0.3 * (double)rows + 0.6 * (double)dimension;
}

/* The least that a flight across a rounded polytope can cost. */
static inline double bl_least_flight_work(size_t rows, size_t dimension)
{
    return 3 * bl_dense_product_work(rows, dimension) +
           (double)dimension * bl_search_work(bl_padded(rows)) / 2;
}

/* One chain's step in the sweep kernel. From 300 rows on, the slacks leave the first cache. */
static inline double bl_sweep_step_work(double entries, size_t rows)
{
    return 7 + entries * (rows > 300 ? 0.4 : 0.25);
}

/* One chain's sweep in the Gibbs kernel, with this many entries off the precision's diagonal. */
static inline double bl_gibbs_sweep_work(size_t variables, size_t entries)
{
    return 12 * (double)variables + 0.15 * (double)entries;
}

/* Following an ellipse to the next bound, and reflecting off it. */
static inline double bl_orbit_work(size_t coordinates) { return 120 + 2.5 * (double)coordinates; }

/* A call of the user's density, whose own work is unknown. This takes it to be a product with a
 * square matrix, so that walks which make few calls win. */
static inline double bl_callback_work(size_t variables)
{
    return BL_DENSITY_WORK + (double)variables * (double)variables / 2;
}

/* Handing out a draw in the user's variables, and adding it to the diagnostics. */
static inline double bl_delivery_work(size_t variables) { return 60 + 3 * (double)variables; }

#endif
