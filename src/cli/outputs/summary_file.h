/* --summary: a row of statistics for each variable. */
#ifndef CLI_OUTPUTS_SUMMARY_FILE_H
#define CLI_OUTPUTS_SUMMARY_FILE_H

#include "marginals.h"

/* Each variable's ESS and R-hat; NaN where there are too few draws to tell. */
typedef struct {
    double *ess, *rhat;
} mixing;

outcome assess_mixing(const billiard_sampler *sampler, size_t variables, mixing *found);

void write_summary(FILE *stream, const billiard_body *body, const marginals *all,
                   const mixing *found);

#endif
