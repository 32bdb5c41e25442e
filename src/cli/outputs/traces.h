/* The paths of the first few chains, thinned as they grow so that their memory does not. */
#ifndef CLI_OUTPUTS_TRACES_H
#define CLI_OUTPUTS_TRACES_H

#include "columns.h"
#include "saved_results.h"

typedef struct {
    selection chosen;
    size_t variables;      /* Of the body. */
    size_t chains, traced; /* How many chains run, and how many of them are kept. */
    uint64_t draws;
    double *values;
} traces;

/* Point i of a trace is its chain's draw number `i * spacing`. */
typedef struct {
    const double *points;
    size_t count;
    uint64_t spacing;
} trace;

enum { MOST_TRACED = 4 };

traces new_traces(const billiard_body *body, selection chosen, size_t chains);
void add_to_traces(traces *all, const billiard_draws *draws);

/* `k` is a place in the selection. */
trace trace_of(const traces *all, size_t k, size_t chain);

void transfer_traces(traces *all, archive *saved);

#endif
