/** @file
 * The sampler chooses and tunes a walk, runs chains of it, and says how good their draws are.
 *
 * Every function here that moves chains fails with BILLIARD_CANCELLED if the progress callback asks
 * it to stop, and with BILLIARD_ERROR_CALLBACK if a callback of the body or the density fails.
 */
#ifndef BILLIARD_SAMPLER_H
#define BILLIARD_SAMPLER_H

#include <billiard/chain.h>
#include <billiard/density.h>
#include <billiard/diagnostics.h>

BILLIARD_BEGIN

#define BILLIARD_MAX_CHAINS 1000000  /**< Every chain's number is below this. */
#define BILLIARD_MAX_THREADS 1024    /**< The most threads. */
#define BILLIARD_MAX_THIN 1000000000 /**< The most steps between draws. */

/** The part of a body to draw from. */
typedef enum billiard_domain {
    BILLIARD_INTERIOR = 0, /**< Inside, by volume. */
    BILLIARD_BOUNDARY = 1  /**< On the boundary within the affine hull, by area. */
} billiard_domain;

/** The options of plans, samplers and measures. NULL stands for all the defaults. */
typedef struct billiard_options {
    size_t size;                     /**< `sizeof(billiard_options)`. */
    uint64_t seed;                   /**< By default the system gives a fresh one. */
    bool zero_is_a_seed;             /**< Take a `seed` of 0 as it is. */
    bool no_rounding;                /**< Walk in the body as it is, however long and thin. */
    billiard_walk walk;              /**< By default the fastest for the body. */
    size_t thin;                     /**< The walk's steps between draws; by default, tuned. */
    size_t chains;                   /**< By default 32, or fewer past 100,000 variables. */
    size_t first_chain;              /**< The number of the first, to split a run over processes. */
    size_t threads;                  /**< By default 1. The draws do not depend on it. */
    const billiard_density *density; /**< By default uniform. */
    billiard_progress_fn progress;   /**< Hears of progress, and can cancel. It may be NULL. */
    void *progress_data;             /**< Passed to `progress`. */
    const size_t *facets; /**< On the boundary, draw only on the faces with these numbers. */
    size_t facet_count;   /**< How many `facets` there are; 0 for the whole boundary. */
    const double *starts; /**< A point for each chain to begin at, with no burn-in. */
} billiard_options;

/** The result of warm-up for one body and density: a tuned walk and its starts. It never changes.
 */
typedef struct billiard_plan billiard_plan;

/** Chains that follow a plan. Chain c depends only on the plan, the seed and c. */
typedef struct billiard_sampler billiard_sampler;

/** What a sampler settled on. */
typedef struct billiard_settings {
    uint64_t seed;          /**< The seed, also a fresh one. */
    billiard_walk walk;     /**< Never BILLIARD_DEFAULT_WALK. */
    billiard_domain domain; /**< Where it draws. */
    size_t thin;            /**< The walk's steps between draws. */
    size_t chains;          /**< How many chains run. */
    size_t first_chain;     /**< The number of the first. */
    uint64_t draws;         /**< How many draws it has handed out. */
    const char *method; /**< The name of the walk, or of its variant that runs; a static string. */
    unsigned char reserved[48 - sizeof(char *)]; /**< Room to grow. */
} billiard_settings;

/** Some consecutive draws; valid during the call that receives them. */
typedef struct billiard_draws {
    size_t count;          /**< How many. */
    const double *points;  /**< `count` rows. */
    const size_t *facets;  /**< On the boundary each draw's face, otherwise NULL. */
    const double *normals; /**< If asked for, each draw's unit inward normal, otherwise NULL. */
} billiard_draws;

/** Takes draws, on the calling thread. Returns 0, or anything else for BILLIARD_CANCELLED. */
typedef int (*billiard_sink_fn)(void *data, const billiard_draws *draws);

