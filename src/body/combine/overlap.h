/* Where two parts, or a part and equations, overlap. The work is done in a frame of the common
 * affine hull, in which one part, the host, is about as round as in its own frame. */
#ifndef BL_BODY_COMBINE_OVERLAP_H
#define BL_BODY_COMBINE_OVERLAP_H

#include "body/combine/cut_ball.h"

typedef struct bl_cutting {
    bl_pool pool;
    billiard_body *body;
    const billiard_body *guest; /* The part that is not the host; may be NULL. */
    bl_frame common;
    bl_slabs slabs;  /* Of both parts, in the user's coordinates. */
    bool ball;       /* All that is curved is the common frame's unit ball, */
    size_t facet;    /* which has this number. */
    bl_cut_ball cap; /* Its fit, if there are slabs too. */
    bl_overlap overlap;
    double *point; /* In the common frame; strictly inside. */
} bl_cutting;

static inline size_t bl_first_facet(const billiard_body *body, size_t k)
{
    return k == 0 ? 0 : body->parts[0]->info.facet_numbers;
}

/* A part's curved shape as seen from a frame; check `pool->failed`. */
bl_view bl_view_of(bl_pool *pool, const billiard_body *part, const bl_frame *frame);

/* Fills in a cutting that has its body. The equations are those of bl_cut(). */
billiard_status bl_find_overlap(bl_cutting *self, const bl_matrix *e, const double *f,
                                billiard_error *error);

#endif
