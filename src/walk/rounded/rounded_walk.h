/* What the walks in a rounded body share: their transition, their chains and their saved form. */
#ifndef BL_WALK_ROUNDED_ROUNDED_WALK_H
#define BL_WALK_ROUNDED_ROUNDED_WALK_H

#include "walk/rounded/batch.h"
#include "walk/rounded/problem.h"
#include "walk/walk.h"

/* Tuning passes these about by value. Only one from bl_rounded_keep() holds on to its problem. */
typedef struct bl_rounded_transition {
    bl_transition base;
    bl_problem *problem;
    const bl_target *target; /* Usually the problem's. */
    bl_tuning tuning;
    size_t thin;
    bool on_boundary;
    bool weighing; /* Find each collision's weight, also off the clock. */
    bool in_lanes; /* It runs in the sweep kernel, which finds the slacks for itself. */
    void *own;     /* What the walk keeps for itself, from the problem's pool. */

    /* Optional: makes a batch's `own`, which is otherwise the transition's. */
    void *(*new_own)(bl_pool *pool, const struct bl_rounded_transition *transition);
} bl_rounded_transition;

/* A walk on the problem's own target, with one step to a draw and no tuning yet. */
bl_rounded_transition bl_rounded_transition_of(const bl_walk *walk, bl_problem *problem);

/* A copy to be freed by bl_transition_free(); NULL if out of memory. */
bl_rounded_transition *bl_rounded_keep(const bl_rounded_transition *transition);

/* Calls the walk's `build_tables`, if it has one. */
billiard_status bl_rounded_build_tables(bl_rounded_transition *transition, billiard_error *error);

/* The `build_tables` of a walk that flies. */
billiard_status bl_build_gram(bl_transition *transition, billiard_error *error);

/* The `adapt` of a walk that keeps nothing for itself. */
billiard_status bl_rounded_adapt(const bl_tuned *old, const bl_request *request, bl_tuned *tuned,
                                 billiard_error *error);

/* Weights for the diagnostics. They scale a variable by its reach in the frame, and not by its
 * spread among the pilots, which may never have seen it vary. NULL if the pool fails. */
double *bl_frame_weights(bl_pool *pool, const bl_frame *frame);

/* A state is the point, the normal, and the facet's number plus one. The last two mean something
 * only on the boundary. */
static inline size_t bl_rounded_state_size(size_t dimension) { return 2 * dimension + 1; }

extern const bl_batch_ops bl_rounded_batch_ops;

/* The saved form is the frame, the slabs, the density's factors and the tuning. It carries its own
 * frame because another build may round the body with other bits. */
void bl_rounded_save(const bl_transition *transition, bl_writer *writer);
billiard_status bl_rounded_load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                                bl_transition **transition, billiard_error *error);

/* Makes a transition of a problem whose frame, slabs and factors have been read, and takes over the
 * reference to it. The caller frees `*transition`, also after a failure. */
billiard_status bl_rounded_revive(const bl_walk *walk, bl_problem *problem, bl_tuning tuning,
                                  const bl_reader *reader, bl_transition **transition,
                                  billiard_error *error);

/* Reads a count of slabs, and those slabs. */
bl_slabs bl_get_slabs(bl_reader *reader, bl_pool *pool, const billiard_body *body);

/* The fields of a bl_walk that are the same for most of these walks. */
#define BL_ROUNDED_WALK                                                                            \
    .batch = &bl_rounded_batch_ops, .save = bl_rounded_save, .load = bl_rounded_load

#endif
