/* A body in one set of rounded coordinates, with its tables and its density there. Warm-up goes
 * from one problem to the next as it rounds, and the walks that it tunes on the last one share it.
 */
#ifndef BL_WALK_ROUNDED_PROBLEM_H
#define BL_WALK_ROUNDED_PROBLEM_H

#include "density/target.h"
#include "walk/rounded/tables.h"

typedef struct bl_problem {
    bl_pool pool;      /* Owns the problem too. */
    size_t references; /* Only warm-up, which runs on one thread, has more than one. */
    bl_rounded_body rounded;
    bl_walk_tables tables;
    bl_target target, uniform;
} bl_problem;

/* A problem with one reference, whose rounded body is to be filled in from its pool; NULL if out of
 * memory. */
bl_problem *bl_problem_new(void);

/* Builds the tables and the targets. `density` may be NULL. */
billiard_status bl_problem_complete(bl_problem *problem, const billiard_body *body,
                                    const bl_density *density, billiard_error *error);

void bl_problem_free(bl_problem *problem);

#endif
