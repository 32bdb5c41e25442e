#include "walk/walk.h"

/* It steps in the user's own coordinates; see lattice.h. */
static const bl_walk lattice_walk = {.number = BILLIARD_LATTICE_WALK, .name = "lattice-walk"};

const bl_walk *bl_walk_numbered(billiard_walk number)
{
    static const bl_walk *const walks[] = {&bl_stochastic_billiard,
                                           &bl_specular_billiard,
                                           &bl_coordinate_hit_and_run,
                                           &bl_hit_and_run,
                                           &bl_billiard_walk,
                                           &lattice_walk,
                                           NULL};
    const bl_walk *const *walk = walks;
    while (*walk != NULL && (*walk)->number != number) {
        walk++;
    }
    return *walk;
}

const char *billiard_walk_name(billiard_walk walk)
{
    const bl_walk *found = bl_walk_numbered(walk);
    return found != NULL ? found->name : NULL;
}

billiard_status bl_walk_equip(const bl_walk *walk, const bl_target *target, bl_pool *pool,
                              bl_walk_tables *tables, billiard_error *error)
{
    if (bl_walks_in_lanes(walk, tables, target)) {
        return bl_tables_add_axes(pool, tables, error);
    }
    if (walk->domain == BILLIARD_BOUNDARY && bl_can_hop(tables, target)) {
        BL_TRY(bl_tables_add_masses(pool, tables, error));
    }
    return walk->flies ? bl_tables_add_gram(pool, tables, error) : BILLIARD_OK;
}
