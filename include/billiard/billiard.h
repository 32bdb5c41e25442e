/** @file
 * libbilliard: samples from the boundary and the interior of convex bodies.
 *
 * These conventions hold for every function unless its comment says otherwise.
 *
 * - Arrays are row-major `double`s owned by the caller; the library keeps no pointer to them.
 * - A function that can fail returns a billiard_status and takes a billiard_error last, which may
 *   be NULL. A NULL pointer, NaN or infinity where a value is needed gives
 *   BILLIARD_ERROR_ARGUMENT, a size past a limit BILLIARD_ERROR_LIMIT, and a failed allocation
 *   BILLIARD_ERROR_MEMORY. A failed constructor sets its handle to NULL, and every `free` function
 *   takes NULL.
 * - A struct that the caller fills starts with `size`: set it to `sizeof` the struct and zero the
 *   rest, for zero is every field's default. A struct that the library fills ends in reserved room.
 * - Bodies and plans are immutable and can be shared between threads. A workspace, chain or sampler
 *   belongs to one thread at a time. There is no global state.
 * - An object keeps alive what it was made from, so handles can be freed in any order.
 */
#ifndef BILLIARD_BILLIARD_H
#define BILLIARD_BILLIARD_H

#include <billiard/body.h>
#include <billiard/chain.h>
#include <billiard/combine.h>
#include <billiard/density.h>
#include <billiard/diagnostics.h>
#include <billiard/exact.h>
#include <billiard/gaussian.h>
#include <billiard/law.h>
#include <billiard/measure.h>
#include <billiard/oracle.h>
#include <billiard/polytope.h>
#include <billiard/rays.h>
#include <billiard/sampler.h>
#include <billiard/shapes.h>
#include <billiard/status.h>

#endif
