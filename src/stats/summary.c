#include "stats/summary.h"

#include "core/error.h"
#include "stats/layout.h"

#include <billiard/body.h>
#include <string.h>

/* Draws added in one sweep over the variables: few enough that their cache lines stay. */
enum { TILE = 8 };

typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));

size_t billiard_summary_length(size_t variables)
{
    bool allowed = variables > 0 && variables <= BILLIARD_MAX_VARIABLES;
    return allowed ? bl_batch_at(variables, BL_BATCHES) : 0;
}

static void merge_batches(double *summary, size_t variables)
{
    size_t length = 2 * bl_summary_width(variables);
    double *batches = summary + bl_batch_at(variables, 0);
    for (size_t b = 0; b < BL_BATCHES / 2; b++) {
        const double *first = batches + 2 * b * length;
        for (size_t j = 0; j < length; j += 2) {
            *(pair *)(batches + b * length + j) =
                *(const pair *)(first + j) + *(const pair *)(first + length + j);
        }
    }
    memset(batches + BL_BATCHES / 2 * length, 0, BL_BATCHES / 2 * length * sizeof *batches);
}

static inline pair load(const double *values, bool both)
{
    return both ? *(const pair *)values : (pair){values[0], 0};
}

/* Two variables, or the odd last one. The sums take one draw at a time, which fixes their bits. */
__attribute__((always_inline)) static inline void
add_pair(double *batch, double *cubes, size_t width, const double *centre, const double *weight,
         const double *draws, size_t stride, size_t count, bool both)
{
    pair offset = load(centre, both);
    pair factor = load(weight, both);
    pair first = *(pair *)batch;
    pair second = *(pair *)(batch + width);
    pair third = *(pair *)cubes;
    pair fourth = *(pair *)(cubes + width);
    for (size_t r = 0; r < count; r++) {
        pair z = (load(draws + r * stride, both) - offset) * factor;
        pair square = z * z;
        first += z;
        second += square;
        third += square * z;
        fourth += square * square;
    }
    *(pair *)batch = first;
    *(pair *)(batch + width) = second;
    *(pair *)cubes = third;
    *(pair *)(cubes + width) = fourth;
}

void bl_summary_add(double *summary, size_t variables, const double *centre, const double *weight,
                    const double *draws, size_t stride, size_t count)
{
    size_t width = bl_summary_width(variables);
    double *cubes = summary + bl_cubes_at();
    uint64_t held = (uint64_t)(int64_t)summary[0];
    for (size_t done = 0; done < count;) {
        int shift = bl_batch_shift(held + 1);
        if (shift != bl_batch_shift(held)) {
            merge_batches(summary, variables);
        }
        uint64_t room = (((held >> shift) + 1) << shift) - held;
        size_t tile = room < TILE ? (size_t)room : TILE;
        tile = count - done < tile ? count - done : tile;
        double *batch = summary + bl_batch_at(variables, (size_t)(held >> shift));
        const double *x = draws + done * stride;
        size_t j = 0;
        for (; j + 1 < variables; j += 2) {
            add_pair(batch + j, cubes + j, width, centre + j, weight + j, x + j, stride, tile,
                     true);
        }
        if (j < variables) {
            add_pair(batch + j, cubes + j, width, centre + j, weight + j, x + j, stride, tile,
                     false);
        }
        done += tile;
        held += tile;
    }
    summary[0] = (double)(int64_t)held;
}

void bl_summary_expect_motion(double *summary) { summary[BL_MUST_MOVE_AT] = 1; }

bool bl_summary_is_valid(const double *summary, size_t variables, uint64_t count)
{
    return count < (uint64_t)1 << 53 &&
           bl_check_finite("summary", summary, billiard_summary_length(variables), NULL) ==
               BILLIARD_OK &&
           summary[0] == (double)count;
}
