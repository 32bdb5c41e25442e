/* The layouts of saved plans and samplers. A plan carries its own frame and rows, because the bits
 * of a body's preparation follow the BLAS's threads. Changing a layout needs a new format version.
 */
#include "checkpoint/archive.h"
#include "sampler/sampler.h"
#include "stats/summary.h"

#include <fenv.h>

static const char plan_kind[8] = {'B', 'I', 'L', 'L', 'P', 'L', 'A', 'N'};
static const char sampler_kind[8] = {'B', 'I', 'L', 'L', 'C', 'K', 'P', 'T'};

static bool is_reading(const bl_archive *archive) { return archive->source != NULL; }

static void lay_out_facets(bl_archive *archive, const billiard_body *body, size_t *facets,
                           size_t count)
{
    for (size_t i = 0; i < count && bl_archive_is_good(archive); i++) {
        /* One up, so that "no facet" is the same word on every machine. */
        size_t number = facets[i] + 1;
        bl_archive_count(archive, &number, 0, body->info.facet_numbers + 1);
        if (is_reading(archive)) {
            facets[i] = number - 1;
        }
    }
}

static void lay_out_slabs(bl_archive *archive, const billiard_body *body, bl_slabs *slabs)
{
    size_t dimension = body->info.dimension;
    size_t count = slabs->normals.rows;
    bl_archive_count(archive, &count, 0, archive->size / sizeof(double) / (dimension + 4));
    if (is_reading(archive)) {
        *slabs = bl_slabs_new(archive->pool, count, dimension);
    }
    for (size_t i = 0; i < count && bl_archive_is_good(archive); i++) {
        bl_archive_numbers(archive, bl_row(&slabs->normals, i), dimension, false);
    }
    bl_archive_numbers(archive, slabs->lower, count, true);
    bl_archive_numbers(archive, slabs->upper, count, false);
    lay_out_facets(archive, body, slabs->lower_facet, count);
    lay_out_facets(archive, body, slabs->upper_facet, count);
}

static void lay_out_stage(bl_archive *archive, const billiard_body *body, bl_problem *problem)
{
    size_t variables = body->info.variables;
    size_t dimension = body->info.dimension;
    bl_frame *frame = &problem->rounded.frame;
    bl_archive_vector(archive, &frame->origin, variables);
    bl_archive_matrix(archive, &frame->axes, dimension, variables);
    bl_archive_matrix(archive, &frame->inverse, dimension, dimension);
    lay_out_slabs(archive, body, &problem->rounded.region.slabs);
    bool has_slope = problem->target.slope != NULL;
    bool has_hessian = problem->target.hessian.values != NULL;
    bl_archive_flag(archive, &has_slope);
    if (has_slope) {
        bl_archive_vector(archive, &problem->target.slope, dimension);
        bl_archive_flag(archive, &has_hessian);
    }
    if (has_hessian) {
        bl_archive_matrix(archive, &problem->target.hessian, dimension, dimension);
    }
}

static void lay_out_chains(bl_archive *archive, const billiard_body *body, bl_chains *chains)
{
    bl_archive_numbers(archive, chains->points, chains->count * chains->dimension, false);
    bl_archive_numbers(archive, chains->normals, chains->count * chains->dimension, false);
    lay_out_facets(archive, body, chains->facets, chains->count);
}

static void lay_out_motion(bl_archive *archive, size_t dimension, bl_rounded_transition *transition)
{
    bl_tuning *tuning = &transition->tuning;
    size_t walk = transition->walk != NULL ? transition->walk->number : 0;
    bool has_spread = tuning->spread.values != NULL;
    bl_archive_count(archive, &walk, BILLIARD_STOCHASTIC_BILLIARD, BILLIARD_BILLIARD_WALK);
    if (is_reading(archive)) {
        transition->walk = bl_walk_numbered((billiard_walk)walk);
    }
    bl_archive_count(archive, &tuning->thin, 1, BILLIARD_MAX_THIN);
    bl_archive_numbers(archive, &tuning->time, 1, false);
    bl_archive_count(archive, &tuning->limit, 0, SIZE_MAX);
    bl_archive_count(archive, &tuning->kicks, 1, BILLIARD_MAX_THIN);
    bl_archive_numbers(archive, &tuning->leg, 1, false);
    bl_archive_flag(archive, &tuning->hops);
    bl_archive_flag(archive, &has_spread);
    if (has_spread) {
        bl_archive_matrix(archive, &tuning->spread, dimension, dimension);
    }
}

/* What ties a plan to its body and its density; the loader reads it for itself. */
enum { FINGERPRINT, VARIABLES, DIMENSION, HAS_CALLBACK, TIES };

