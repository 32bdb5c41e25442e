/* Hops between the faces of a polytope, for a Gaussian whose mean is well inside. Each step
 * proposes an independent draw, in coordinates that make the Gaussian standard. */
#include "walk/tuning/density_fit.h"
#include "walk/tuning/shared_pilots.h"

#include <math.h>

/* Hops that are accepted less often than this lose to flights. */
#define LEAST_ACCEPTANCE 0.02

/* The first guess at the thinning gives about this many accepted hops. */
#define HOPS_PER_DRAW 1.5

#define TRIAL_ROUNDS 32

extern const bl_walk bl_face_hops;

/* Sums up the masses that a standard normal law gives the walls' planes, by the user's area. Entry
 * 2 i ends with the upper side of row i, and the next with its lower side. */
static billiard_status build_tables(bl_transition *transition, billiard_error *error)
{
    bl_rounded_transition *self = (bl_rounded_transition *)transition;
    const bl_walk_tables *tables = &self->problem->tables;
    const bl_walls *walls = &tables->walls;
    if (tables->curved != NULL || walls->rows == 0 || self->target->hessian.values == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged: its walk is impossible");
    }
    if (self->own != NULL) {
        return BILLIARD_OK;
    }
    double *masses = self->own = BL_NEW(&self->problem->pool, double, 2 * walls->normals.rows);
    double sum = 0;
    for (size_t side = 0; masses != NULL && side < 2 * walls->normals.rows; side++) {
        size_t row = side / 2;
        double distance = side % 2 == 0 ? walls->upper[row] : walls->width[row] - walls->upper[row];
        double excess =
            fmax(0, distance - tables->nearest_wall) * (distance + tables->nearest_wall);
        masses[side] = sum += walls->weight[row] / tables->heaviest * exp(-excess / 2);
    }
    return masses == NULL ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

/* With no tolerance, which would count the common part of two nearly coincident walls twice. */
static bool is_nearest(const bl_walls *walls, const double *slack, size_t own)
{
    double least = fmin(slack[own], walls->width[own] - slack[own]);
    bool nearest = true;
    for (size_t row = 0; row < walls->normals.rows; row++) {
        double room = walls->width[row] - slack[row];
        room = slack[row] < room ? slack[row] : room;
        nearest &= row < own ? room > least : room >= least;
    }
    return nearest;
}

/* A draw from the standard normal law on the walls' whole planes. On the boundary that is the
 * target, so the draw is accepted whenever it is there. */
static billiard_status hop(bl_rounded_batch *batch, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    const bl_walls *walls = &tables->walls;
    const double *masses = batch->own;
    size_t last = 2 * walls->normals.rows - 1;
    bl_batch_gaussians(batch, 0);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        double mass = batch->uniform[i][0] * masses[last];
        size_t side = 0;
        while (side < last && masses[side] < mass) {
            side++;
        }
        size_t row = side / 2;
        double level = walls->upper[row] - (side % 2 == 0 ? 0 : walls->width[row]);
        const double *normal = bl_row(&walls->normals, row);
        bl_along(tables->dimension, chain->velocity,
                 level - bl_dot(tables->dimension, normal, chain->velocity), normal,
                 chain->at.point);
        bl_chain_face_wall(tables, chain, row, side % 2 == 1);
        chain->flight.row = row;
    }
    bl_active_refresh(batch, &batch->all);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->rejected = !is_nearest(walls, chain->flight.slack, chain->flight.row);
    }
    return bl_batch_judge(batch, true, error);
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    for (size_t done = 0; done < steps; done++) {
        bl_batch_next_step(batch);
        bl_batch_keep(batch);
        bl_batch_uniforms(batch);
        BL_TRY(hop(batch, error));
    }
    return BILLIARD_OK;
}

static bool applies(const bl_request *request)
{
    const billiard_options *options = request->options;
    return bl_density_curves(request->density) && bl_density_is_quadratic(request->density) &&
           !options->no_rounding && request->body->info.dimension > 1;
}

/* The second whitening removes the errors of the first, which far walls would magnify. */
static billiard_status try_hops(bl_pilots *pilots, bl_tuned *tuned, billiard_error *error)
{
    bool white = pilots->problem->tables.curved == NULL && pilots->problem->tables.walls.rows > 0;
    for (int pass = 0; white && pass < 2; pass++) {
        BL_TRY(bl_whiten(pilots, &white, error));
    }
    if (!white) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_check_resolution(pilots, error));
    BL_TRY(bl_pilots_land(pilots, error));
    bl_rounded_transition hops = bl_pilots_transition(pilots, &bl_face_hops, false);
    BL_TRY(bl_pilots_try(pilots, &hops, 0, TRIAL_ROUNDS, error));
    double accepted = pilots->tally.accepted / pilots->tally.moves;
    if (accepted < LEAST_ACCEPTANCE) {
        return BILLIARD_OK;
    }
    hops.thin = (size_t)ceil(HOPS_PER_DRAW / accepted - 1);
    BL_TRY(bl_pilots_try(pilots, &hops, TRIAL_ROUNDS, 1, error));
    BL_TRY(bl_tune(pilots, hops, bl_rules_for_long_steps(pilots->dimension, false), INFINITY, tuned,
                   error));
    if (!tuned->mixes) {
        bl_withdraw(tuned);
        return BILLIARD_OK;
    }
    tuned->decisive = true;
    return bl_check_energies(pilots, error);
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    (void)rival;
    bl_pilots *pilots;
    billiard_status status = bl_pilots_new(&pilots, warmup, error);
    status = status == BILLIARD_OK ? try_hops(pilots, tuned, error) : status;
    bl_pilots_free(pilots);
    return status;
}

const bl_walk bl_face_hops = {.name = "face-hops",
                              .number = BILLIARD_SPECULAR_BILLIARD,
                              .is_variant = true,
                              .on_boundary = true,
                              .applies = applies,
                              .tune = tune,
                              .build_tables = build_tables,
                              .advance = advance,
                              BL_ROUNDED_WALK};
