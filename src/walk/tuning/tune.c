#include "walk/tuning/tune.h"

#include "walk/tuning/thinning.h"

#include <math.h>

/* A flight's time, in standard deviations of a coordinate. In a field it is about a quarter of a
 * Gaussian's period. Without one, it is the best on cubes and simplices alike. */
#define FIELD_FLIGHT 1.7
#define FREE_FLIGHT 2.45

/* A step on the clock may be as short as 0.6 of its mean, and this is the inverse. */
#define OUTLAST 1.7

/* A trial skips these rounds, in which the pilots still show the last tuning. */
#define SKIPPED_ROUNDS 2

/* A density can make a face rare and slow to leave, which only this much longer a trial sees. */
#define RARE_FACE_PATIENCE 30

/* Flights in a field are shortened a little below the first acceptance and much below the second.
 */
#define GOOD_ACCEPTANCE 0.7
#define POOR_ACCEPTANCE 0.3
#define SLIGHT_SHORTENING 1.35
#define STRONG_SHORTENING 2

/* A density that is not Gaussian gathers its rejections in a few places, where chains then stick,
 * so it needs this acceptance. */
#define CAREFUL_ACCEPTANCE 0.8

/* With no gradient a flight is only a random-walk proposal, so it shrinks by this factor. */
#define BLIND_SHORTENING 1.6

/* Bounds on the search for an acceptance, whose trials need only a few rounds. */
#define ACCEPTANCE_TRIALS 16
#define ACCEPTANCE_ROUNDS 6
#define MOST_KICKS 1000

/* Flights are lengthened by a factor between these. */
#define LEAST_LENGTHENING 1.3
#define MOST_LENGTHENING 4

/* A longer flight is kept if its shortfall falls faster than this power of its work rises. A
 * callback's gradient is dear, so there it must repay all its work. */
#define WORTHWHILE_POWER 0.4

double bl_output_work(const bl_frame *frame)
{
    return bl_product_work(&frame->axes) + bl_delivery_work(frame->axes.columns);
}

double bl_least_collisions(const bl_pilots *pilots, const bl_flight_scales *scales)
{
    double heaviest = scales->heaviest > 0 ? scales->heaviest : pilots->problem->tables.heaviest;
    return OUTLAST * heaviest / scales->mean_weight;
}

bl_rounded_transition bl_guess_flights(bl_pilots *pilots, const bl_walk *walk, bool uniform,
                                       const bl_flight_scales *scales)
{
    bl_rounded_transition guess = bl_pilots_transition(pilots, walk, uniform);
    guess.tuning.time =
        (bl_target_has_field(guess.target) ? FIELD_FLIGHT : FREE_FLIGHT) * scales->width;
    double collisions = guess.tuning.time * scales->rate;
    if (walk->on_boundary) {
        collisions = fmax(collisions, bl_least_collisions(pilots, scales));
        guess.tuning.time = scales->mean_weight * collisions;
    }
    guess.tuning.limit = bl_collision_limit(collisions);
    return guess;
}

double bl_leg_shortening(const bl_pilots *pilots)
{
    double accepted = pilots->tally.accepted / pilots->tally.moves;
    double good =
        bl_target_has_gradients(&pilots->problem->target) ? CAREFUL_ACCEPTANCE : GOOD_ACCEPTANCE;
    return accepted > good ? 1 : accepted > POOR_ACCEPTANCE ? SLIGHT_SHORTENING : STRONG_SHORTENING;
}

billiard_status bl_tune_acceptance(bl_pilots *pilots, bl_rounded_transition *transition,
                                   billiard_error *error)
{
    bl_tuning *tuning = &transition->tuning;
    bool smooth = bl_target_is_smooth(transition->target);
    for (int tries = 0; tries < ACCEPTANCE_TRIALS && tuning->kicks <= MOST_KICKS; tries++) {
        BL_TRY(bl_pilots_try(pilots, transition, 0, ACCEPTANCE_ROUNDS, error));
        double factor = bl_leg_shortening(pilots);
        if (factor < (smooth ? SLIGHT_SHORTENING : STRONG_SHORTENING)) {
            break;
        }
        if (smooth) {
            tuning->kicks = (size_t)ceil(factor * (double)tuning->kicks);
        } else {
            tuning->time /= BLIND_SHORTENING;
        }
    }
    return BILLIARD_OK;
}

typedef struct candidate {
    bl_pilots *pilots;
    bl_rounded_transition transition;
} candidate;

