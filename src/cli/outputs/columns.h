/* Which variables are written, and under what names. */
#ifndef CLI_OUTPUTS_COLUMNS_H
#define CLI_OUTPUTS_COLUMNS_H

#include "request.h"

/* Some of the variables, in the order in which they are written. */
typedef struct {
    size_t count;
    size_t *variables; /* NULL stands for all of them, in their own order. */
} selection;

static inline size_t selected(const selection *chosen, size_t k)
{
    return chosen->variables != NULL ? chosen->variables[k] : k;
}

/* Those that --columns names, or all. */
outcome choose_columns(const request *asked, const billiard_body *body, selection *chosen);

/* Names for the chosen variables, then the facet and the normal if they are wanted. No two are the
 * same, and no spreadsheet takes one for a formula. */
const char **name_columns(const billiard_body *body, const selection *chosen, bool facets,
                          bool normals);

#endif
