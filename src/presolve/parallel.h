/* The inequalities on a flat: which are constant there, and which are parallel. */
#ifndef BL_PRESOLVE_PARALLEL_H
#define BL_PRESOLVE_PARALLEL_H

#include "presolve/equations.h"

typedef enum bl_finding {
    BL_FOUND_NOTHING,
    BL_FOUND_INTERIOR,
    BL_FOUND_TIGHT,
    BL_FOUND_EMPTY
} bl_finding;

#define BL_NO_ROW SIZE_MAX

/* What is known of one row. Parallel rows form a group, which its leader stands for. */
typedef struct bl_member {
    size_t leader; /* BL_NO_ROW if the row is constant or has no side. */
    double level;  /* Its value where the free variables are 0. */
    double ratio;  /* The leader's rate over its own. */
    /* For a leader, the lower and upper end of the group, less its level. Each end belongs to the
     * tightest side, and among equals to the lowest facet number; or to BL_NO_SIDE. */
    double gap[2], noise[2];
    size_t owner[2];
} bl_member;

/* Fills a member for each row. It marks in `tight` the sides that the flat holds at their bound,
 * and the opposite sides that leave no room between them; it finds something only in the second
 * case. Sides marked in `trusted`, which may be NULL, are not checked against the flat. */
billiard_status bl_group_rows(const bl_rows *rows, const bl_flat *flat, const bool *trusted,
                              const bl_progress *progress, bool *tight, bl_member *members,
                              bl_finding *finding, billiard_error *error);

#endif
