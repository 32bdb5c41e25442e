/* What became of a polytope's sides and variables, as the lists of billiard_info. */
#ifndef BL_BODY_POLYTOPE_FINDINGS_H
#define BL_BODY_POLYTOPE_FINDINGS_H

#include "body/polytope/polytope.h"

/* Fills the lists that preparation settles; check `pool->failed`. */
void bl_list_findings(bl_pool *pool, const bl_polytope *polytope, billiard_info *info);

/* Sets `facets` and `redundant`, given the sides that are facets; check `pool->failed`. */
void bl_list_redundant(bl_pool *pool, const bl_polytope *polytope, const bool *facets,
                       billiard_info *info);

#endif
