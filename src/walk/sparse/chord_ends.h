/* Draws on the boundary, as ends of the chords through a point that moves inside.
 *
 * If the point is uniform, the end of its chord along a line has, on each facet, a density of the
 * chord's length times the speed at which the line crosses that facet. So each end gets a weight:
 * one over the chord's length, and over the sum of the speeds of all lines across its facet. The
 * point follows the density that is the sum of the weights of all its chords' ends, and one end is
 * picked by its weight. That end is uniform by area. */
#ifndef BL_WALK_SPARSE_CHORD_ENDS_H
#define BL_WALK_SPARSE_CHORD_ENDS_H

#include "walk/sparse/line_table.h"

typedef struct bl_chord_ends {
    double *weights; /* For each wall: one over the sum of the speeds across it. */
    size_t stretch;  /* A move proposes this many steps of the sweep, and the same backwards. */
} bl_chord_ends;

/* Turns the length of each column's gradient, in the user's space, into its wall's weight. */
void bl_weigh_chord_ends(const bl_line_table *table, double *lengths);

/* Makes `moves` Metropolis moves, one for each step of the stream from its present one on, and
 * leaves it after the last number that was used. */
void bl_move_by_chord_ends(const bl_line_table *table, const bl_chord_ends *ends,
                           const bl_line_batch *batch, bl_stream *stream, size_t moves);

/* Puts the values of each of `count` chains at the end that its uniform number picks, with the
 * column that meets its bound beyond it, and writes the facet. The coordinates stay as they are. */
void bl_go_to_chord_ends(const bl_line_table *table, const bl_chord_ends *ends,
                         const bl_line_batch *batch, size_t count, const double *uniforms,
                         size_t *facets);

#endif
