/* A batch of chains in a rounded body, and the moves from which its walks are made. Walls go
 * through the kernels, with cached slacks, and anything else through its oracles, so such a walk
 * works on any body. */
#ifndef BL_WALK_ROUNDED_BATCH_H
#define BL_WALK_ROUNDED_BATCH_H

#include "core/pulse.h"
#include "density/target.h"
#include "walk/rounded/tables.h"
#include "walk/transition.h"

#define BL_SPARE_UNIFORMS 8

/* Slacks are computed afresh after this many steps, before rounding errors add up. */
#define BL_STEPS_PER_REFRESH 1024

/* How far a step goes. A walk uses those of the fields that mean something to it. */
typedef struct bl_tuning {
    double time;  /* The mean length of a step, in time or on the clock. */
    size_t limit; /* The most collisions in a step. */
    size_t
        kicks;  /* In a density's field, a flight's legs. On the boundary it is the most of them, */
    double leg; /* and this is the time of each. */
} bl_tuning;

typedef struct bl_position {
    double *point;
    double *normal; /* On the boundary: the unit inward normal, the face and its clock weight. */
    size_t facet;
    double weight;
    double energy, callback_energy; /* The whole, and the callback's part of it. */
} bl_position;

typedef struct bl_chain_state {
    bl_position at, kept; /* `kept` is where a rejected move returns to. */
    bool rejected;        /* The move in progress must be rejected. */
    double log_odds;      /* What the move adds to its Metropolis ratio, besides the energies. */
    double pace;          /* A random factor near 1 on the times of a flight, against periods. */
    double *velocity;     /* With room for one more number. */
    double *gradient, *work;
    bl_flight flight; /* Also holds the slacks, and the speeds of the velocity. */
    void *scratch;    /* Of the curved shape. */
    bl_stream own;    /* For moves that use varying amounts of randomness. */
    double spare[BL_SPARE_UNIFORMS];
    size_t spares;
    bl_tally tally;
} bl_chain_state;

/* Some of a batch's chains. */
typedef struct bl_active_chains {
    size_t count;
    bl_chain_state *chains[BL_BATCH_WIDTH];
} bl_active_chains;

typedef struct bl_rounded_batch {
    const bl_walk_tables *tables;
    const bl_target *target;
    const bl_tuning *tuning;
    const void *own; /* What the walk keeps for itself. */
    bool on_boundary;
    bool weighing; /* Find each collision's weight, also off the clock. */
    bl_active_chains all;
    bl_chain_state *chains;
    size_t stride;    /* Between one chain's point, or velocity, and the next's. */
    bl_stream stream; /* Chain i has the number `first_chain + i`. */
    bl_pulse *pulse;  /* May be NULL. */
    double beaten;    /* The chains' work at the last bl_batch_beat(). */
    double uniform[BL_BATCH_WIDTH][2];
    bl_matrix trials;                     /* With general factors: the points of one call, */
    double *user_points, *user_gradients; /* and room for it in the user's variables. */
    double *lane_points, *lane_slacks;    /* For the sweep kernel, if the tables have its axes. */
} bl_rounded_batch;

/* Room for `width` chains, which start at the origin. Check `pool->failed`. */
void bl_batch_init(bl_pool *pool, const bl_walk_tables *tables, const bl_target *target,
                   size_t width, bl_rounded_batch *batch);

/* Takes up the first `count` chains, whose points, normals and facets have been set. */
billiard_status bl_batch_start(bl_rounded_batch *batch, size_t count, billiard_error *error);

/* Finds the general factors' energy for each chain in one call: at its point or, unless `times` is
 * NULL, that far along its velocity. `with_gradients` also sets each chain's `gradient` to theirs,
 * or to 0 where the density is. */
billiard_status bl_active_call(const bl_rounded_batch *batch, const bl_active_chains *active,
                               const double *times, bool with_gradients, double *energies,
                               billiard_error *error);

/* Begins a walk's `advance`. */
static inline bl_rounded_batch *bl_batch_begin(void *batch, bl_stream stream)
{
    ((bl_rounded_batch *)batch)->stream = stream;
    return batch;
}

