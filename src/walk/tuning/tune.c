#include "walk/tuning/tune.h"

#include "walk/tuning/autocorrelation.h"

#include <math.h>

/* Draws per effective draw: what tuning aims at, accepts, and accepts at first sight. The promise
 * is 4, which leaves room for the noise of a short trial, and costs little: a longer wait is nearly
 * repaid by better draws. */
#define AIM 1.7
#define GOOD 2.2
#define CLEAR 1.6

/* Work, in cycles. A trial grows longer until it costs CHEAP. Past DEAR a trial is replaced by
 * extrapolation if the last one decorrelated enough to allow it, and past RUINOUS in any case. */
#define CHEAP 1e6
#define DEAR 3e9
#define RUINOUS 3e10

#define LEAST_ROUNDS 32
#define MOST_ROUNDS 256

typedef struct trial {
    bl_autocorrelation mixing;
    double work;       /* Of a draw. */
    double collisions; /* In a step. */
    double shortfall;  /* How many times faster the chains should forget. */
} trial;

double bl_output_work(const bl_pilots *pilots)
{
    return bl_product_work(&pilots->problem->rounded.frame.axes) + 60 +
           3 * (double)pilots->body->info.variables;
}

/* A longer trial pays where it is cheap beside the work of a real run. */
static size_t rounds_for(const bl_pilots *pilots, const bl_rounded_transition *transition,
                         double work)
{
    double size = (double)pilots->chains.dimension;
    double rounds =
        CHEAP * fmax(1, size * size / 200) / (BL_PILOTS * (work + bl_output_work(pilots)));
    /* A density can make a face rare and slow to leave, which only a long trial sees. */
    bool has_rare_faces =
        transition->walk->domain == BILLIARD_BOUNDARY && !bl_target_is_uniform(transition->target);
    return (size_t)fmin(fmax((has_rare_faces ? 30 : 1) * rounds, LEAST_ROUNDS), MOST_ROUNDS);
}

static billiard_status run_trial(bl_pilots *pilots, const bl_rounded_transition *transition,
                                 double expected_work, trial *result, billiard_error *error)
{
    BL_TRY(
        bl_pilots_try(pilots, transition, 2, rounds_for(pilots, transition, expected_work), error));
    BL_TRY(bl_pilots_autocorrelation(pilots, &result->mixing, error));
    double steps = (double)(pilots->rounds * BL_PILOTS) * (double)transition->tuning.thin;
    double correlation = fmin(fmax(result->mixing.correlation, 1e-3), 1 - 1e-12);
    result->work = bl_pilots_work(pilots);
    result->collisions = pilots->tally.collisions / steps;
    result->shortfall =
        fmax(log((AIM - 1) / (AIM + 1)) / log(correlation), result->mixing.draws_per_ess / AIM);
    return BILLIARD_OK;
}

bl_rounded_transition bl_guess_transition(bl_pilots *pilots, const bl_walk *walk, bool uniform,
                                          const bl_flight_scales *scales)
{
    bl_rounded_transition transition = bl_pilots_transition(pilots, walk, uniform);
    bl_tuning *tuning = &transition.tuning;
    size_t dimension = pilots->chains.dimension;
    /* A quarter of a Gaussian's period; without a field, the best on cubes and simplices alike. */
    tuning->time = (transition.target->slope != NULL ? 1.7 : 2.45) * scales->width;
    double collisions = tuning->time * scales->rate;
    if (walk->domain == BILLIARD_BOUNDARY) {
        /* Even the shortest step outlasts the longest collision, so that no draw repeats. */
        double heaviest = scales->heaviest > 0 ? scales->heaviest : transition.tables->heaviest;
        double least = 1.7 * heaviest / scales->mean_weight;
        collisions = fmax(walk->flies ? collisions : (double)dimension, least);
        tuning->time = scales->mean_weight * (walk->flies ? collisions : 1);
    }
    if (!walk->flies) {
        tuning->thin = walk->domain == BILLIARD_BOUNDARY
                           ? (size_t)fmin(ceil(collisions), 100 * (double)dimension)
                           : dimension;
    }
    tuning->limit = bl_collision_limit(collisions);
    return transition;
}

double bl_leg_shortening(const bl_pilots *pilots)
{
    double accepted = pilots->tally.accepted / pilots->tally.moves;
    return accepted > 0.7 ? 1 : accepted > 0.3 ? 1.35 : 2;
}

billiard_status bl_tune_acceptance(bl_pilots *pilots, bl_rounded_transition *transition,
                                   billiard_error *error)
{
    bl_tuning *tuning = &transition->tuning;
    bool smooth = transition->target->log_density == NULL;
    for (int tries = 0; tries < 16 && tuning->kicks <= 1000; tries++) {
        BL_TRY(bl_pilots_try(pilots, transition, 0, 6, error));
        double factor = bl_leg_shortening(pilots);
        if (factor < (smooth ? 1.1 : 2)) {
            break;
        }
        if (smooth) {
            tuning->kicks = (size_t)ceil(factor * (double)tuning->kicks);
        } else {
            tuning->time /= 1.6;
        }
    }
    return BILLIARD_OK;
}

/* A flight that is twice as long goes twice as far, where two flights go only 1.4 times as far. But
 * that stops at some length: on a ball, only a fresh velocity changes the distance from the centre.
 */
