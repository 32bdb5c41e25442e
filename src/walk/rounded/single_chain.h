/* The published chain of a walk: a batch of one, in the body as it is given. */
#ifndef BL_WALK_ROUNDED_SINGLE_CHAIN_H
#define BL_WALK_ROUNDED_SINGLE_CHAIN_H

#include "walk/rounded/batch.h"

/* Takes one step with the batch's chain, and gives its length in the batch's coordinates. */
typedef billiard_status (*bl_step_fn)(bl_rounded_batch *batch, const gsl_rng *rng, double *length,
                                      billiard_error *error);

/* Serves as a walk's `new_chain`. */
billiard_status bl_single_chain_new(billiard_chain **chain, const billiard_body *body,
                                    billiard_domain domain, bl_step_fn step, billiard_error *error);

#endif
