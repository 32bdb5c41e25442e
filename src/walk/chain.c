/* One published chain: a batch of one chain, in a rounded body with no rounding. */
#include "walk/lattice.h"
#include "walk/rounded/boundary_step.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

/* How far from the boundary a start on it may be, relative to its distance from the centre. */
#define START_TOLERANCE 1e-6

/* A start is drawn in by this share, since from exactly a corner almost every ray leads out. */
#define INSET 1e-12

struct billiard_chain {
    bl_pool pool;
    const billiard_body *body;
    const bl_walk *walk;
    bl_rounded_body rounded;
    bl_walk_tables tables;
    bl_target uniform;
    bl_rounded_batch batch;
    double unit; /* The user's length of the rounded body's unit. */
    double step_length;
    size_t steps_to_refresh;
    double *point, *normal; /* In the user's coordinates, computed when they are asked for. */
    bool point_is_current;
    double *work;
    void *scratch; /* Of the body's own oracles. */
};

static bool on_lattice(const billiard_chain *chain)
{
    return chain->walk->number == BILLIARD_LATTICE_WALK;
}

static billiard_status check_inside(billiard_chain *chain, const double *x, const char *complaint,
                                    billiard_error *error)
{
    const bl_shape *shape = chain->body->shape;
    bool inside = false;
    BL_TRY(shape->oracles->contains(shape, x, &inside, chain->scratch, error));
    return inside ? BILLIARD_OK : BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "%s", complaint);
}

static billiard_status place_on_lattice(billiard_chain *chain, const double *start,
                                        billiard_error *error)
{
    size_t variables = chain->body->info.variables;
    for (size_t j = 0; j < variables; j++) {
        chain->work[j] = round(start != NULL ? start[j] : chain->rounded.frame.origin[j]);
        if (start != NULL && chain->work[j] != start[j]) {
            return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "start[%zu] is not an integer", j);
        }
    }
    BL_TRY(check_inside(chain, chain->work,
                        "the integer point nearest to the body's centre is outside: give a start",
                        error));
    memcpy(chain->point, chain->work, variables * sizeof(double));
    chain->point_is_current = true;
    return BILLIARD_OK;
}

/* The ray from the origin through the start finds its face. */
static billiard_status place_on_boundary(billiard_chain *chain, bool given, billiard_error *error)
{
    bl_rounded_batch *batch = &chain->batch;
    bl_chain_state *state = batch->chains;
    size_t dimension = chain->tables.dimension;
    for (size_t j = 0; j < dimension; j++) {
        state->velocity[j] = given ? state->at.point[j] : sin((double)(j + 1));
    }
    double time = INFINITY;
    if (bl_length(dimension, state->velocity) > 1e-30) {
        bl_active_aim(batch, &batch->all);
        BL_TRY(bl_chain_land_from_origin(batch, state, &time, error));
    }
    if (given && fabs(time - 1) > START_TOLERANCE) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the start is not on the boundary");
    }
    return BILLIARD_OK;
}

/* Returns the chain to where it was kept if it is rejected or `status` is a failure. */
static billiard_status conclude_move(billiard_chain *chain, billiard_status status)
{
    bl_chain_state *state = chain->batch.chains;
    state->rejected = state->rejected || status != BILLIARD_OK;
    bl_batch_settle(&chain->batch, true, NULL);
    chain->steps_to_refresh = 1024 + 16 * chain->tables.dimension;
    return status;
}

static billiard_status place(billiard_chain *chain, const double *start, billiard_error *error)
{
    bl_rounded_batch *batch = &chain->batch;
    double *point = batch->chains->at.point;
    bl_batch_keep(batch);
    bl_frame_coordinates(&chain->rounded.frame, start != NULL ? start : chain->rounded.frame.origin,
                         point, chain->work);
    billiard_status status =
        batch->on_boundary ? place_on_boundary(chain, start != NULL, error) : BILLIARD_OK;
    /* The body's own test of membership may allow more rounding than a walk does. */
    double inset = start != NULL ? INSET : 0;
    for (int tries = 0; status == BILLIARD_OK && tries < 5; tries++, inset *= 30) {
        bl_scale(chain->tables.dimension, 1 - inset, point);
        bl_active_refresh(batch, &batch->all);
        if (chain->tables.kernels->within(&chain->tables.walls, batch->chains->flight.slack, 0)) {
            break;
        }
    }
    BL_TRY(conclude_move(chain, status));
    if (batch->chains->rejected) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the start is outside the body");
    }
    chain->point_is_current = start != NULL;
    if (start != NULL) {
        memmove(chain->point, start, chain->body->info.variables * sizeof(double));
    }
    return BILLIARD_OK;
}

billiard_status billiard_chain_reset(billiard_chain *chain, const double *start,
                                     billiard_error *error)
{
    BL_GIVEN(chain, error);
    if (start != NULL) {
        BL_TRY(bl_check_finite("start", start, chain->body->info.variables, error));
        BL_TRY(check_inside(chain, start, "the start is outside the body", error));
    }
    BL_TRY(on_lattice(chain) ? place_on_lattice(chain, start, error) : place(chain, start, error));
    chain->step_length = 0;
    return BILLIARD_OK;
}