static void tie(const billiard_body *body, bool has_callback, uint64_t ties[TIES])
{
    ties[FINGERPRINT] = body->fingerprint;
    ties[VARIABLES] = body->info.variables;
    ties[DIMENSION] = body->info.dimension;
    ties[HAS_CALLBACK] = has_callback;
}

static void lay_out_plan(bl_archive *archive, void *object)
{
    billiard_plan *plan = object;
    const billiard_body *body = plan->body;
    uint64_t ties[TIES];
    tie(body, plan->problem->target.log_density != NULL, ties);
    for (size_t i = 0; !is_reading(archive) && i < TIES; i++) {
        bl_archive_word(archive, &ties[i]);
    }
    bl_archive_word(archive, &plan->factors);
    lay_out_stage(archive, body, plan->problem);
    lay_out_motion(archive, body->info.dimension, &plan->transition);
    archive->damaged |= plan->transition.tuning.leg != 0 && plan->problem->target.slope == NULL;
    bl_archive_count(archive, &plan->tuned_thin, 1, BILLIARD_MAX_THIN);
    bl_archive_count(archive, &plan->burn_in, 1, SIZE_MAX);
    bl_archive_flag(archive, &plan->mixes);
    lay_out_chains(archive, body, &plan->starts);
    bl_archive_vector(archive, &plan->centre, body->info.variables);
    bl_archive_vector(archive, &plan->weight, body->info.variables);
}

static billiard_status check_ties(bl_archive *archive, const billiard_body *body,
                                  const billiard_density *density, billiard_error *error)
{
    uint64_t ours[TIES];
    tie(body, density != NULL && density->log_density != NULL, ours);
    for (size_t i = 0; i < TIES; i++) {
        uint64_t saved = 0;
        bl_archive_word(archive, &saved);
        if (saved != ours[i] || body->defect.status == BILLIARD_ERROR_EMPTY) {
            return BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "%s",
                           i != HAS_CALLBACK ? "this was saved for another body"
                           : saved != 0 ? "this was saved with a density callback: give it again"
                                        : "this was saved without a density callback");
        }
    }
    return BILLIARD_OK;
}

/* Rebuilds what follows from the saved parts. The tables come from our own kernels, to the bit. */
static billiard_status revive(billiard_plan *plan, const billiard_density *density,
                              billiard_error *error)
{
    bl_problem *problem = plan->problem;
    BL_TRY(bl_check_density(density, plan->body->info.variables, error));
    uint64_t factors = bl_fingerprint_factors(density, plan->body->info.variables);
    if (factors != 0 && factors != plan->factors) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "this was saved for another density");
    }
    problem->rounded.region.dimension = plan->body->info.dimension;
    BL_TRY(bl_rounded_link(&problem->pool, plan->body, &problem->rounded, error));
    BL_TRY(bl_problem_complete(problem, plan->body, NULL, error));
    if (density != NULL) {
        problem->target.log_density = density->log_density;
        problem->target.data = density->data;
    }
    if (plan->transition.tuning.hops && !bl_can_hop(&problem->tables, &problem->target)) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged: its walk is impossible");
    }
    plan->transition.tables = &problem->tables;
    plan->transition.target = &problem->target;
    return bl_walk_equip(plan->transition.walk, &problem->target, &problem->pool, &problem->tables,
                         error);
}

/* Leaves in `plan` something to free, also after a failure. */
static billiard_status read_plan(bl_archive *archive, const billiard_body *body,
                                 const billiard_density *density, billiard_plan **plan,
                                 billiard_error *error)
{
    BL_TRY(check_ties(archive, body, density, error));
    *plan = bl_plan_new(body);
    if (*plan == NULL || ((*plan)->problem = bl_problem_new()) == NULL) {
        return BL_NO_MEMORY(error);
    }
    archive->pool = &(*plan)->pool;
    (*plan)->starts = bl_chains_new(archive->pool, BL_PILOTS, body->info.dimension);
    fenv_t host;
    feholdexcept(&host);
    lay_out_plan(archive, *plan);
    billiard_status status = bl_archive_is_good(archive) ? revive(*plan, density, error)
                                                         : bl_archive_close(archive, error);
    fesetenv(&host);
    return status;
}

static billiard_status check_destination(void **buffer, const size_t *size, billiard_error *error)
{
    BL_GIVEN(buffer, error);
    *buffer = NULL;
    BL_GIVEN(size, error);
    return BILLIARD_OK;
}

