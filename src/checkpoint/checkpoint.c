/* Saving and loading plans and samplers, and the checks that every format shares. */
#include "checkpoint/envelope.h"
#include "checkpoint/format.h"
#include "core/guard.h"
#include "stats/summary.h"

#define PLAN_KIND "BILLPLAN"
#define SAMPLER_KIND "BILLCKPT"

billiard_status bl_check_saved_body(bl_reader *reader, const billiard_body *body,
                                    billiard_error *error)
{
    const uint64_t ours[] = {body->fingerprint, body->info.variables, body->info.dimension};
    bool same = body->defect.status != BILLIARD_ERROR_EMPTY;
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++) {
        same &= bl_get_word(reader) == ours[i];
    }
    BL_TRY(bl_reader_status(reader, error));
    return same ? BILLIARD_OK
                : BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "this was saved for another body");
}

billiard_status bl_check_saved_callback(bl_reader *reader, const billiard_options *options,
                                        bl_callback *callback, billiard_error *error)
{
    size_t had = bl_get_count(reader, BL_NO_CALLBACK, BL_CALLBACK_WITH_GRADIENTS);
    BL_TRY(bl_reader_status(reader, error));
    *callback = bl_callback_of(options->density);
    if (had == BL_CALLBACK_WITH_GRADIENTS && !(callback->has_gradients && callback->batch)) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH,
                       "this was saved with a density callback that has gradients: give it again");
    }
    if ((had != BL_NO_CALLBACK) != bl_callback_is_given(callback)) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "this was saved %s",
                       had != BL_NO_CALLBACK ? "with a density callback: give it again"
                                             : "without a density callback");
    }
    callback->has_gradients = had == BL_CALLBACK_WITH_GRADIENTS;
    return BILLIARD_OK;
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
    return bl_envelope_save(PLAN_KIND, BL_FORMAT, bl_write_plan, plan, buffer, size, error);
}

billiard_status billiard_sampler_save(const billiard_sampler *sampler, void **buffer, size_t *size,
                                      billiard_error *error)
{
    BL_TRY(check_destination(buffer, size, error));
    BL_GIVEN(sampler, error);
    if (sampler->failure.status != BILLIARD_OK) {
        return BL_FAIL(error, sampler->failure.status, "%s", sampler->failure.message);
    }
    return bl_envelope_save(SAMPLER_KIND, BL_FORMAT, bl_write_sampler, sampler, buffer, size,
                            error);
}

/* One load in progress. Its plan is to be freed, also after a failure. */
typedef struct loader {
    bl_options ours;
    bl_reader reader;
    const bl_format *format;
    billiard_plan *plan;
} loader;

static void check_states(bl_reader *reader, const bl_transition *transition,
                         const bl_chains *chains)
{
    const bl_batch_ops *ops = transition->walk->batch;
    for (size_t c = 0; ops->accepts != NULL && c < chains->count; c++) {
        bl_reader_require(reader, ops->accepts(transition, bl_state(chains, c)));
    }
}

static billiard_status open_saved(loader *self, const char *kind, const void *buffer, size_t size,
                                  billiard_error *error)
{
    static const bl_format *const formats[BL_FORMAT] = {&bl_format_1, &bl_format_2};
    uint64_t number;
    BL_TRY(bl_envelope_open(kind, buffer, size, &number, &self->reader, error));
    if (number < 1 || number > BL_FORMAT) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the data is in format %llu, which needs a later libbilliard",
                       (unsigned long long)number);
    }
    self->format = formats[number - 1];
    return BILLIARD_OK;
}

static billiard_status read_plan(loader *self, const char *kind, const billiard_body *body,
                                 const void *buffer, size_t size, const billiard_options *given,
                                 billiard_error *error)
{
    const billiard_options *options = &self->ours.options;
    BL_GIVEN(body, error);
    BL_TRY(bl_read_options(given, &self->ours, error));
    BL_TRY(open_saved(self, kind, buffer, size, error));
    billiard_plan *plan = self->plan = bl_plan_new(body);
    if (plan == NULL) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(self->format->read_plan(&self->reader, options, plan, error));
    BL_TRY(bl_plan_check_options(plan, options, error));
    bl_transition *transition = plan->tuned.transition;
    /* Saved data does not say who chose the walk, but warm-up never picks some by itself. */
    plan->named_walk = transition->walk->only_on_request ? transition->walk->number : options->walk;
    if (transition->walk->build_tables != NULL) {
        BL_TRY(transition->walk->build_tables(transition, error));
    }
    check_states(&self->reader, transition, &plan->tuned.starts);
    return bl_reader_status(&self->reader, error);
}

