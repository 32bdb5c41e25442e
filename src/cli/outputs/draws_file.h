/* Draws as CSV or NumPy's .npy: the variables, then the facet and the normal if they are wanted. */
#ifndef CLI_OUTPUTS_DRAWS_FILE_H
#define CLI_OUTPUTS_DRAWS_FILE_H

#include "columns.h"
#include "destination.h"

/* The caller sets the fields down to `threads`, and zeroes the rest. */
typedef struct {
    destination *out;
    const billiard_body *body;
    selection chosen;
    bool npy, facets, normals;
    size_t threads;
    uint64_t promised_rows; /* By the header of a .npy file; 0 if that is not known. */
    char *text;
} table;

/* Writes the header; that of a .npy file promises `rows`. */
void begin_table(table *sheet, uint64_t rows);

void add_rows(table *sheet, const billiard_draws *draws);

/* Mends a .npy header whose promise was not kept. */
void end_table(table *sheet, uint64_t rows);

#endif
