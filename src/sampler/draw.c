/* Handing out draws, and judging them. */
#include "sampler/sampler.h"

#include "walk/modes/modes.h"

#include <math.h>

/* The most numbers in the buffer of a run, for each thread: about the second-level cache. */
#define RUN_BUFFER 131072

/* A run gives up on its ESS after this many times the draws that the plan expects it to need. */
#define PATIENCE 50

static billiard_status diagnose(const billiard_sampler *sampler, billiard_diagnostics *found,
                                double *ess, double *rhat, billiard_error *error)
{
    size_t variables = sampler->plan->body->info.variables;
    BL_TRY(billiard_summaries_diagnose(variables, sampler->chains.count, sampler->summaries, found,
                                       ess, rhat, error));
    /* Chains that keep to separate modes may agree too well to show it, and a lone one always does.
     */
    const billiard_plan *plan = sampler->plan;
    bool may_have_modes = bl_may_have_modes(plan->density, plan->domain);
    if (!plan->tuned.mixes && (found->verdict == BILLIARD_NOT_ASSESSED || may_have_modes)) {
        found->verdict = BILLIARD_NOT_MIXED;
    }
    if (plan->tuned.independent && found->verdict == BILLIARD_NOT_MIXED) {
        found->verdict = BILLIARD_MIXED; /* Such draws can differ by chance alone. */
    }
    /* The summaries hold all of the last round, of which some draws may still be waiting. */
    double share = found->draws > 0 ? (double)sampler->draws / (double)found->draws : 1;
    if (share < 1) {
        found->draws = sampler->draws;
        found->ess *= share;
        if (ess != NULL) {
            bl_scale(variables, share, ess);
        }
    }
    return BILLIARD_OK;
}

static billiard_status status_of(const billiard_sampler *sampler, billiard_verdict verdict,
                                 billiard_error *error)
{
    if (verdict != BILLIARD_NOT_MIXED) {
        return BILLIARD_OK;
    }
    return BL_FAIL(error, BILLIARD_NOT_CONVERGED, "the chains did not converge: %s",
                   !sampler->plan->tuned.mixes
                       ? "in warm-up no thinning within reason let the walk cross the target"
                       : "they disagree more than chance allows; draw more, or thin more");
}

billiard_status billiard_sampler_diagnose(const billiard_sampler *sampler,
                                          billiard_diagnostics *diagnostics, double *ess,
                                          double *rhat, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    BL_GIVEN(diagnostics, error);
    BL_TRY(diagnose(sampler, diagnostics, ess, rhat, error));
    return status_of(sampler, diagnostics->verdict, error);
}

static billiard_status judge(billiard_sampler *sampler, billiard_diagnostics *found,
                             billiard_error *error)
{
    BL_TRY(diagnose(sampler, found, NULL, NULL, error));
    sampler->judged = sampler->rounds;
    sampler->verdict = found->verdict;
    return BILLIARD_OK;
}

/* A fresh look whenever the draws have doubled keeps the cost of small calls constant. */
static billiard_status conclude(billiard_sampler *sampler, billiard_error *error)
{
    billiard_diagnostics found;
    bool can_fail = !sampler->plan->tuned.independent;
    if (can_fail && sampler->rounds >= 2 * sampler->judged && sampler->rounds > 0) {
        BL_TRY(judge(sampler, &found, error));
    }
    return status_of(sampler, sampler->verdict, error);
}

static billiard_status draw(billiard_sampler *sampler, size_t count, bl_output output,
                            billiard_error *error)
{
    size_t variables = sampler->plan->body->info.variables;
    BL_REQUIRE(output.points != NULL || count == 0, error, "points is NULL");
    if (count > PTRDIFF_MAX / sizeof(double) / variables) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "no array can hold %zu draws", count);
    }
    for (size_t done = 0, made; done < count; done += made) {
        bl_output rest = {output.points + done * variables,
                          output.facets != NULL ? output.facets + done : NULL,
                          output.normals != NULL ? output.normals + done * variables : NULL};
        BL_TRY(bl_runner_report(&sampler->runner, BILLIARD_DRAWING, (double)done / (double)count,
                                error));
        BL_TRY(bl_sampler_produce(sampler, count - done, rest, &made, error));
    }
    return conclude(sampler, error);
}

billiard_status billiard_sampler_draw(billiard_sampler *sampler, size_t count, double *points,
                                      billiard_error *error)
{
    BL_GIVEN(sampler, error);
    return draw(sampler, count, (bl_output){.points = points}, error);
}

static bool on_boundary(const billiard_sampler *sampler)
{
    return sampler->plan->domain == BILLIARD_BOUNDARY;
}

static billiard_status refuse_faces(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                   "only draws on the boundary have facets and normals");
}

billiard_status billiard_sampler_draw_facets(billiard_sampler *sampler, size_t count,
                                             double *points, size_t *facets, double *normals,
                                             billiard_error *error)
{
    BL_GIVEN(sampler, error);
    return on_boundary(sampler) ? draw(sampler, count, (bl_output){points, facets, normals}, error)
                                : refuse_faces(error);
}

