#include "walk/options.h"

#include <math.h>
#include <sys/random.h>

#define DEFAULT_CHAINS 32

static billiard_status check_counts(const billiard_options *options, billiard_error *error)
{
    BL_TRY(bl_check_count("chains", options->chains, BILLIARD_MAX_CHAINS, error));
    BL_TRY(bl_check_count("threads", options->threads, BILLIARD_MAX_THREADS, error));
    if (options->thin > 0) {
        BL_TRY(bl_check_count("thin", options->thin, BILLIARD_MAX_THIN, error));
    }
    if (options->first_chain > BILLIARD_MAX_CHAINS - options->chains) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "first_chain + chains is past the limit of %d",
                       BILLIARD_MAX_CHAINS);
    }
    return BILLIARD_OK;
}

billiard_status bl_read_options(const billiard_options *given, bl_options *ours,
                                billiard_error *error)
{
    billiard_options *options = &ours->options;
    BL_TRY(bl_read_sized("options", given, options, sizeof *options, error));
    BL_TRY(bl_read_sized("density", options->density, &ours->density, sizeof ours->density, error));
    options->size = sizeof *options;
    ours->density.size = sizeof ours->density;
    options->density = options->density != NULL ? &ours->density : NULL;
    ours->has_seed = options->seed != 0 || options->zero_is_a_seed;
    ours->has_chains = options->chains > 0;
    options->chains = ours->has_chains ? options->chains : DEFAULT_CHAINS;
    options->threads = options->threads > 0 ? options->threads : 1;
    BL_TRY(check_counts(options, error));
    if (!ours->has_seed) {
        if (getentropy(&options->seed, sizeof options->seed) != 0) {
            return BL_FAIL(error, BILLIARD_ERROR_SYSTEM, "the system gives no fresh seed");
        }
        /* Small enough to survive a trip through a double, as in JSON or R, and never 0. */
        options->seed = (options->seed >> 12) + 1;
    }
    options->zero_is_a_seed = true;
    return BILLIARD_OK;
}

billiard_status bl_report(const billiard_options *options, billiard_stage stage, double fraction,
                          billiard_error *error)
{
    if (options->progress != NULL &&
        options->progress(options->progress_data, stage, fmin(fraction, 1)) != 0) {
        return BL_FAIL(error, BILLIARD_CANCELLED, "cancelled by the progress callback");
    }
    return BILLIARD_OK;
}

billiard_status bl_round_for(const billiard_body *body, const billiard_options *options,
                             billiard_error *error)
{
    bl_progress progress = {options->progress, options->progress_data, BILLIARD_WARMING_UP};
    return bl_body_round(body, &progress, error);
}
