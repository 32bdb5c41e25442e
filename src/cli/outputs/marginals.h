/* Each variable's own distribution, in memory that does not grow with the draws.
 *
 * The first draws are kept, and give exact quantiles. After that each draw is counted in a bin. The
 * edges are quantiles themselves, closer together in the tails, and they are set afresh whenever
 * the draws have doubled. So an error is a small share of the draws, however skewed they are. */
#ifndef CLI_OUTPUTS_MARGINALS_H
#define CLI_OUTPUTS_MARGINALS_H

#include "columns.h"
#include "saved_results.h"

typedef struct {
    selection chosen;
    size_t variables; /* Of the body. */
    size_t bins;
    uint64_t draws;
    double *levels; /* The share of the draws below each edge, when the edges are set. */
    double *records;
} marginals;

marginals new_marginals(const billiard_body *body, selection chosen);

/* The result does not depend on the threads, or on how the draws are split among calls. */
void add_to_marginals(marginals *all, const billiard_draws *draws, size_t threads);

/* In each of these, `k` is a place in the selection, and there has been a draw. The deviation of
 * one draw is NaN. */
double marginal_mean(const marginals *all, size_t k);
double marginal_deviation(const marginals *all, size_t k);

/* The values below which lie some rising shares of the draws. 0 and 1 give the exact extremes. */
void marginal_quantiles(const marginals *all, size_t k, size_t count, const double *shares,
                        double *values);

/* The share of the draws that is below a value. */
double marginal_share_below(const marginals *all, size_t k, double value);

void transfer_marginals(marginals *all, archive *saved);

#endif
