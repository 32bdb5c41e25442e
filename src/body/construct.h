/* The steps of a constructor: checking its arguments and filling in the body. */
#ifndef BL_BODY_CONSTRUCT_H
#define BL_BODY_CONSTRUCT_H

#include "body/body.h"
#include "body/tolerance.h"

/* Fills a new body from a constructor's arguments. */
typedef billiard_status bl_builder(billiard_body *body, const void *arguments,
                                   billiard_error *error);

/* A whole constructor: makes a body, builds it with floating-point traps held, and finishes it. */
billiard_status bl_construct(billiard_body **body, size_t variables, bl_builder *build,
                             const void *arguments, billiard_error *error);

/* Starts a body of full dimension with its number of faces, and the fingerprint with its kind. */
billiard_status bl_begin_solid(billiard_body *body, const char *kind, size_t faces,
                               billiard_error *error);

/* Checks a point, or takes the origin for NULL; copies it to the body's pool and fingerprint. */
billiard_status bl_take_point(billiard_body *body, const char *name, const double *given,
                              double **point, billiard_error *error);

/* Checks a positive length and adds it to the fingerprint. */
billiard_status bl_take_length(billiard_body *body, const char *name, double length,
                               billiard_error *error);

/* Refuses a body whose coordinates have errors of this share of its width. */
billiard_status bl_check_noise(double noise, billiard_error *error);

/* Sets the frame, and the region to `curved`; either may have failed to be allocated. */
billiard_status bl_set_region(billiard_body *body, const double *origin, const bl_matrix *axes,
                              const bl_shape *curved, billiard_error *error);

void bl_set_measures(billiard_body *body, double log_volume, double log_area);

#endif
