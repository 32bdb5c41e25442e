/* --checkpoint: the sampler and the results so far, in one file. */
#ifndef CLI_OUTPUTS_RESUMABLE_RUN_H
#define CLI_OUTPUTS_RESUMABLE_RUN_H

#include "results.h"

typedef struct {
    const char *path;   /* NULL if none is wanted. */
    const char *recipe; /* The options that a run must keep, as text. */
    char *bytes;        /* Of the file that an earlier run left, or NULL; the caller frees them. */
    archive rest;       /* What has not been restored of those. */
    double started, due;
} checkpoint;

/* Reads the file if there is one, and refuses one that is damaged or is from other options. */
outcome open_checkpoint(checkpoint *point, const request *asked);

/* Fails if the file could not be saved, so that no long work is done in vain. */
outcome check_checkpoint_place(const checkpoint *point);

/* These two go on from `bytes`, in this order. */
outcome restore_sampler(checkpoint *point, billiard_sampler **sampler, const billiard_body *body,
                        const billiard_options *options);
outcome restore_results(checkpoint *point, results *all);

bool is_checkpoint_due(const checkpoint *point);

/* Does nothing if no checkpoint is wanted. */
outcome save_checkpoint(checkpoint *point, const billiard_sampler *sampler, results *all);

#endif