billiard_status billiard_plan_save(const billiard_plan *plan, void **buffer, size_t *size,
                                   billiard_error *error)
{
    BL_TRY(check_destination(buffer, size, error));
    BL_GIVEN(plan, error);
    return bl_archive_save(plan_kind, lay_out_plan, (void *)plan, buffer, size, error);
}

billiard_status billiard_plan_load(billiard_plan **plan, const billiard_body *body,
                                   const void *buffer, size_t size, const billiard_options *options,
                                   billiard_error *error)
{
    BL_GIVEN(plan, error);
    *plan = NULL;
    BL_GIVEN(body, error);
    bl_options ours;
    bl_archive archive;
    BL_TRY(bl_read_options(options, &ours, error));
    BL_TRY(bl_archive_open(plan_kind, buffer, size, &archive, error));
    billiard_status status = read_plan(&archive, body, ours.options.density, plan, error);
    if (status != BILLIARD_OK || (status = bl_archive_close(&archive, error)) != BILLIARD_OK) {
        billiard_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}

static void lay_out_numbering(bl_archive *archive, size_t variables, billiard_options *options)
{
    size_t room = archive->size / sizeof(double) / billiard_summary_length(variables);
    bl_archive_word(archive, &options->seed);
    bl_archive_count(archive, &options->chains, 1,
                     room < BILLIARD_MAX_CHAINS ? room : BILLIARD_MAX_CHAINS);
    bl_archive_count(archive, &options->first_chain, 0, BILLIARD_MAX_CHAINS - options->chains);
}

static void lay_out_progress(bl_archive *archive, billiard_sampler *sampler)
{
    const billiard_body *body = sampler->plan->body;
    size_t chains = sampler->chains.count;
    size_t length = billiard_summary_length(body->info.variables);
    size_t verdict = sampler->verdict;
    bl_archive_word(archive, &sampler->draws);
    bl_archive_word(archive, &sampler->judged);
    bl_archive_count(archive, &verdict, 0, BILLIARD_NOT_MIXED);
    lay_out_chains(archive, body, &sampler->chains);
    bl_archive_numbers(archive, sampler->summaries, chains * length, false);
    if (is_reading(archive) && bl_archive_is_good(archive)) {
        sampler->verdict = (billiard_verdict)verdict;
        sampler->rounds = sampler->draws / chains + (sampler->draws % chains > 0);
        archive->damaged = sampler->judged > sampler->rounds || sampler->draws >> 62 != 0;
        for (size_t c = 0; c < chains; c++) {
            archive->damaged |= !bl_summary_is_valid(sampler->summaries + c * length,
                                                     body->info.variables, sampler->rounds);
        }
    }
}

static void write_sampler(bl_archive *archive, void *object)
{
    billiard_sampler *sampler = object;
    lay_out_plan(archive, (void *)sampler->plan);
    lay_out_numbering(archive, sampler->plan->body->info.variables, &sampler->options);
    lay_out_progress(archive, sampler);
}

billiard_status billiard_sampler_save(const billiard_sampler *sampler, void **buffer, size_t *size,
                                      billiard_error *error)
{
    BL_TRY(check_destination(buffer, size, error));
    BL_GIVEN(sampler, error);
    if (sampler->failure.status != BILLIARD_OK) {
        return BL_FAIL(error, sampler->failure.status, "%s", sampler->failure.message);
    }
    return bl_archive_save(sampler_kind, write_sampler, (void *)sampler, buffer, size, error);
}

static billiard_status read_sampler(bl_archive *archive, const billiard_plan *plan,
                                    billiard_options *options, billiard_sampler **sampler,
                                    billiard_error *error)
{
    lay_out_numbering(archive, plan->body->info.variables, options);
    if (bl_archive_is_good(archive)) {
        BL_TRY(bl_sampler_new(sampler, plan, options, error));
        lay_out_progress(archive, *sampler);
    }
    return bl_archive_close(archive, error);
}

billiard_status billiard_sampler_load(billiard_sampler **sampler, const billiard_body *body,
                                      const void *buffer, size_t size,
                                      const billiard_options *options, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    BL_GIVEN(body, error);
    bl_options ours;
    bl_archive archive;
    billiard_plan *plan = NULL;
    BL_TRY(bl_read_options(options, &ours, error));
    BL_TRY(bl_archive_open(sampler_kind, buffer, size, &archive, error));
    billiard_status status = read_plan(&archive, body, ours.options.density, &plan, error);
    if (status == BILLIARD_OK) {
        status = read_sampler(&archive, plan, &ours.options, sampler, error);
    }
    billiard_plan_free(plan);
    if (status != BILLIARD_OK) {
        billiard_sampler_free(*sampler);
        *sampler = NULL;
    }
    return status;
}
