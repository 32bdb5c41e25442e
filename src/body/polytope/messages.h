/* A polytope's defects, in the user's terms. */
#ifndef BL_BODY_POLYTOPE_MESSAGES_H
#define BL_BODY_POLYTOPE_MESSAGES_H

#include "body/polytope/polytope.h"

/* `sides` marks those of `info.conflict`. */
void bl_describe_empty(billiard_body *body, const bool *sides);

void bl_describe_unbounded(billiard_body *body, size_t variable, bool falls);

#endif
