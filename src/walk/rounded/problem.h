/* A body in one rounded body, with its tables and its density there. Warm-up goes from problem to
 * problem. */
#ifndef BL_WALK_ROUNDED_PROBLEM_H
#define BL_WALK_ROUNDED_PROBLEM_H

#include "walk/rounded/tables.h"
#include "walk/target.h"

typedef struct bl_problem {
    bl_pool pool; /* Owns the problem too. */
    bl_rounded_body rounded;
    bl_walk_tables tables;
    bl_target target;
} bl_problem;

/* A problem whose rounded body is to be filled in from its pool; NULL if out of memory. */
bl_problem *bl_problem_new(void);

/* Builds the tables, and the target unless `density` is NULL. */
billiard_status bl_problem_complete(bl_problem *problem, const billiard_body *body,
                                    const billiard_density *density, billiard_error *error);

void bl_problem_free(bl_problem *problem);

billiard_status bl_check_density(const billiard_density *density, size_t variables,
                                 billiard_error *error);

/* Of the built-in factors; 0 if there are none. */
uint64_t bl_fingerprint_factors(const billiard_density *density, size_t variables);

static inline billiard_status bl_too_narrow(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                   "the density is too narrow for double precision, beside the size of the body");
}

static inline bool bl_is_gaussian(const billiard_density *density)
{
    return density != NULL && (density->covariance != NULL || density->deviations != NULL);
}

#endif
