/* The table of oracles: a convex set in its own coordinates. Each kind embeds a bl_shape first. */
#ifndef BL_BODY_SHAPE_H
#define BL_BODY_SHAPE_H

#include "kernel/matrix.h"
#include "kernel/packet.h"
#include <billiard/oracle.h>

typedef struct bl_shape bl_shape;
typedef struct bl_wall_map bl_wall_map;

/* Arguments are finite. No oracle allocates, locks or raises an invalid operation, a division by
 * zero or an overflow. `scratch` has `scratch_bytes`, aligned to 64; it may carry a warm start from
 * call to call, and all zeros is a cold one. `error` may be NULL. */
typedef struct bl_oracles {
    /* Membership of the closed set, to within rounding. */
    billiard_status (*contains)(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error);
    /* The largest t >= 0 with x + t v in the set, or INFINITY, for v of any non-zero length and x
     * inside or on the boundary to within rounding; BILLIARD_ERROR_OUTSIDE where x is plainly not.
     * Unless it is NULL, `normal` gets the unit inward normal at the hit. */
    billiard_status (*cast)(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch,
                            billiard_error *error);
    /* The unit inward normal at a boundary point. BILLIARD_NO_FACET in `facet` is replaced by the
     * nearest face. For a flat face with a number of its own, x may be any point. */
    billiard_status (*normal)(const bl_shape *shape, const double *x, size_t *facet, double *normal,
                              void *scratch, billiard_error *error);

    /* The rest may be NULL. */

    /* Moves a computed hit by its rounding errors, so that they never add up. With
     * BILLIARD_NO_FACET it only moves the point onto the affine hull. */
    void (*snap)(const bl_shape *shape, size_t facet, double *point, void *scratch);
    /* Where x + t v, for t >= 0 and any x, first enters the set, with the unit inward normal there.
     * A miss has the distance INFINITY, and an x inside has 0; both have BILLIARD_NO_FACET and no
     * normal. Without it, the entry is found by a few casts. */
    billiard_status (*enter)(const bl_shape *shape, const double *x, const double *v,
                             billiard_hit *hit, double *normal, void *scratch,
                             billiard_error *error);
    /* In three dimensions, `cast` and `snap` for a packet. It sets each ray's distance, facet,
     * point and normal, and may leave any ray BL_UNDECIDED. */
    void (*cast_packet)(const bl_shape *shape, bl_packet *packet, void *scratch);
    /* Likewise `contains`, which sets each distance to 1 inside, 0 outside or BL_UNDECIDED. */
    void (*contains_packet)(const bl_shape *shape, bl_packet *packet, void *scratch);
    /* All of `cast`, `snap` and bl_settle_point() at once, for an ordinary ray in a body's own
     * shape. `point` may be x or NULL, and `normal` NULL. It may decline any ray, and then returns
     * false and writes nothing. */
    bool (*leave)(const bl_shape *shape, const double *x, const double *v, billiard_hit *hit,
                  double *point, double *normal);
    /* Adds the shape's curved faces to a body's analytic form. False unless they are quadrics, and
     * its other faces are among the body's flat ones. */
    bool (*list_walls)(const bl_shape *shape, const bl_wall_map *map);
    /* Piece number `*index` of a shape that is an intersection of others, made from `pool` in the
     * same coordinates. If it has fewer, it returns NULL and lowers `*index` by their number. Only
     * warm-up calls this, and it may allocate. */
    const bl_shape *(*piece)(const bl_shape *shape, bl_pool *pool, size_t *index);
} bl_oracles;

struct bl_shape {
    const bl_oracles *oracles;
    size_t size; /* Coordinates of a point. */
    size_t scratch_bytes;
    double cost; /* Roughly the processor cycles of one cast with its normal; guides tuning. */
};

/* The `piece` oracle of any shape. One that has none is its own only piece. */
static inline const bl_shape *bl_shape_piece(const bl_shape *shape, bl_pool *pool, size_t *index)
{
    if (shape->oracles->piece != NULL) {
        return shape->oracles->piece(shape, pool, index);
    }
    return (*index)-- == 0 ? shape : NULL;
}

/* The set of y with origin + y' axes in `shape`, which must outlive it, and its facet numbers
 * raised by `first_facet`. It copies the map, and merges it with that of another pull-back. NULL if
 * the pool fails. */
const bl_shape *bl_pull_back(bl_pool *pool, const bl_shape *shape, const double *origin,
                             const bl_matrix *axes, size_t first_facet);

#endif