/* Sets the energies at the chain's point. */
billiard_status bl_chain_find_energy(const bl_rounded_batch *batch, bl_chain_state *chain,
                                     billiard_error *error);

/* Beats the pulse with the chains' work since the last call. Every settled move does this. */
billiard_status bl_batch_beat(bl_rounded_batch *batch, billiard_error *error);

/* Opens a walk's step: takes fresh random streams. */
void bl_batch_next_step(bl_rounded_batch *batch);

/* Fills each velocity with `dimension + extra` standard normal numbers. */
void bl_batch_gaussians(bl_rounded_batch *batch, size_t extra);

/* Fills `uniform`. */
void bl_batch_uniforms(bl_rounded_batch *batch);

/* Fills `uniform`, and from its first numbers sets each `pace`. */
void bl_batch_set_paces(bl_rounded_batch *batch);

/* The next uniform number of a chain's own stream. */
double bl_chain_uniform(const bl_rounded_batch *batch, bl_chain_state *chain);

/* to = from' matrix for each chain, where `from` and `to` name vectors of a chain. */
#define BL_ACTIVE_COMBINE(batch, active, matrix, from, to)                                         \
    bl_active_combine(batch, active, matrix, offsetof(bl_chain_state, from),                       \
                      offsetof(bl_chain_state, to))
void bl_active_combine(const bl_rounded_batch *batch, const bl_active_chains *active,
                       const bl_matrix *matrix, size_t from, size_t to);

/* Computes the slacks from the points, and the speeds from the velocities. */
void bl_active_refresh(const bl_rounded_batch *batch, const bl_active_chains *active);
void bl_active_aim(const bl_rounded_batch *batch, const bl_active_chains *active);

/* A move stands between these two. The second accepts it by the Metropolis rule, or returns the
 * chain to where it was; a move that is `exact` needs only to have stayed inside. */
void bl_batch_keep(bl_rounded_batch *batch);
billiard_status bl_batch_settle(bl_rounded_batch *batch, bool exact, billiard_error *error);

/* bl_batch_settle() for a move that has just refreshed the slacks itself. */
billiard_status bl_batch_judge(bl_rounded_batch *batch, bool exact, billiard_error *error);

/* Rejects the move of each chain that is outside the curved shape, which bl_batch_settle() does not
 * ask. A move along a chord or a flight has no need of it. */
billiard_status bl_batch_reject_outside(bl_rounded_batch *batch, billiard_error *error);

/* Casts on the curved shape; a ray that starts outside it, by rounding, rejects the move. */
billiard_status bl_chain_cast(const bl_rounded_batch *batch, bl_chain_state *chain,
                              const double *direction, billiard_hit *hit, double *normal,
                              billiard_error *error);

/* Flies each aimed chain, with mirror reflections, until its flight is over. One that needs more
 * than `limit` collisions is rejected. The velocity is right afterwards only if it `goes_on`. */
billiard_status bl_active_fly(const bl_rounded_batch *batch, const bl_active_chains *active,
                              bool goes_on, size_t limit, billiard_error *error);

/* Adds to each chain's velocity what the built-in factors of the density give it in `time` times
 * its `pace`. */
void bl_active_kick(const bl_rounded_batch *batch, const bl_active_chains *active, double time);

/* Adds each chain's kinetic energy, times `sign`, to its odds. */
void bl_batch_count_kinetic(bl_rounded_batch *batch, double sign);

/* Takes on the normal, number and weight of one side of a row. */
void bl_chain_face_wall(const bl_walk_tables *tables, bl_chain_state *chain, size_t row,
                        bool lower);

/* Moves a chain to where the ray from the origin along its velocity, aimed, meets the boundary. */
billiard_status bl_chain_land_from_origin(const bl_rounded_batch *batch, bl_chain_state *chain,
                                          double *time, billiard_error *error);

/* Moves an aimed chain to the boundary. `time` gets the multiple of the velocity that it went. */
billiard_status bl_chain_land(const bl_rounded_batch *batch, bl_chain_state *chain, double *time,
                              billiard_error *error);

#endif
