/* The transition of both sparse walks: sweeps along lines inside, and on the boundary the ends of
 * their chords. A chain's state is its coordinates, and on the boundary also the uniform number
 * that picks its end. */
#ifndef BL_WALK_SPARSE_SPARSE_TRANSITION_H
#define BL_WALK_SPARSE_SPARSE_TRANSITION_H

#include "walk/sparse/chord_ends.h"
#include "walk/walk.h"

typedef struct bl_sparse_transition {
    bl_transition base;
    const billiard_body *body;
    bl_sparse_target target;
    bl_line_table table;
    bl_chord_ends ends; /* It has no weights inside. */
} bl_sparse_transition;

/* With no target and no lines yet; NULL if out of memory. */
bl_sparse_transition *bl_sparse_transition_new(const bl_walk *walk, const billiard_body *body);

/* The work of one chain's step: along a line inside, and a Metropolis move on the boundary. */
double bl_sparse_step_work(const bl_sparse_transition *transition);

/* The work of taking each line once, without moving along it. */
double bl_sparse_pass_work(const bl_sparse_transition *transition);

/* What `new_batch` of bl_sparse_batch_ops makes. */
typedef struct bl_sparse_batch {
    const bl_sparse_transition *transition;
    bl_line_batch lanes;
    bl_pulse *pulse;
    size_t count;
    double picks[BL_BATCH_WIDTH];
    bool is_at_ends; /* The values are those of the ends, and not of the coordinates. */
    bl_tally tally;  /* Of each chain. */
} bl_sparse_batch;

extern const bl_batch_ops bl_sparse_batch_ops;

billiard_status bl_sparse_advance(void *data, bl_stream stream, size_t steps,
                                  billiard_error *error);

/* Moves the values of a batch on the boundary to its draws, and writes their facets. */
void bl_sparse_batch_land(bl_sparse_batch *batch, size_t *facets);

/* In saved_lines.c. */
void bl_sparse_save(const bl_transition *transition, bl_writer *writer);
billiard_status bl_sparse_load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                               bl_transition **transition, billiard_error *error);

#endif
