#include "walk/modes/fit.h"

#include <math.h>
#include <string.h>

/* A round widens a direction by up to about three times, so these cover a double's digits. */
#define MOST_ROUNDS 60

/* The tail or the peak of a known mode gets fewer, as there may be many and none need fit well. */
#define ADJACENT_ROUNDS 8

/* Bounds on the steps of each chain in a round. */
#define LEAST_STEPS 32
#define MOST_STEPS 256

/* The fit is done when this many rounds in a row have left it as it was. */
#define CALM_ROUNDS 2

/* A change in the logarithm of the mass or of the size that is small, whatever the noise. */
#define SMALL_CHANGE 0.15

/* Once the misfit is below the first number, a rise in the ratio by the second is no longer growth
 * but a leap into another mode, and one Gaussian over both would fit neither. */
#define FENCED_MISFIT 2
#define FENCE 10

/* The chains can reach only the nearest of the known modes. */
#define NEIGHBOURS 4

bl_mode bl_mode_new(bl_pool *pool, size_t dimension)
{
    return (bl_mode){.component = bl_component_new(pool, dimension),
                     .chains = bl_positions_new(pool, BL_MODE_CHAINS, dimension)};
}

/* A chain needs about as many steps as there are dimensions to cross a mode that is badly fitted.
 */
size_t bl_mode_sample_size(size_t dimension)
{
    size_t steps = LEAST_STEPS + 2 * dimension;
    return BL_MODE_CHAINS * (steps < MOST_STEPS ? steps : MOST_STEPS);
}

/* Runs each chain, and lays their positions end to end. */
static billiard_status run_round(bl_mover *mover, bl_mode *mode, const bl_mode_sample *sample,
                                 billiard_error *error)
{
    size_t n = bl_probe_dimension(mover->probe);
    size_t steps = sample->count / BL_MODE_CHAINS;
    bl_position *position = &mover->probe.chain->kept;
    for (size_t c = 0; c < BL_MODE_CHAINS; c++) {
        bl_position_copy(n, &mode->chains[c], position);
        double own =
            bl_log_ratio(&mode->component, mover->probe.batch->on_boundary, position, &mover->view);
        mover->fence = mode->misfit < FENCED_MISFIT ? fmax(own, mode->log_mass) + FENCE : INFINITY;
        for (size_t done = 0; done < steps; done++) {
            BL_TRY(bl_slice_and_jump(mover, &(bl_mixture){1, &mode->component}, 1, error));
            BL_TRY(bl_probe_report(mover->probe, error));
            bl_position_copy(n, position, &sample->positions[c * steps + done]);
        }
        bl_position_copy(n, position, &mode->chains[c]);
    }
    return BILLIARD_OK;
}

static void weigh(bl_mover *mover, const bl_mode_sample *sample, bl_mode *mode)
{
    size_t count = sample->count;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double ratio = bl_log_ratio(&mode->component, mover->probe.batch->on_boundary,
                                    &sample->positions[i], &mover->view);
        double deviation = ratio - mean;
        mean += deviation / (double)(i + 1);
        squares += deviation * (ratio - mean);
    }
    mode->log_mass = mean;
    mode->misfit = sqrt(squares / (double)count);
}

static billiard_status adapt(bl_mover *mover, bl_mode_sample *sample, const bl_scout *scout,
                             bl_mode *mode, billiard_error *error)
{
    size_t n = bl_probe_dimension(mover->probe);
    bl_component_set(&mode->component, scout->position.point, scout->steps);
    for (size_t c = 0; c < BL_MODE_CHAINS; c++) {
        bl_position_copy(n, &scout->position, &mode->chains[c]);
    }
    double last_size = INFINITY;
    mode->log_mass = mode->misfit = INFINITY;
    for (int round = 1, calm = 0;; round++) {
        double last_mass = mode->log_mass;

        BL_TRY(run_round(mover, mode, sample, error));

        weigh(mover, sample, mode);
        /* Each chain gives a few independent values in a round. */
        double noise =
            SMALL_CHANGE + fmin(mode->misfit, sqrt((double)n)) / sqrt(4 * BL_MODE_CHAINS);
        bool is_steady = fabs(mode->log_mass - last_mass) < noise &&
                         fabs(mode->component.log_size - last_size) < 2 * noise;
        calm = is_steady ? calm + 1 : 0;
        if (calm == CALM_ROUNDS || round == (mode->is_adjacent ? ADJACENT_ROUNDS : MOST_ROUNDS) ||
            bl_is_out_of_work(mover->probe)) {
            return BILLIARD_OK;
        }
        last_size = mode->component.log_size;
        BL_TRY(bl_refit(mover->probe, sample, &mode->component, error));
    }
}

billiard_status bl_fit_mode(bl_mover mover, const bl_mixture *envelope, bl_mode_sample *sample,
                            const bl_scout *scout, bl_mode *mode, billiard_error *error)
{
    bl_component neighbours[NEIGHBOURS];
    double heights[NEIGHBOURS] = {0};
    mover.known = (bl_mixture){0, neighbours};
    for (size_t k = 0; k < envelope->count; k++) {
        const bl_component *component = &envelope->components[k];
        double height = component->log_weight +
                        bl_component_log_density(component, mover.probe.batch->on_boundary,
                                                 &scout->position, &mover.view);
        size_t lowest = 0;
        for (size_t i = 1; i < mover.known.count; i++) {
            lowest = heights[i] < heights[lowest] ? i : lowest;
        }
        if (mover.known.count < NEIGHBOURS || height > heights[lowest]) {
            size_t place = mover.known.count < NEIGHBOURS ? mover.known.count++ : lowest;
            neighbours[place] = *component;
            heights[place] = height;
        }
    }
    return adapt(&mover, sample, scout, mode, error);
}
