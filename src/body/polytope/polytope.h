/* Bodies that are nothing but rows. */
#ifndef BL_BODY_POLYTOPE_POLYTOPE_H
#define BL_BODY_POLYTOPE_POLYTOPE_H

#include "body/body.h"
#include "presolve/prepare.h"
#include <billiard/polytope.h>

typedef struct bl_polytope {
    bl_rows rows;           /* Every constraint: a bound is a row with one entry. */
    size_t facet_numbers;   /* Every side that is present has a number below this. */
    const char **row_names; /* NULL, or one for each row, which may be NULL. */
    bool standard; /* The last `variables` rows are the bounds, and the numbers are the API's. */
    const bl_prepared *prepared; /* In a body. In a description, that of its base, or NULL. */
    bl_progress progress;        /* Only in a description. */
} bl_polytope;

/* Copies and prepares a polytope, and ends as bl_body_finish() does. The names may be NULL. A
 * combinator leaves `standard` false. */
billiard_status bl_body_from_rows(billiard_body **body, const bl_polytope *polytope,
                                  const char *const *variable_names, billiard_error *error);

/* Checks and copies the caller's rows, followed by one for the bounds of each variable. */
billiard_status bl_read_rows(bl_pool *pool, const billiard_polytope *given, bl_rows *rows,
                             billiard_error *error);

#endif
