/* What the walks in the user's own variables share. They need no rounded coordinates, keep sparse
 * densities sparse, and give a variable near 0 all its digits. Their tables follow from the body
 * and the density alone, so they save nothing of their own. */
#ifndef BL_WALK_VARIABLES_VARIABLE_BATCH_H
#define BL_WALK_VARIABLES_VARIABLE_BATCH_H

#include "walk/walk.h"

/* A variable may lie this many of its deviations from 0, and still has six digits to vary in. */
#define BL_MOST_DEVIATIONS 1e10

/* Each such walk embeds this first. */
typedef struct bl_variables_transition {
    bl_transition base;
    const billiard_body *body;
    const bl_density *density;
    double *lower, *upper; /* Of each variable; infinite if absent. */
    bool is_box;           /* Those bounds are all that there is to the body. */

    /* A polytope's inequalities on several variables. If the state is longer than a point, their
     * values make up the rest of it. */
    bl_sparse rows;
    double *row_lower, *row_upper;

    size_t scratch; /* How many numbers the walk needs in each batch. */
} bl_variables_transition;

typedef struct bl_variables_batch {
    const bl_variables_transition *transition;
    size_t count;
    bl_matrix states;
    bl_tally tallies[BL_BATCH_WIDTH];
    bl_pulse *pulse; /* May be NULL. */
    double *scratch, *work;
    void *shape_scratch; /* For the body's oracles. */
} bl_variables_batch;

/* Makes a transition of `size` bytes whose states are points. The caller frees it, also after a
 * failure. */
billiard_status bl_variables_transition_new(const bl_walk *walk, const bl_request *request,
                                            size_t size, bl_transition **transition,
                                            billiard_error *error);

/* Whether a polytope has nothing but bounds on its variables. */
bool bl_is_box(const billiard_body *body);

/* Copies a point to another place, within the bounds of its variables. */
void bl_clamp_point(const bl_variables_transition *transition, const double *from, double *to);

/* Fills in the rest of a state that starts with a point. */
void bl_complete_state(const bl_variables_transition *transition, double *state);

extern const bl_batch_ops bl_variables_batch_ops;
void bl_save_nothing(const bl_transition *transition, bl_writer *writer);

/* Refuses saved data for which a walk could not be built. */
static inline billiard_status bl_refuse_saved_walk(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                   "the saved data is damaged: its walk does not suit its density");
}

#define BL_VARIABLES_WALK .inside = true, .batch = &bl_variables_batch_ops, .save = bl_save_nothing

#endif
