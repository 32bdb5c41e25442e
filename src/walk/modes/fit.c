#include "walk/modes/fit.h"

#include <math.h>
#include <string.h>

/* A round widens a direction by up to about three times, so these cover a double's digits. */
#define MOST_ROUNDS 60

/* Bounds on the steps of each chain in a round. */
#define LEAST_STEPS 32
#define MOST_STEPS 256

/* The fit is done when this many rounds in a row have left it as it was. */
#define CALM_ROUNDS 2

/* A change in the logarithm of the mass or of the size that is small, whatever the noise. */
#define SMALL_CHANGE 0.15

/* A mode covers the positions whose ratio is within this many of its deviations, plus one. */
#define COVERED_DEVIATIONS 3

bl_mode bl_mode_new(bl_pool *pool, size_t dimension)
{
    return (bl_mode){.component = bl_component_new(pool, dimension),
                     .chains = bl_positions_new(pool, BL_MODE_CHAINS, dimension)};
}

size_t bl_covering_mode(bl_mover *mover, const bl_mode *modes, size_t count,
                        const bl_position *position)
{
    bool on_boundary = mover->probe.batch->on_boundary;
    size_t k = 0;
    while (k < count && bl_log_ratio(&modes[k].component, on_boundary, position, &mover->view) >
                            modes[k].log_mass + COVERED_DEVIATIONS * modes[k].misfit + 1) {
        k++;
    }
    return k;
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

static bool has_reached_known_modes(bl_mover *mover, const bl_mode *modes, size_t known)
{
    size_t covered = 0;
    for (size_t c = 0; c < BL_MODE_CHAINS; c++) {
        covered += bl_covering_mode(mover, modes, known, &modes[known].chains[c]) < known;
    }
    return 4 * covered >= 3 * BL_MODE_CHAINS;
}

billiard_status bl_fit_mode(bl_mover *mover, bl_mode_sample *sample, const bl_scout *scout,
                            bl_mode *modes, size_t known, bool *is_new, billiard_error *error)
{
    bl_mode *mode = &modes[known];
    size_t n = bl_probe_dimension(mover->probe);
    bl_component_set(&mode->component, scout->position.point, scout->steps);
    for (size_t c = 0; c < BL_MODE_CHAINS; c++) {
        bl_position_copy(n, &scout->position, &mode->chains[c]);
    }
    double last_size = INFINITY;
    mode->log_mass = INFINITY;
    for (int round = 1, calm = 0;; round++) {
        double last_mass = mode->log_mass;
        BL_TRY(run_round(mover, mode, sample, error));
        weigh(mover, sample, mode);
        /* The noise is at most that of a mean over the chains, and grows with the dimension. */
        double noise =
            SMALL_CHANGE + fmin(mode->misfit, sqrt((double)n)) / (2 * sqrt(BL_MODE_CHAINS));
        bool is_steady = fabs(mode->log_mass - last_mass) < noise &&
                         fabs(mode->component.log_size - last_size) < 2 * noise;
        calm = is_steady ? calm + 1 : 0;
        *is_new = !has_reached_known_modes(mover, modes, known);
        if (calm == CALM_ROUNDS || round == MOST_ROUNDS || !*is_new) {
            return BILLIARD_OK;
        }
        last_size = mode->component.log_size;
        BL_TRY(bl_refit(mover->probe, sample, &mode->component, error));
    }
}
