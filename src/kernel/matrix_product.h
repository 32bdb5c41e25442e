/* The product of two large matrices, at any strides and without allocation. */
#ifndef BL_KERNEL_MATRIX_PRODUCT_H
#define BL_KERNEL_MATRIX_PRODUCT_H

#include "kernel/dense_loops.h"

/* A panel of b, PANEL_DEPTH rows of one tile's width, is copied to the stack and stays in the first
 * level of cache. BAND_ROWS rows of a pass over each panel in turn, and stay in the second. */
#define PANEL_DEPTH 128
#define PANEL_WIDTH ((size_t)TILE_VECTORS * LANES)
#define BAND_ROWS 384
#define TILE_ROWS TILE_CHAINS

/* Copies b, which is at most a panel in size, and fills its last vectors with zeros. */
static void pack_panel(bl_view b, vec *panel)
{
    for (size_t k = 0; k < b.rows; k++) {
        const double *row = bl_view_at(b, k, 0);
        for (size_t v = 0; v * LANES < b.columns; v++) {
            size_t left = b.columns - v * LANES;
            vec entries = {0};
            if (b.across == 1) {
                entries = left >= LANES ? load(row + v * LANES) : load_part(row + v * LANES, left);
            } else {
                UNROLLED
                for (size_t i = 0; i < LANES; i++) {
                    entries[i] = i < left ? row[(v * LANES + i) * b.across] : 0;
                }
            }
            panel[k * TILE_VECTORS + v] = entries;
        }
    }
}

/* c += factor a panel, for at most TILE_ROWS rows and exactly `vectors` vectors of columns. */
INLINE void add_tile(bl_view c, double factor, bl_view a, const vec *panel, size_t vectors)
{
    vec sums[TILE_ROWS][TILE_VECTORS];
    const double *rows[TILE_ROWS];
    UNROLLED
    for (size_t i = 0; i < TILE_ROWS; i++) {
        size_t present = i < c.rows ? i : 0;
        rows[i] = bl_view_at(a, present, 0);
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            sums[i][v] = splat(0);
            __builtin_prefetch(bl_view_at(c, present, v * LANES), 1);
        }
    }
    for (size_t k = 0, at = 0; k < a.columns; k++, at += a.across) {
        UNROLLED
        for (size_t i = 0; i < TILE_ROWS; i++) {
            UNROLLED
            for (size_t v = 0; v < vectors; v++) {
                sums[i][v] = madd(splat(rows[i][at]), panel[k * TILE_VECTORS + v], sums[i][v]);
            }
        }
    }
    UNROLLED
    for (size_t i = 0; i < TILE_ROWS; i++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            size_t left = c.columns - v * LANES;
            if (i < c.rows && (v + 1 < vectors || left == LANES)) {
                double *to = bl_view_at(c, i, v * LANES);
                store(to, madd(splat(factor), sums[i][v], load(to)));
            } else if (i < c.rows) {
                double *to = bl_view_at(c, i, v * LANES);
                store_part(to, left, madd(splat(factor), sums[i][v], load_part(to, left)));
            }
        }
    }
}

static void add_panel(bl_view c, double factor, bl_view a, const vec *panel)
{
    for (size_t i = 0; i < c.rows; i += TILE_ROWS) {
        bl_view tile = bl_view_rows(c, i, TILE_ROWS);
        bl_view band = bl_view_rows(a, i, TILE_ROWS);
        if (c.columns > (size_t)2 * LANES) {
            add_tile(tile, factor, band, panel, 3);
        } else if (c.columns > LANES) {
            add_tile(tile, factor, band, panel, 2);
        } else {
            add_tile(tile, factor, band, panel, 1);
        }
    }
}

static void add_matrix_product(const bl_view *c, double factor, const bl_view *a, const bl_view *b)
{
    vec panel[PANEL_DEPTH * TILE_VECTORS];
    for (size_t i = 0; i < c->rows; i += BAND_ROWS) {
        bl_view band = bl_view_rows(*c, i, BAND_ROWS);
        for (size_t k = 0; k < a->columns; k += PANEL_DEPTH) {
            bl_view left = bl_view_columns(bl_view_rows(*a, i, BAND_ROWS), k, PANEL_DEPTH);
            bl_view right = bl_view_rows(*b, k, PANEL_DEPTH);
            for (size_t j = 0; j < c->columns; j += PANEL_WIDTH) {
                pack_panel(bl_view_columns(right, j, PANEL_WIDTH), panel);
                add_panel(bl_view_columns(band, j, PANEL_WIDTH), factor, left, panel);
            }
        }
    }
}

#endif
