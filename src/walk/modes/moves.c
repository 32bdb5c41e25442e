#include "walk/modes/moves.h"

#include <math.h>

/* After this many, a slice has shrunk to within rounding of the present point. */
#define MOST_SHRINKS 100

bl_mover bl_mover_new(bl_pool *pool, size_t dimension, size_t components)
{
    return (bl_mover){.view = bl_standardised_new(pool, dimension),
                      .start = BL_NEW(pool, double, dimension + 1),
                      .fresh = BL_NEW(pool, double, dimension + 1),
                      .terms = BL_NEW(pool, double, components),
                      .fence = INFINITY};
}

static double look(bl_mover *mover, const bl_component *component, const bl_position *position)
{
    bool on_boundary = mover->probe.batch->on_boundary;
    mover->probe.chain->tally.work +=
        (on_boundary ? 2 : 1) * (BL_COMPONENT_WORK + 3 * bl_product_work(&component->inverse));
    return component->log_weight +
           bl_component_log_density(component, on_boundary, position, &mover->view);
}

/* Leaves each component's share of the density in `terms`, and the view of the component `last`. */
static double log_mixture(bl_mover *mover, const bl_mixture *mixture, size_t last,
                          const bl_position *position)
{
    double most = -INFINITY;
    for (size_t i = 1; i <= mixture->count; i++) {
        size_t k = (last + i) % mixture->count;
        mover->terms[k] = look(mover, &mixture->components[k], position);
        most = fmax(most, mover->terms[k]);
    }
    double sum = 0;
    for (size_t k = 0; k < mixture->count; k++) {
        sum += mover->terms[k] = exp(mover->terms[k] - most);
    }
    bl_scale(mixture->count, 1 / sum, mover->terms);
    return most + log(sum);
}

double bl_mixture_log_ratio(bl_mover *mover, const bl_mixture *mixture, const bl_position *position)
{
    return -position->energy - log_mixture(mover, mixture, 0, position);
}

size_t bl_covering_component(bl_mover *mover, const bl_mixture *envelope,
                             const bl_position *position)
{
    size_t k = 0;
    while (k < envelope->count &&
           look(mover, &envelope->components[k], position) < -position->energy) {
        k++;
    }
    return k;
}

/* A component, by the shares in `terms`. */
static size_t pick(bl_mover *mover, const bl_mixture *mixture)
{
    double left = bl_probe_uniform(mover->probe);
    size_t k = 0;
    while (k + 1 < mixture->count && (left -= mover->terms[k]) > 0) {
        k++;
    }
    return k;
}

/* Tries the point of component k with the standard coordinates in the chain's `work`. */
static billiard_status try_point(bl_mover *mover, const bl_mixture *mixture, size_t k,
                                 double *log_ratio, billiard_error *error)
{
    const bl_component *component = &mixture->components[k];
    bl_chain_state *chain = mover->probe.chain;
    size_t n = component->axes.rows;
    double time;
    bl_combine(&component->axes, chain->work, chain->velocity);
    bl_along(n, chain->velocity, 1, component->mean, chain->velocity);
    bl_along(n, chain->velocity, -1, component->centre, chain->velocity);
    chain->tally.work += 3 * bl_product_work(&component->axes);
    BL_TRY(bl_probe_try(mover->probe, component->centre, &time, error));
    *log_ratio = -INFINITY;
    if (chain->at.energy == INFINITY ||
        bl_covering_component(mover, &mover->known, &chain->at) < mover->known.count) {

        return BILLIARD_OK;
    }
    *log_ratio = -chain->at.energy - log_mixture(mover, mixture, k, &chain->at);
    if (mover->probe.batch->on_boundary) {
        *log_ratio -= bl_standardised_excess(&mover->view, n, 1 / time);
    }
    *log_ratio = *log_ratio > mover->fence ? -INFINITY : *log_ratio;
    return BILLIARD_OK;
}

billiard_status bl_propose_jump(bl_mover *mover, const bl_mixture *mixture, double *log_ratio,
                                billiard_error *error)
{
    for (size_t k = 0; k < mixture->count; k++) {
        mover->terms[k] = exp(mixture->components[k].log_weight);
    }
    bl_probe_gaussians(mover->probe, bl_probe_dimension(mover->probe), mover->probe.chain->work);
    return try_point(mover, mixture, pick(mover, mixture), log_ratio, error);
}

/* Draws the component that the chain's point came from and, on the boundary, its place on the ray.
 * Sets `start` to its standard coordinates there. */
static size_t attribute(bl_mover *mover, const bl_mixture *mixture, double *log_ratio)
{
    const bl_position *position = &mover->probe.chain->kept;
    size_t n = bl_probe_dimension(mover->probe);
    size_t last = mixture->count - 1;
    *log_ratio = -position->energy - log_mixture(mover, mixture, last, position);
    size_t k = pick(mover, mixture);
    if (k != last) {
        look(mover, &mixture->components[k], position);
    }
    double scale = 1;
    if (mover->probe.batch->on_boundary) {
        bl_probe_gaussians(mover->probe, 1, &scale);
        scale = mover->view.peak * exp(scale / sqrt(mover->view.precision));
        *log_ratio -= bl_standardised_excess(&mover->view, n, scale);
    }
    bl_along(n, mover->view.standard, scale - 1, mover->view.ray, mover->start);
    return k;
}

/* The elliptical slice sampler of Murray, Adams and MacKay (2010), which needs no step size. */
static billiard_status slice(bl_mover *mover, const bl_mixture *mixture, double *log_ratio,
                             billiard_error *error)
{
    bl_probe probe = mover->probe;
    size_t k = attribute(mover, mixture, log_ratio);
    bl_probe_gaussians(probe, bl_probe_dimension(probe), mover->fresh);
    double level = *log_ratio + log(bl_probe_uniform(probe));
    double angle = 2 * M_PI * bl_probe_uniform(probe);
    double ends[2] = {angle - 2 * M_PI, angle};
    for (int shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        double cosine = cos(angle);
        double sine = sin(angle);
        double trial;
        for (size_t j = 0; j < bl_probe_dimension(probe); j++) {
            probe.chain->work[j] = cosine * mover->start[j] + sine * mover->fresh[j];
        }
        BL_TRY(try_point(mover, mixture, k, &trial, error));
        if (trial > level) {
            *log_ratio = trial;
            bl_probe_accept(probe);
            break;
        }
        ends[angle > 0] = angle;
        angle = ends[0] + (ends[1] - ends[0]) * bl_probe_uniform(probe);
    }
    return BILLIARD_OK;
}

billiard_status bl_slice_and_jump(bl_mover *mover, const bl_mixture *mixture, size_t jumps,
                                  billiard_error *error)
{
    bl_tally *tally = &mover->probe.chain->tally;
    double work = tally->work;
    double log_ratio;
    BL_TRY(slice(mover, mixture, &log_ratio, error));
    for (size_t done = 0; done < jumps; done++) {
        double trial;
        BL_TRY(bl_propose_jump(mover, mixture, &trial, error));
        tally->moves++;
        if (trial > log_ratio + log(bl_probe_uniform(mover->probe))) {
            log_ratio = trial;
            bl_probe_accept(mover->probe);
            tally->accepted++;
        }
    }
    return bl_pulse_beat(mover->probe.batch->pulse, tally->work - work, error);
}