typedef struct stream {
    billiard_run run;
    bl_output buffer;
    size_t room;
    uint64_t first, last; /* Counts of the sampler's draws. */
    double expected;      /* The count at which the run looks likely to end. */
} stream;

static billiard_status stream_until(billiard_sampler *sampler, const stream *self, uint64_t end,
                                    billiard_error *error)
{
    while (sampler->draws < end) {
        double fraction =
            (double)(sampler->draws - self->first) / fmax(1, self->expected - (double)self->first);
        BL_TRY(bl_runner_report(&sampler->runner, BILLIARD_DRAWING, fraction, error));
        billiard_draws draws = {0, self->buffer.points, self->buffer.facets, self->buffer.normals};
        uint64_t wanted = end - sampler->draws < self->room ? end - sampler->draws : self->room;
        BL_TRY(bl_sampler_produce(sampler, wanted, self->buffer, &draws.count, error));
        if (self->run.sink(self->run.data, &draws) != 0) {
            return BL_FAIL(error, BILLIARD_CANCELLED, "cancelled by the sink");
        }
    }
    return BILLIARD_OK;
}

/* The ESS is judged at counts fixed in advance, a tenth apart. */
static billiard_status stream_to_ess(billiard_sampler *sampler, stream *self, billiard_error *error)
{
    const billiard_plan *plan = sampler->plan;
    double chains = (double)sampler->chains.count;
    double slowness = fmax(1, (double)plan->tuned.thin / (double)sampler->runner.thin);
    double hopeless = PATIENCE * slowness * fmax(4 * self->run.ess, 64 * chains);
    double rounds = ceil(self->run.ess / chains);
    self->expected = fmin(2 * slowness * self->run.ess, (double)self->last);
    for (;; rounds = ceil(1.1 * rounds)) {
        uint64_t end =
            rounds * chains < (double)self->last ? (uint64_t)(rounds * chains) : self->last;
        if (end < sampler->draws) {
            continue;
        }
        billiard_diagnostics found;
        BL_TRY(stream_until(sampler, self, end, error));
        BL_TRY(judge(sampler, &found, error));
        if (found.verdict == BILLIARD_MIXED && found.ess >= self->run.ess) {
            return BILLIARD_OK;
        }
        bool doomed = !plan->tuned.mixes && found.verdict == BILLIARD_NOT_MIXED && rounds >= 256;
        if (doomed || end == self->last || (double)end > hopeless) {
            BL_TRY(status_of(sampler, found.verdict, error));
            return BL_FAIL(error, BILLIARD_NOT_CONVERGED,
                           "the chains did not converge: %.0f draws gave an ESS of %.0f, not %.0f",
                           (double)end, found.ess, self->run.ess);
        }
        if (found.ess > 0) {
            self->expected = fmin((double)end * self->run.ess / found.ess, (double)self->last);
        }
    }
}

static billiard_status check_run(const billiard_sampler *sampler, const billiard_run *run,
                                 billiard_error *error)
{
    BL_GIVEN(run->sink, error);
    BL_TRY(bl_check_finite("ess", &run->ess, 1, error));
    BL_REQUIRE(run->ess >= 0, error, "ess is negative");
    BL_REQUIRE(run->count > 0 || run->ess > 0, error, "a run needs a count or an ess");
    if (run->ess > 1e15 || run->count > (uint64_t)1 << 62) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "a run that long would never end");
    }
    return run->normals && !on_boundary(sampler) ? refuse_faces(error) : BILLIARD_OK;
}

static billiard_status stream_to_count(billiard_sampler *sampler, stream *self,
                                       billiard_error *error)
{
    billiard_diagnostics found;
    self->expected = (double)self->last;
    BL_TRY(stream_until(sampler, self, self->last, error));
    BL_TRY(judge(sampler, &found, error));
    return status_of(sampler, found.verdict, error);
}

billiard_status billiard_sampler_run(billiard_sampler *sampler, const billiard_run *run,
                                     billiard_error *error)
{
    BL_GIVEN(sampler, error);
    BL_GIVEN(run, error);
    stream self = {.first = sampler->draws};
    BL_TRY(bl_read_sized("run", run, &self.run, sizeof self.run, error));
    BL_TRY(check_run(sampler, &self.run, error));
    self.last = self.first + (self.run.count > 0 ? self.run.count : (uint64_t)1 << 62);
    size_t variables = sampler->plan->body->info.variables;
    size_t chains = sampler->chains.count;
    self.room = (RUN_BUFFER * sampler->runner.workers / (chains * variables) + 1) * chains;
    self.room = self.last - self.first < self.room ? (size_t)(self.last - self.first) : self.room;
    bl_pool pool = {0};
    self.buffer =
        (bl_output){BL_NEW(&pool, double, self.room *variables),
                    on_boundary(sampler) ? BL_NEW(&pool, size_t, self.room) : NULL,
                    self.run.normals ? BL_NEW(&pool, double, self.room *variables) : NULL};
    billiard_status status = pool.failed        ? BL_NO_MEMORY(error)
                             : self.run.ess > 0 ? stream_to_ess(sampler, &self, error)
                                                : stream_to_count(sampler, &self, error);
    bl_pool_free(&pool);
    return status;
}
