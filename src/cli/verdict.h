/* The closing lines of `billiard sample`, on standard error. */
#ifndef CLI_VERDICT_H
#define CLI_VERDICT_H

#include "request.h"

/* Gives the settings, and the worst ESS and R-hat. For chains that did not converge it also says
 * what to try. */
void print_verdict(const request *asked, const billiard_body *body, const billiard_sampler *sampler,
                   bool converged);

#endif