/** When billiard_sampler_run() stops, and where its draws go. Give `count`, `ess` or both. */
typedef struct billiard_run {
    size_t size;           /**< `sizeof(billiard_run)`. */
    uint64_t count;        /**< Stop after this many more draws. */
    double ess;            /**< Stop when the least ESS of all the sampler's draws reaches this. */
    bool normals;          /**< Hand normals to the sink; only on the boundary. */
    billiard_sink_fn sink; /**< Required. */
    void *data;            /**< Passed to `sink`. */
} billiard_run;

/**
 * Makes a plan and a sampler that follows it. Free it with billiard_sampler_free(). Fails as
 * billiard_plan_new() does.
 */
BILLIARD_API billiard_status billiard_sampler_new(billiard_sampler **sampler,
                                                  const billiard_body *body, billiard_domain domain,
                                                  const billiard_options *options,
                                                  billiard_error *error);

/** Frees a sampler. */
BILLIARD_API void billiard_sampler_free(billiard_sampler *sampler);

/**
 * Writes the next `count` draws; draw r comes from chain `first_chain + r mod chains`, however the
 * calls are split. Returns BILLIARD_NOT_CONVERGED, with every draw written, while the chains are
 * judged not to have mixed. After a cancelled call, billiard_sampler_settings() tells how many were
 * written, and the sampler can go on.
 */
BILLIARD_API billiard_status billiard_sampler_draw(billiard_sampler *sampler, size_t count,
                                                   double *points, billiard_error *error);

/**
 * Draws on the boundary as billiard_sampler_draw() does, and also writes each draw's face and unit
 * inward normal. Either of those two arrays may be NULL.
 */
BILLIARD_API billiard_status billiard_sampler_draw_facets(billiard_sampler *sampler, size_t count,
                                                          double *points, size_t *facets,
                                                          double *normals, billiard_error *error);

/**
 * Streams draws to a sink in constant memory. Returns BILLIARD_NOT_CONVERGED if the chains have not
 * mixed, or if `count` runs out before `ess` is reached.
 */
BILLIARD_API billiard_status billiard_sampler_run(billiard_sampler *sampler,
                                                  const billiard_run *run, billiard_error *error);

/** Tells which seed, walk and thinning the sampler uses, and how many draws it has given. */
BILLIARD_API billiard_status billiard_sampler_settings(const billiard_sampler *sampler,
                                                       billiard_settings *settings,
                                                       billiard_error *error);

/**
 * Diagnoses all the sampler's draws, as billiard_summaries_diagnose() does, but returns
 * BILLIARD_NOT_CONVERGED, with everything filled, if the verdict is BILLIARD_NOT_MIXED.
 */
BILLIARD_API billiard_status billiard_sampler_diagnose(const billiard_sampler *sampler,
                                                       billiard_diagnostics *diagnostics,
                                                       double *ess, double *rhat,
                                                       billiard_error *error);

/**
 * Gives the chains' running summaries, which are billiard_summary_length() numbers each. The
 * sampler owns them, and they are valid until it next draws. The result is NULL if the sampler is.
 */
BILLIARD_API const double *billiard_sampler_summaries(const billiard_sampler *sampler);

/**
 * Warms up: it chooses and tunes a walk, which any number of samplers can then follow. Free the
 * plan with billiard_plan_free(). It fails with BILLIARD_ERROR_EMPTY if the body is empty, and with
 * BILLIARD_ERROR_UNBOUNDED if the density has no finite integral over it. It fails with
 * BILLIARD_ERROR_UNSUPPORTED if the walk that you name does not suit the body, domain or density.
 */
BILLIARD_API billiard_status billiard_plan_new(billiard_plan **plan, const billiard_body *body,
                                               billiard_domain domain,
                                               const billiard_options *options,
                                               billiard_error *error);

/** Gives up the handle. The plan lasts until its samplers are freed too. */
BILLIARD_API void billiard_plan_free(billiard_plan *plan);

