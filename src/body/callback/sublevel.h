/* The points where a convex function is at most a level. */
#ifndef BL_BODY_CALLBACK_SUBLEVEL_H
#define BL_BODY_CALLBACK_SUBLEVEL_H

#include "body/callback/black_box.h"

typedef struct bl_sublevel {
    bl_black_box black_box;
    billiard_gradient_fn function;
    void *data;
    double level;
    double depth; /* How far below the level the function is at an inner point. */
    bool ours;    /* The function is finite and convex, and needs no checks. */
} bl_sublevel;

/* Sets the shape and `holds`, for a function that takes about `cycles` with its gradient. */
void bl_sublevel_init(bl_sublevel *self, size_t n, double cycles);

#endif
