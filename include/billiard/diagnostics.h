/** @file
 * These functions tell how good a run's draws are. The effective sample size (ESS) is the number of
 * independent draws that would give a mean as precisely. R-hat is near 1 when the chains agree.
 * Every function here is safe to call on any thread.
 */
#ifndef BILLIARD_DIAGNOSTICS_H
#define BILLIARD_DIAGNOSTICS_H

#include <billiard/status.h>

BILLIARD_BEGIN

/** The statistics of Vehtari et al. (2021) for one variable. One that is not defined is NaN. */
typedef struct billiard_rank_statistics {
    double ess_bulk;      /**< The ESS of the draws' ranks, which suits the centre. */
    double ess_tail;      /**< The lesser of the ESS of the 5% and 95% quantiles. */
    double rhat;          /**< The split R-hat of the ranks, for place or for spread. */
    double ess_mean;      /**< The ESS of the mean of the draws themselves. */
    uint64_t reserved[4]; /**< Room to grow. */
} billiard_rank_statistics;

/**
 * Finds the statistics of stored draws, and fills one entry of `statistics` for each variable.
 * `draws` has `count` rows in the order in which a sampler writes them, so row r comes from chain
 * `r mod chains`. If the chains are not equally long, the extra draws are left out. R-hat needs 4
 * draws in each chain, and the ESS needs 6. Where a figure is the worse of two, and one of those is
 * undefined because what it measures is constant, the other is given.
 */
BILLIARD_API billiard_status billiard_rank_diagnose(size_t variables, size_t chains, size_t count,
                                                    const double *draws,
                                                    billiard_rank_statistics *statistics,
                                                    billiard_error *error);

/** Whether the draws of a run can be trusted. */
typedef enum billiard_verdict {
    BILLIARD_NOT_ASSESSED = 0, /**< There are too few draws to judge. It is no failure. */
    BILLIARD_MIXED = 1,        /**< The chains agree, and none is stuck. */
    BILLIARD_NOT_MIXED = 2     /**< The chains disagree, stick or cannot cross. */
} billiard_verdict;

/** The figures of a run, which are the worst over all its variables and their centred squares. */
typedef struct billiard_diagnostics {
    billiard_verdict verdict; /**< Whether the draws can be trusted. */
    uint64_t draws;           /**< How many draws were judged. */
    double ess;               /**< The least ESS, or 0 until each chain has 4 draws. */
    double rhat;              /**< The greatest split R-hat, or 0 until then. */
    size_t worst_variable;    /**< The variable with the least ESS. */
    uint64_t reserved[6];     /**< Room to grow. */
} billiard_diagnostics;

/** Returns how many numbers summarise one chain, or 0 if `variables` is 0 or past its limit. */
BILLIARD_API size_t billiard_summary_length(size_t variables);

/**
 * Diagnoses a run that was split among several samplers. `summaries` holds their arrays from
 * billiard_sampler_summaries(), laid end to end, for `chains` chains in all. The chains must follow
 * one plan and be equally long. Unless they are NULL, `ess` and `rhat` get the figures of each
 * variable. A constant variable has an ESS of all the draws and an R-hat of 1. This function
 * returns BILLIARD_OK whatever the verdict is. It judges the draws alone, so also heed the status
 * of each sampler, which knows whether its walk can cross between modes.
 */
BILLIARD_API billiard_status billiard_summaries_diagnose(size_t variables, size_t chains,
                                                         const double *summaries,
                                                         billiard_diagnostics *diagnostics,
                                                         double *ess, double *rhat,
                                                         billiard_error *error);

BILLIARD_END

#endif
