/* Cylinders and capsules about the first axis. */
#ifndef BL_BODY_BASIC_CYLINDER_H
#define BL_BODY_BASIC_CYLINDER_H

#include "body/basic/cone.h"

/* Whether the shape is one of them. If so, it sets the profile of the wall and the kind of caps. */
bool bl_as_tube(const bl_shape *shape, bl_profile *profile, bool *round_caps);

#endif