static billiard_status lengthen(bl_pilots *pilots, bl_rounded_transition *transition, trial *best,
                                billiard_error *error)
{
    double most_collisions = 2000 + 200 * (double)pilots->chains.dimension;
    while (best->mixing.draws_per_ess > GOOD && best->collisions < most_collisions) {
        double factor = fmin(fmax(sqrt(best->shortfall), 1.3), 4);
        bl_rounded_transition longer = *transition;
        longer.tuning.time *= factor;
        longer.tuning.kicks = (size_t)ceil(factor * (double)transition->tuning.kicks);
        longer.tuning.limit = bl_collision_limit(factor * (double)transition->tuning.limit / 50);
        trial next;
        BL_TRY(run_trial(pilots, &longer, factor * best->work, &next, error));
        bool gains = next.shortfall * pow(next.work / best->work, 0.4) < best->shortfall;
        if (!gains && next.mixing.draws_per_ess > GOOD) {
            break;
        }
        *transition = longer;
        *best = next;
    }
    return BILLIARD_OK;
}

static double most_thinning(const bl_rounded_transition *transition)
{
    double size = (double)transition->tables->dimension;
    bool whole_steps = transition->walk->flies || transition->tuning.spread.values != NULL;
    return whole_steps ? 300 + 30 * size : 20000 + 100 * size * size;
}

static size_t whole_thinning(const bl_rounded_transition *transition, double thin)
{
    double unit = transition->walk->sweeps ? (double)transition->tables->dimension : 1;
    return (size_t)fmin(ceil(thin / unit) * unit, BILLIARD_MAX_THIN);
}

/* A narrow pass may be luck, and tuning stops at the first pass: so it has to be repeated. */
static billiard_status confirm(bl_pilots *pilots, const bl_rounded_transition *transition,
                               trial *result, billiard_error *error)
{
    double mixing = result->mixing.draws_per_ess;
    if (mixing > CLEAR && mixing <= GOOD && result->work * LEAST_ROUNDS * BL_PILOTS < DEAR / 10) {
        trial again;
        BL_TRY(run_trial(pilots, transition, result->work, &again, error));
        *result = again.mixing.draws_per_ess > mixing ? again : *result;
    }
    return BILLIARD_OK;
}

static billiard_status thin_out(bl_pilots *pilots, trial now, double rival, bl_rounded_tuned *tuned,
                                billiard_error *error)
{
    bl_rounded_transition *transition = &tuned->transition;
    for (;;) {
        double thin = (double)transition->tuning.thin;
        BL_TRY(confirm(pilots, transition, &now, error));
        tuned->mixes = now.mixing.draws_per_ess <= GOOD;
        double needed = tuned->mixes ? thin : thin * fmax(now.shortfall, 1.25);
        tuned->work = now.work * needed / thin;
        tuned->work_per_ess = (tuned->work + bl_output_work(pilots)) *
                              (tuned->mixes ? fmax(1, now.mixing.draws_per_ess) : AIM);
        if (tuned->mixes || tuned->work_per_ess > rival || thin >= most_thinning(transition)) {
            return BILLIARD_OK;
        }
        size_t next =
            whole_thinning(transition, fmin(fmin(needed, 16 * thin), most_thinning(transition)));
        double next_work = now.work * (double)next / thin;
        double cost = next_work * LEAST_ROUNDS * BL_PILOTS;
        if (cost > RUINOUS ||
            (cost > DEAR && (now.shortfall < 4 || needed > 100 * most_thinning(transition)))) {
            /* Slow parts hide behind fast ones at short lags, hence the margin. */
            tuned->mixes = needed <= most_thinning(transition);
            tuned->work *= 1.4;
            transition->tuning.thin = whole_thinning(transition, 1.4 * needed);
            return BILLIARD_OK;
        }
        transition->tuning.thin = next;
        BL_TRY(run_trial(pilots, transition, next_work, &now, error));
    }
}

billiard_status bl_tune(bl_pilots *pilots, const bl_rounded_transition *guess, double rival,
                        bl_rounded_tuned *tuned, billiard_error *error)
{
    *tuned = (bl_rounded_tuned){.transition = *guess};
    bl_rounded_transition *transition = &tuned->transition;
    bool inside = transition->walk->domain == BILLIARD_INTERIOR;
    if (transition->walk->flies && inside && !bl_target_is_uniform(transition->target)) {
        BL_TRY(bl_tune_acceptance(pilots, transition, error));
    }
    trial first;
    BL_TRY(bl_pilots_try(pilots, transition, 0, 1, error));
    if (bl_pilots_work(pilots) > rival) {
        return BILLIARD_OK;
    }
    BL_TRY(run_trial(pilots, transition, bl_pilots_work(pilots), &first, error));
    if (transition->walk->flies && transition->target->log_density == NULL &&
        (inside || transition->target->slope == NULL || transition->tuning.leg > 0)) {
        BL_TRY(lengthen(pilots, transition, &first, error));
    }
    BL_TRY(thin_out(pilots, first, rival, tuned, error));
    if (!tuned->mixes) {
        /* The run will be refused anyway, so it may as well be quick. */
        transition->tuning.thin = guess->tuning.thin;
        tuned->work = first.work;
    }
    return BILLIARD_OK;
}