static billiard_status run_trial(void *data, size_t thin, double work, bl_trial *trial,
                                 billiard_error *error)
{
    candidate *self = data;
    bl_pilots *pilots = self->pilots;
    bl_rounded_transition *transition = &self->transition;
    bool has_rare_faces =
        transition->base.walk->on_boundary && !bl_target_is_uniform(transition->target);
    work += bl_output_work(&pilots->problem->rounded.frame);
    size_t rounds =
        bl_trial_rounds(pilots->dimension, has_rare_faces ? work / RARE_FACE_PATIENCE : work);
    transition->thin = thin;
    BL_TRY(bl_pilots_try(pilots, transition, SKIPPED_ROUNDS, rounds, error));
    trial->work = bl_pilots_work(pilots);
    return bl_pilots_autocorrelation(pilots, &trial->mixing, error);
}

static bool has_room_to_lengthen(const candidate *self)
{
    const bl_pilots *pilots = self->pilots;
    double steps = (double)(pilots->rounds * BL_PILOTS) * (double)self->transition.thin;
    /* A flight crosses a round body in about as many collisions as it has dimensions. */
    return pilots->tally.collisions / steps < 200 * (10 + (double)pilots->dimension);
}

/* A flight that is twice as long goes twice as far, where two flights go only 1.4 times as far. But
 * that stops at some length: on a ball, only a fresh velocity changes the distance from the centre.
 */
static billiard_status lengthen(candidate *self, bl_trial *best, billiard_error *error)
{
    while (best->mixing.draws_per_ess > BL_GOOD_MIXING && has_room_to_lengthen(self)) {
        double factor = fmin(fmax(sqrt(bl_shortfall(best)), LEAST_LENGTHENING), MOST_LENGTHENING);
        candidate longer = *self;
        bl_tuning *tuning = &longer.transition.tuning;
        tuning->time *= factor;
        tuning->kicks = (size_t)ceil(factor * (double)tuning->kicks);
        tuning->limit = bl_collision_limit(factor * (double)tuning->limit / BL_COLLISION_MARGIN);
        bl_trial next;
        BL_TRY(run_trial(&longer, longer.transition.thin, factor * best->work, &next, error));
        double power = bl_target_has_gradients(longer.transition.target) ? 1 : WORTHWHILE_POWER;
        bool gains = bl_shortfall(&next) * pow(next.work / best->work, power) < bl_shortfall(best);
        if (!gains && next.mixing.draws_per_ess > BL_GOOD_MIXING) {
            break;
        }
        *self = longer;
        *best = next;
    }
    return BILLIARD_OK;
}

/* Hands over the transition, with the pilots as its starts. */
static billiard_status offer(const candidate *self, bl_tuned *tuned, billiard_error *error)
{
    const bl_pilots *pilots = self->pilots;
    const bl_frame *frame = &pilots->problem->rounded.frame;
    tuned->transition = (bl_transition *)bl_rounded_keep(&self->transition);
    if (tuned->transition == NULL) {
        return BL_NO_MEMORY(error);
    }
    bl_pool *pool = &tuned->transition->pool;
    double *mean = BL_NEW(pool, double, pilots->dimension);
    tuned->starts = bl_chains_new(pool, BL_PILOTS, pilots->chains.state_size);
    tuned->centre = BL_NEW(pool, double, frame->axes.columns);
    tuned->weight = bl_frame_weights(pool, frame);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < BL_PILOTS; c++) {
        bl_chains_copy(&pilots->chains, c, &tuned->starts, c);
    }
    size_t draws = pilots->rounds * BL_PILOTS;
    for (size_t r = 0; r < draws; r++) {
        bl_along(pilots->dimension, mean, 1 / (double)draws, pilots->record + r * pilots->dimension,
                 mean);
    }
    bl_frame_point(frame, mean, tuned->centre);

    return BILLIARD_OK;
}

billiard_status bl_tune(bl_pilots *pilots, bl_rounded_transition guess, bl_tuning_rules rules,
                        double rival, bl_tuned *tuned, billiard_error *error)
{
    candidate self = {pilots, guess};
    BL_TRY(bl_pilots_try(pilots, &self.transition, 0, 1, error));
    if (guess.base.is_single_point) {
        *tuned = (bl_tuned){.thin = 1, .mixes = true, .decisive = true};
        return offer(&self, tuned, error);
    }
    if (bl_pilots_work(pilots) > rival) {
        return BILLIARD_OK;
    }
    bl_trial first;
    BL_TRY(run_trial(&self, guess.thin, bl_pilots_work(pilots), &first, error));
    BL_TRY(rules.lengthens ? lengthen(&self, &first, error) : BILLIARD_OK);
    bl_thinning_search search = {.run_trial = run_trial,
                                 .data = &self,
                                 .unit = rules.unit,
                                 .most = rules.most_thinning,
                                 .output_work = bl_output_work(&pilots->problem->rounded.frame),
                                 .rival = rival};
    tuned->thin = guess.thin;
    BL_TRY(bl_find_thinning(&search, first, tuned, error));
    return offer(&self, tuned, error);
}

void bl_withdraw(bl_tuned *tuned)
{
    bl_transition_free(tuned->transition);
    *tuned = (bl_tuned){0};
}
