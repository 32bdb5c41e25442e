#include "walk/sparse/chord_ends.h"

#include "core/order.h"

#include <math.h>
#include <string.h>

/* Chords are about 1 long. One that rounding has closed counts as this long. */
#define LEAST_LENGTH 1e-12

void bl_weigh_chord_ends(const bl_line_table *table, double *lengths)
{
    const bl_sparse *rates = &table->by_column;
    double heaviest = 0;
    for (size_t j = 0; j < rates->rows; j++) {
        double sum = 0;
        for (size_t e = rates->starts[j]; e < rates->starts[j + 1]; e++) {
            sum += fabs(rates->values[e]);
        }
        lengths[j] = bl_sparse_wall_exists(&table->walls[j]) ? lengths[j] / sum : 0;
        heaviest = bl_larger(heaviest, lengths[j]);
    }
    bl_scale(rates->rows, 1 / heaviest, lengths);
}

/* Leaves in `end_weights` the sum of the weights of each line's two ends and of all before them. */
static const double *weigh(const bl_line_table *table, const bl_chord_ends *ends,
                           const bl_line_batch *batch)
{
    bl_kernel_variant(0)->weigh_chords(&table->lines, batch->values, ends->weights, LEAST_LENGTH,
                                       batch->end_weights);
    return batch->end_weights + (table->lines.count - 1) * BL_BATCH_WIDTH;
}

static void take_back(const bl_line_table *table, const bl_line_batch *batch, const bool *refused)
{
    for (size_t k = 0; k < table->lines.count; k++) {
        double *coordinates = batch->coordinates + k * BL_BATCH_WIDTH;
        const double *kept = batch->kept + k * BL_BATCH_WIDTH;
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            coordinates[c] = refused[c] ? kept[c] : coordinates[c];
        }
    }
    bl_line_batch_refresh(table, batch);
}

/* Steps followed by the same in the other order are reversible for the uniform law, which leaves
 * only the ratio of the weights to judge them by. */
void bl_move_by_chord_ends(const bl_line_table *table, const bl_chord_ends *ends,
                           const bl_line_batch *batch, bl_stream *stream, size_t moves)
{
    double totals[BL_BATCH_WIDTH];
    memcpy(totals, weigh(table, ends, batch), sizeof totals);
    for (size_t move = 0; move < moves; move++) {
        stream->step += move > 0;
        uint64_t first_turn = stream->step % table->lines.turns * ends->stretch;
        double uniforms[BL_BATCH_WIDTH];
        bool refused[BL_BATCH_WIDTH];
        stream->position = 0;
        bl_kernel_variant(0)->random(stream, false, BL_BATCH_WIDTH, 1, uniforms, 1);
        memcpy(batch->kept, batch->coordinates, table->lines.count * sizeof totals);
        bl_line_batch_sweep(table, batch, stream, first_turn, ends->stretch, false);
        bl_line_batch_sweep(table, batch, stream, first_turn, ends->stretch, true);
        const double *proposed = weigh(table, ends, batch);
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            refused[c] = !(uniforms[c] * totals[c] < proposed[c]);
            totals[c] = refused[c] ? totals[c] : proposed[c];
        }
        take_back(table, batch, refused);
    }
}

typedef struct chord_end {
    double step;
    const bl_crossing *crossing;
} chord_end;

/* The end behind and the end ahead. */
static void find_ends(const bl_sparse_lines *lines, size_t k, const double *values,
                      chord_end both[2])
{
    const bl_crossing *first = lines->crossings + lines->lines[k].first_crossing;
    const bl_crossing *last = lines->crossings + lines->lines[k + 1].first_crossing;
    both[0] = (chord_end){-INFINITY, first};
    both[1] = (chord_end){INFINITY, first};
    for (const bl_crossing *at = first; at < last; at++) {
        double moved = values[at->column * BL_BATCH_WIDTH] * at->reciprocal;
        both[0] = at->back - moved > both[0].step ? (chord_end){at->back - moved, at} : both[0];
        both[1] = at->ahead - moved < both[1].step ? (chord_end){at->ahead - moved, at} : both[1];
    }
}

static size_t go_to_end(const bl_line_table *table, const bl_chord_ends *ends, const double *sums,
                        double uniform, double *values)
{
    size_t k = 0;
    double level = uniform * sums[(table->lines.count - 1) * BL_BATCH_WIDTH];
    for (size_t last = table->lines.count - 1; k < last;) {
        size_t middle = (k + last) / 2;
        bool before = level < sums[middle * BL_BATCH_WIDTH];
        last = before ? middle : last;
        k = before ? k : middle + 1;
    }
    double below = k > 0 ? sums[(k - 1) * BL_BATCH_WIDTH] : 0;
    chord_end both[2];
    find_ends(&table->lines, k, values, both);
    double behind = ends->weights[both[0].crossing->column];
    double ahead = ends->weights[both[1].crossing->column];
    bool forwards =
        (level - below) * (behind + ahead) >= behind * (sums[k * BL_BATCH_WIDTH] - below);
    chord_end end = both[forwards];
    const bl_sparse *directions = &table->directions;
    for (size_t e = directions->starts[k]; e < directions->starts[k + 1]; e++) {
        values[directions->indices[e] * BL_BATCH_WIDTH] += end.step * directions->values[e];
    }
    const bl_sparse_wall *wall = &table->walls[end.crossing->column];
    const bl_wall_side *side = forwards == (end.crossing->rate > 0) ? &wall->upper : &wall->lower;
    values[side->column * BL_BATCH_WIDTH] = side->is_upper ? BL_FAR : -BL_FAR;
    return bl_wall_side_facet(table->target, side);
}

void bl_go_to_chord_ends(const bl_line_table *table, const bl_chord_ends *ends,
                         const bl_line_batch *batch, size_t count, const double *uniforms,
                         size_t *facets)
{
    weigh(table, ends, batch);
    for (size_t c = 0; c < count; c++) {
        facets[c] = go_to_end(table, ends, batch->end_weights + c, uniforms[c], batch->values + c);
    }
}