/**
 * Makes a sampler that follows a plan, with the seed, chains, starts, thinning, threads and
 * progress of `options`. It fails with BILLIARD_ERROR_MISMATCH if they ask for another density,
 * walk, rounding or set of faces than the plan has.
 */
BILLIARD_API billiard_status billiard_sampler_from_plan(billiard_sampler **sampler,
                                                        const billiard_plan *plan,
                                                        const billiard_options *options,
                                                        billiard_error *error);

/**
 * Makes one chain that follows a plan, on the caller's generator. Each billiard_chain_step() then
 * makes one of the plan's draws. The chain begins at `start`, or for NULL at a point that warm-up
 * left in equilibrium. Free it with billiard_chain_free().
 */
BILLIARD_API billiard_status billiard_chain_from_plan(billiard_chain **chain,
                                                      const billiard_plan *plan,
                                                      const double *start, billiard_error *error);

/** Writes the point at which each chain stands, one row a chain. They can serve as `starts`. */
BILLIARD_API billiard_status billiard_sampler_points(billiard_sampler *sampler, double *points,
                                                     billiard_error *error);

/**
 * Makes a sampler whose chains go on from where those of `sampler` stand, in a body that has
 * changed a little or with another density. It keeps the walk and its tuning, moves any chain that
 * is now outside back in, and burns in briefly. If the change is not known to be small, or that
 * walk cannot be carried over, it warms up afresh. The seed, density, facets, walk and thinning
 * stay the same unless `options` gives others, and a density with no factors is the uniform one.
 * The diagnostics start again, and `sampler` itself does not move.
 */
BILLIARD_API billiard_status billiard_sampler_continue(billiard_sampler **next,
                                                       billiard_sampler *sampler,
                                                       const billiard_body *body,
                                                       const billiard_options *options,
                                                       billiard_error *error);

/** Saves a plan into `size` bytes at `*buffer`, which the caller frees with free(). */
BILLIARD_API billiard_status billiard_plan_save(const billiard_plan *plan, void **buffer,
                                                size_t *size, billiard_error *error);

/**
 * Loads a plan that was saved for the same body. A density's callback cannot be saved: give it
 * again in `options`. Fails with BILLIARD_ERROR_FORMAT if the buffer is cut short or damaged, and
 * with BILLIARD_ERROR_MISMATCH if it is for another body, the callback is missing, or `options`
 * asks for another density, walk, rounding or set of faces.
 */
BILLIARD_API billiard_status billiard_plan_load(billiard_plan **plan, const billiard_body *body,
                                                const void *buffer, size_t size,
                                                const billiard_options *options,
                                                billiard_error *error);

/** Saves a checkpoint, plan included, into a buffer that the caller frees with free(). */
BILLIARD_API billiard_status billiard_sampler_save(const billiard_sampler *sampler, void **buffer,
                                                   size_t *size, billiard_error *error);

/**
 * Continues from a checkpoint, with the threads, progress, thinning and density callback of
 * `options`. It fails as billiard_plan_load() does, and also if they ask for another seed or other
 * chains.
 */
BILLIARD_API billiard_status billiard_sampler_load(billiard_sampler **sampler,
                                                   const billiard_body *body, const void *buffer,
                                                   size_t size, const billiard_options *options,
                                                   billiard_error *error);

/** Saves a checkpoint to a file, whole or not at all. Can fail with BILLIARD_ERROR_SYSTEM. */
BILLIARD_API billiard_status billiard_sampler_save_file(const billiard_sampler *sampler,
                                                        const char *path, billiard_error *error);

/** Loads a checkpoint from a file, and fails with BILLIARD_ERROR_SYSTEM if it cannot be read. */
BILLIARD_API billiard_status billiard_sampler_load_file(billiard_sampler **sampler,
                                                        const billiard_body *body, const char *path,
                                                        const billiard_options *options,
                                                        billiard_error *error);

BILLIARD_END

#endif
