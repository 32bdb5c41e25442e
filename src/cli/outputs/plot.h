/* --plot: a histogram and traces for each of a few variables, as SVG. */
#ifndef CLI_OUTPUTS_PLOT_H
#define CLI_OUTPUTS_PLOT_H

#include "summary_file.h"
#include "traces.h"

typedef struct {
    const billiard_body *body;
    size_t candidates; /* How many variables there were to choose from. */
    marginals spread;
    traces paths;
} plot;

/* Of all the variables it takes the first few; of chosen ones, as many as a picture can hold. */
plot new_plot(const billiard_body *body, selection chosen, size_t chains);

void add_to_plot(plot *picture, const billiard_draws *draws);
void transfer_plot(plot *picture, archive *saved);
void write_plot(FILE *stream, const plot *picture, const mixing *found);

#endif