static billiard_status check_end(bl_reader *reader, billiard_error *error)
{
    bl_reader_require(reader, reader->at == reader->end);
    return bl_reader_status(reader, error);
}

billiard_status billiard_plan_load(billiard_plan **plan, const billiard_body *body,
                                   const void *buffer, size_t size, const billiard_options *options,
                                   billiard_error *error)
{
    BL_GIVEN(plan, error);
    *plan = NULL;
    BL_GUARD_FLOATING_POINT;
    loader self = {0};
    billiard_status status = read_plan(&self, PLAN_KIND, body, buffer, size, options, error);
    status = status == BILLIARD_OK ? check_end(&self.reader, error) : status;
    if (status != BILLIARD_OK) {
        billiard_plan_free(self.plan);
        return status;
    }
    self.plan->thin = self.ours.options.thin > 0 ? self.ours.options.thin : self.plan->thin;
    *plan = self.plan;
    return BILLIARD_OK;
}

static bool are_consistent(const bl_saved_counts *counts)
{
    billiard_verdict verdict = counts->verdict;
    return counts->chains > 0 && counts->draws >> 62 == 0 && counts->judged <= counts->rounds &&
           counts->rounds == (counts->draws + counts->chains - 1) / counts->chains &&
           (verdict == BILLIARD_NOT_ASSESSED || verdict == BILLIARD_MIXED ||
            verdict == BILLIARD_NOT_MIXED);
}

/* The chains go on as they were, so the options cannot ask for others. */
static billiard_status take_numbering(const bl_saved_counts *counts, bl_options *ours,
                                      billiard_error *error)
{
    billiard_options *options = &ours->options;
    if ((ours->has_seed && options->seed != counts->seed) || options->starts != NULL ||
        (ours->has_chains && options->chains != counts->chains) ||
        (options->first_chain != 0 && options->first_chain != counts->first_chain)) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH,
                       "this was saved with the seed %llu and %zu chains from number %zu, and the "
                       "options ask for others",
                       (unsigned long long)counts->seed, counts->chains, counts->first_chain);
    }
    options->seed = counts->seed;
    options->chains = counts->chains;
    options->first_chain = counts->first_chain;
    options->thin = options->thin > 0 ? options->thin : counts->thin;
    return BILLIARD_OK;
}

static billiard_status read_sampler(loader *self, billiard_sampler **made, billiard_error *error)
{
    bl_reader *reader = &self->reader;
    bl_saved_counts counts = self->format->read_counts(reader, self->plan);
    bl_reader_require(reader, are_consistent(&counts));
    BL_TRY(bl_reader_status(reader, error));
    BL_TRY(take_numbering(&counts, &self->ours, error));
    BL_TRY(bl_sampler_new(made, self->plan, &self->ours.options, error));
    billiard_sampler *sampler = *made;
    sampler->draws = counts.draws;
    sampler->rounds = counts.rounds;
    sampler->runner.step = counts.step;
    sampler->judged = counts.judged;
    sampler->verdict = counts.verdict;
    self->format->read_chains(reader, sampler);
    check_states(reader, self->plan->tuned.transition, &sampler->chains);
    size_t variables = self->plan->body->info.variables;
    for (size_t c = 0; c < counts.chains; c++) {
        const double *summary = sampler->summaries + c * billiard_summary_length(variables);
        bl_reader_require(reader, bl_summary_is_valid(summary, variables, counts.rounds));
    }
    return check_end(reader, error);
}

billiard_status billiard_sampler_load(billiard_sampler **sampler, const billiard_body *body,
                                      const void *buffer, size_t size,
                                      const billiard_options *options, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    BL_GUARD_FLOATING_POINT;
    loader self = {0};
    billiard_status status = read_plan(&self, SAMPLER_KIND, body, buffer, size, options, error);
    status = status == BILLIARD_OK ? read_sampler(&self, sampler, error) : status;
    billiard_plan_free(self.plan);
    if (status != BILLIARD_OK) {
        billiard_sampler_free(*sampler);
        *sampler = NULL;
    }
    return status;
}
