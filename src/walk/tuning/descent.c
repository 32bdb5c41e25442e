#include "walk/tuning/descent.h"

#include "walk/tuning/shared_pilots.h"
#include "walk/tuning/spread.h"

#include <math.h>

#define MOST_ROUNDS 40
#define WANTED_ACCEPTANCE 0.3
#define SHORTEST_MOVE 1e-10 /* Of the body's width. */

/* A better mode that is as easy to reach is missed with a chance of 2^-ENOUGH_FINDS. */
#define ENOUGH_FINDS 12
#define MOST_DESCENTS 12

static double mean_energy(const bl_pilots *pilots)
{
    double sum = 0;
    for (size_t c = 0; c < BL_PILOTS; c++) {
        sum += fmin(pilots->energies[c], BL_FAR) / BL_PILOTS;
    }
    return sum;
}

static void scale_matrix(double factor, bl_matrix *a) { bl_scale(bl_stored(a), factor, a->values); }

/* Each chain counts about its own mean, so that the way between two modes is not taken for one. */
static billiard_status reshape(bl_pilots *pilots, double scale, bl_matrix *spread,
                               billiard_error *error)
{
    bl_pool scratch = {0};
    bl_pool *pool = &pilots->problem->pool;
    bl_spread found;
    billiard_status status = bl_pilots_spread(&scratch, pilots, true, &found, error);
    if (status == BILLIARD_OK) {
        scale_matrix(scale, &found.axes);
        bl_pool_release(pool, spread->values);
        *spread = bl_matrix_copy(pool, &found.axes);
    }
    bl_pool_free(&scratch);
    return status == BILLIARD_OK && pool->failed ? BL_NO_MEMORY(error) : status;
}

/* Runs the pilots until their energies stop falling, while the moves shrink to fit. */
static billiard_status descend(bl_pilots *pilots, bl_rounded_transition *transition,
                               billiard_error *error)
{
    size_t dimension = pilots->dimension;
    double scale = 1.5 / sqrt((double)dimension);
    double energy = INFINITY;
    for (int round = 0, calm = 0; round < MOST_ROUNDS; round++) {
        BL_TRY(bl_pilots_try(pilots, transition, 8, bl_spread_rounds(dimension), error));
        double accepted = dimension > 1 ? pilots->tally.local_accepted / pilots->tally.local_moves
                                        : WANTED_ACCEPTANCE;
        bool steady =
            fabs(mean_energy(pilots) - energy) < 1 && fabs(accepted - WANTED_ACCEPTANCE) < 0.2;
        energy = mean_energy(pilots);
        calm = steady ? calm + 1 : 0;
        if (calm >= 2) {
            break;
        }
        if (accepted < 0.03) {
            scale_matrix(0.15, transition->own);
        } else {
            scale = fmin(scale * exp(2 * (accepted - WANTED_ACCEPTANCE)), 3);
            BL_TRY(reshape(pilots, scale, transition->own, error));
        }
    }
    return BILLIARD_OK;
}

static billiard_status descend_afresh(bl_pilots *pilots, const bl_flight_scales *scales,
                                      bl_rounded_transition *transition, billiard_error *error)
{
    size_t dimension = pilots->dimension;
    bl_pool *pool = &pilots->problem->pool;
    bl_matrix *spread = transition->own;
    bl_pool_release(pool, spread->values);
    *spread = bl_matrix_scalar(pool, dimension, 1.5 * scales->width / sqrt((double)dimension));
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_scatter_on_boundary(pilots, error));
    return descend(pilots, transition, error);
}

/* The ends of the descents that came near the least energy so far. */
typedef struct finds {
    bl_chains places;
    size_t count;
    double energy;
    bool contested; /* Others ended far above it, though not where the density is zero. */
} finds;

static void collect(const bl_pilots *pilots, finds *best)
{
    /* To matter despite this gap, a mode would be e^10 times as wide in every direction. */
    double gap = 20 + 10 * (double)pilots->dimension;
    for (size_t c = 0; c < BL_PILOTS; c++) {
        double energy = pilots->energies[c];
        if (energy < best->energy - gap) {
            best->contested |= best->count > 0;
            best->count = 0;
            best->energy = energy;
        }
        if (energy < best->energy + gap && best->count < BL_PILOTS) {
            bl_chains_copy(&pilots->chains, c, &best->places, best->count++);
        }
        best->contested |= isfinite(energy) && energy >= best->energy + gap;
    }
}

static bool is_sure(const finds *best) { return !best->contested || best->count >= ENOUGH_FINDS; }

/* Pilots in a poor mode may join the best one only when that has been found so often that a better
 * one is unlikely to have been missed. Otherwise they stay, and their disagreement shows. */
static billiard_status regroup(bl_pilots *pilots, const finds *best,
                               bl_rounded_transition *transition, billiard_error *error)
{
    if (!best->contested) {
        BL_TRY(bl_gather_strays(pilots, BL_FAR, error));
        return best->count < BL_PILOTS ? descend(pilots, transition, error) : BILLIARD_OK;
    }
    for (size_t c = 0; c < (is_sure(best) ? BL_PILOTS : best->count); c++) {
        bl_chains_copy(&best->places, c % best->count, &pilots->chains, c);
    }
    return is_sure(best) ? descend(pilots, transition, error) : BILLIARD_OK;
}

billiard_status bl_tune_local_moves(bl_pilots *pilots, const bl_flight_scales *scales,
                                    bl_rounded_transition *transition, billiard_error *error)
{
    finds best = {.places = bl_chains_new(&pilots->pool, BL_PILOTS, pilots->chains.state_size),
                  .energy = INFINITY};
    if (pilots->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    int descents = 0;
    do {
        BL_TRY(descend_afresh(pilots, scales, transition, error));
        collect(pilots, &best);
    } while (!is_sure(&best) && ++descents < MOST_DESCENTS);
    BL_TRY(regroup(pilots, &best, transition, error));
    const bl_matrix *spread = transition->own;
    double size = bl_length(bl_stored(spread), spread->values);
    return size > SHORTEST_MOVE * scales->width ? BILLIARD_OK : bl_too_narrow(error);
}
