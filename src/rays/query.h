/* One query as a caller makes it: with vectors of any size or none, in the world's coordinates. */
#ifndef BL_RAYS_QUERY_H
#define BL_RAYS_QUERY_H

#include "rays/trace.h"
#include "rays/workspace.h"
#include <billiard/law.h>

/* Stands in for a workspace's vectors where a body needs no workspace. */
#define BL_LOCAL_SPARE 1024

typedef struct bl_query {
    bl_tracer tracer;
    const billiard_workspace *placed; /* NULL if the body is not placed. */
} bl_query;

/* Checks that the workspace suits the body. `local` has room for BL_LOCAL_SPARE numbers. */
billiard_status bl_query_start(bl_query *query, const billiard_body *body,
                               billiard_workspace *workspace, double *local, billiard_error *error);

billiard_status bl_query_contains(bl_query query, const double *x, bool *inside,
                                  billiard_error *error);

billiard_status bl_query_normal(bl_query query, const double *x, size_t facet, double *normal,
                                billiard_error *error);

/* `trace` is bl_trace_exit or bl_trace_entry. */
billiard_status bl_query_ray(bl_query query, bl_trace_fn *trace, const double *x, const double *v,
                             bl_ray_result *result, billiard_error *error);

/* billiard_body_direction() for a body that may be placed. */
billiard_status bl_query_direction(bl_query query, const gsl_rng *rng, billiard_law law,
                                   const double *normal, double *v, billiard_error *error);

#endif
