#include "walk/walk.h"

#include <string.h>

/* Warm-up tries the walks in this order. Those that are quick to tune or often decisive come first,
 * so that the others can withdraw early. */
#define EACH_WALK(X)                                                                               \
    X(bl_independent)                                                                              \
    X(bl_box_gibbs)                                                                                \
    X(bl_sparse_sweeps)                                                                            \
    X(bl_chord_ends_walk)                                                                          \
    X(bl_power_slices)                                                                             \
    X(bl_harmonic_flights)                                                                         \
    X(bl_edge_sweeps)                                                                              \
    X(bl_face_hops)                                                                                \
    X(bl_field_flights)                                                                            \
    X(bl_mode_jumps)                                                                               \
    X(bl_billiard_walk)                                                                            \
    X(bl_coordinate_hit_and_run)                                                                   \
    X(bl_hit_and_run)                                                                              \
    X(bl_specular_billiard)                                                                        \
    X(bl_stochastic_billiard)                                                                      \
    X(bl_specular_local_moves)                                                                     \
    X(bl_stochastic_local_moves)                                                                   \
    X(bl_last_mode_jumps)                                                                          \
    X(bl_lattice_walk)

#define DECLARE(walk) extern const bl_walk walk;
EACH_WALK(DECLARE)

#define LIST(walk) &(walk),
const bl_walk *const bl_walks[] = {EACH_WALK(LIST) NULL};

const bl_walk *bl_walk_numbered(billiard_walk number)
{
    const bl_walk *const *walk = bl_walks;
    while (*walk != NULL && ((*walk)->number != number || (*walk)->is_variant)) {
        walk++;
    }
    return *walk;
}

const bl_walk *bl_walk_named(const char *name)
{
    const bl_walk *const *walk = bl_walks;
    while (*walk != NULL && strcmp((*walk)->name, name) != 0) {
        walk++;
    }
    return *walk;
}

const char *billiard_walk_name(billiard_walk walk)
{
    const bl_walk *found = bl_walk_numbered(walk);
    return found != NULL ? found->name : NULL;
}
