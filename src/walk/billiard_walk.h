/* The billiard walk, which warm-up and measures also use to explore a body. */
#ifndef BL_WALK_BILLIARD_WALK_H
#define BL_WALK_BILLIARD_WALK_H

#include "walk/walk.h"

extern const bl_walk bl_billiard_walk;

#endif
