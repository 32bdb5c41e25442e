/* Where the scouts of a search start, and in which coordinates they move. */
#ifndef BL_WALK_MODES_SEARCH_PLAN_H
#define BL_WALK_MODES_SEARCH_PLAN_H

#include "walk/modes/search.h"
#include "walk/tuning/pilots.h"

/* Takes new pilots to those coordinates, and fills the search's `starts` and `aims` from `pool`. */
billiard_status bl_plan_search(bl_pool *pool, bl_pilots *pilots, bl_search *search,
                               billiard_error *error);

#endif