static billiard_status check_walk(const billiard_body *body, const bl_walk *walk,
                                  billiard_error *error)
{
    BL_REQUIRE(walk != NULL, error, "a chain needs a named walk");
    if (walk->step == NULL && walk->number != BILLIARD_LATTICE_WALK) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s needs tuning: use a sampler",
                       walk->name);
    }
    if (walk->number == BILLIARD_LATTICE_WALK && body->info.dimension < body->info.variables) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the lattice walk needs a body of full dimension");
    }
    if (walk->domain == BILLIARD_BOUNDARY && body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "a single point has no boundary");
    }
    return BILLIARD_OK;
}

static billiard_status build(billiard_chain *chain, const double *start, billiard_error *error)
{
    bl_pool *pool = &chain->pool;
    const billiard_body *body = chain->body;
    bl_rounded_body own = bl_own_rounding(body);
    BL_TRY(bl_rounded_unrounded(pool, body, &own, &chain->rounded, error));
    BL_TRY(bl_tables_new(pool, &chain->rounded, &chain->tables, error));
    bl_batch_init(pool, &chain->tables, &chain->uniform, 1, &chain->batch);
    chain->point = BL_NEW(pool, double, body->info.variables);
    chain->normal = BL_NEW(pool, double, body->info.variables);
    chain->work = BL_NEW(pool, double, 2 * body->info.variables);
    chain->scratch = BL_NEW(pool, char, body->shape->scratch_bytes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    chain->unit = body->info.dimension > 0 ? 1 / chain->rounded.frame.inverse.values[0] : 1;
    chain->batch.all.count = 1;
    chain->batch.on_boundary = chain->walk->domain == BILLIARD_BOUNDARY;
    return billiard_chain_reset(chain, start, error);
}

billiard_status billiard_chain_new(billiard_chain **chain, const billiard_body *body,
                                   billiard_walk walk, const double *start, billiard_error *error)
{
    BL_GIVEN(chain, error);
    *chain = NULL;
    BL_TRY(bl_body_check(body, error));
    BL_TRY(check_walk(body, bl_walk_numbered(walk), error));
    bl_pool pool = {0};
    billiard_chain *made = BL_NEW(&pool, billiard_chain, 1);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    *made = (billiard_chain){
        .pool = pool, .body = bl_body_retain(body), .walk = bl_walk_numbered(walk)};
    fenv_t host;
    feholdexcept(&host);
    billiard_status status = build(made, start, error);
    fesetenv(&host);
    if (status != BILLIARD_OK) {
        billiard_chain_free(made);
        return status;
    }
    *chain = made;
    return BILLIARD_OK;
}

void billiard_chain_free(billiard_chain *chain)
{
    if (chain != NULL) {
        billiard_body_free((billiard_body *)chain->body);
        bl_pool_free(&chain->pool);
    }
}

billiard_status billiard_chain_step(billiard_chain *chain, const gsl_rng *rng,
                                    billiard_error *error)
{
    BL_GIVEN(chain, error);
    BL_GIVEN(rng, error);
    if (on_lattice(chain)) {
        return bl_lattice_step(chain->body->shape, rng, chain->point, &chain->step_length,
                               chain->scratch, error);
    }
    bl_rounded_batch *batch = &chain->batch;
    if (chain->tables.dimension == 0) {
        return BILLIARD_OK;
    }
    /* Only a curved shape can fail or lose a step, so walls alone need no place kept. */
    bool curved = chain->tables.curved != NULL;
    if (curved) {
        bl_batch_keep(batch);
    }
    double length = 0;
    batch->chains->rejected = false;
    billiard_status status = chain->walk->step(batch, rng, &length, error);
    chain->point_is_current = false;
    if (status != BILLIARD_OK || batch->chains->rejected) {
        chain->step_length = 0;
        return curved ? conclude_move(chain, status) : status;
    }
    chain->step_length = length * chain->unit;
    if (--chain->steps_to_refresh == 0) {
        bl_batch_keep(batch);
        conclude_move(chain, BILLIARD_OK);
    }
    return BILLIARD_OK;
}

const double *billiard_chain_point(billiard_chain *chain)
{
    if (chain == NULL) {
        return NULL;
    }
    if (!chain->point_is_current) {
        bl_user_points(chain->body, &chain->rounded.frame, 1, chain->batch.chains->at.point, 0,
                       chain->point, 0);
        chain->point_is_current = true;
    }
    return chain->point;
}

const double *billiard_chain_normal(billiard_chain *chain)
{
    if (chain == NULL || !chain->batch.on_boundary) {
        return NULL;
    }
    bl_combine(&chain->rounded.frame.basis, chain->batch.chains->at.normal, chain->normal);
    return chain->normal;
}

size_t billiard_chain_facet(const billiard_chain *chain)
{
    return chain != NULL && chain->batch.on_boundary ? chain->batch.chains->at.facet
                                                     : BILLIARD_NO_FACET;
}

double billiard_chain_step_length(const billiard_chain *chain)
{
    return chain != NULL ? chain->step_length : 0;
}
