/* Everything that `billiard sample` makes of its draws: the table, the summary and the plot. */
#ifndef CLI_OUTPUTS_RESULTS_H
#define CLI_OUTPUTS_RESULTS_H

#include "draws_file.h"
#include "plot.h"

typedef struct {
    const request *asked;
    uint64_t rows;
    destination draws_file, summary_file, plot_file; /* Those that are not wanted stay closed. */
    table sheet;
    marginals spread;
    plot picture;
} results;

/* Where the draws go; NULL if nowhere. */
const char *draws_path(const request *asked);

/* Opens the files, so that a bad name is refused before any long work. Close them whatever the
 * outcome. */
outcome open_results(results *all, const request *asked, bool resuming);

/* Makes room for a sampler's draws. Then either begin_results() or restore them. */
void lay_out_results(results *all, const billiard_body *body, selection chosen, size_t chains);

/* `rows` is how many draws are expected, or 0. */
void begin_results(results *all, uint64_t rows);

/* False if they cannot be written; check_destination() then says why. */
bool add_results(results *all, const billiard_draws *draws);

outcome transfer_results(results *all, archive *saved);
outcome publish_results(results *all, const billiard_sampler *sampler);
void close_results(results *all);

#endif
