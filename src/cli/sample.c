/* billiard sample: streams draws to the outputs, and says how good they are. */
#include "bodies.h"
#include "density_options.h"
#include "facets.h"
#include "progress_line.h"
#include "resumable_run.h"
#include "signals.h"
#include "verdict.h"
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_DRAWS = 1000 };

typedef struct {
    const request *asked;
    uint64_t wanted; /* How many draws; 0 if the ESS decides. */
    billiard_body *body;
    billiard_sampler *sampler;
    results made;
    checkpoint point;
    bool draws_on_terminal;
    double fraction, fraction_before; /* Of the run: now, and when the library was last called. */
    billiard_status status;           /* How drawing ended. */
    billiard_error error;
} job;

static int report(void *data, billiard_stage stage, double fraction)
{
    job *work = data;
    if (stage != BILLIARD_DRAWING) {
        show_progress(stage == BILLIARD_WARMING_UP ? "warming up" : "preparing", -1);
    } else if (!work->draws_on_terminal) {
        work->fraction = work->wanted > 0
                             ? (double)work->made.rows / (double)work->wanted
                             : work->fraction_before + (1 - work->fraction_before) * fraction;
        show_progress("drawing", work->fraction);
    }
    return interrupted();
}

/* The run is cancelled to save a checkpoint, and then goes on. */
static int take_draws(void *data, const billiard_draws *draws)
{
    job *work = data;
    defer_signals();
    return !add_results(&work->made, draws) || interrupted() || is_checkpoint_due(&work->point);
}

static outcome warm_up(job *work, const billiard_options *options)
{
    const request *asked = work->asked;
    bool boundary = is_given(asked, BOUNDARY);
    billiard_error error;
    show_progress("warming up", -1);
    billiard_status status =
        billiard_sampler_new(&work->sampler, work->body,
                             boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR, options, &error);
    if (status == BILLIARD_ERROR_UNSUPPORTED && is_given(asked, WALK)) {
        return FAIL(MISUSED, "--walk %s, %s --boundary: %s", value_of(asked, WALK),
                    boundary ? "with" : "without", error.message);
    }
    return judge(status, asked->body, &error);
}

static outcome start_sampler(job *work)
{
    const request *asked = work->asked;
    billiard_options options = asked->options;
    options.progress = report;
    options.progress_data = work;
    selection chosen;
    TRY(load_body(asked, &work->body));
    mention_forgiven_rows(asked, work->body);
    TRY(choose_columns(asked, work->body, &chosen));
    TRY(choose_facets(asked, work->body, &options));
    TRY(read_density(asked, work->body, &options.density));
    bool resuming = work->point.bytes != NULL;
    TRY(resuming ? restore_sampler(&work->point, &work->sampler, work->body, &options)
                 : warm_up(work, &options));
    billiard_settings settings = {0};
    (void)billiard_sampler_settings(work->sampler, &settings, NULL);
    if (work->wanted > 0 && settings.draws > work->wanted) {
        return FAIL(MISUSED, "%s is already past %" PRIu64 " draws: it has made %" PRIu64,
                    work->point.path, work->wanted, settings.draws);
    }
    lay_out_results(&work->made, work->body, chosen, settings.chains);
    if (resuming) {
        TRY(restore_results(&work->point, &work->made));
        complain("going on from %s, after %" PRIu64 " draws", work->point.path, work->made.rows);
    }
    if (work->made.rows == 0) {
        begin_results(&work->made, work->wanted);
    }
    return resuming ? DONE : save_checkpoint(&work->point, work->sampler, &work->made);
}

/* Runs until the end, a signal, a failure or the next checkpoint. */
static billiard_status draw_some(job *work)
{
    if (work->wanted > 0 && work->made.rows == work->wanted) {
        billiard_diagnostics found;
        return billiard_sampler_diagnose(work->sampler, &found, NULL, NULL, &work->error);
    }
    billiard_run run = {.size = sizeof run,
                        .count = work->wanted > 0 ? work->wanted - work->made.rows : 0,
                        .ess = work->asked->ess,
                        .normals = is_given(work->asked, NORMALS),
                        .sink = take_draws,
                        .data = work};
    work->fraction_before = work->fraction;
    return billiard_sampler_run(work->sampler, &run, &work->error);
}

static outcome draw_all(job *work)
{
    const destination *out = &work->made.draws_file;
    work->draws_on_terminal = out->stream != NULL && isatty(out->descriptor);
    hide_progress();
    do {
        work->status = draw_some(work);
        TRY(check_destination(out));
        if (work->status != BILLIARD_CANCELLED && work->status != BILLIARD_NOT_CONVERGED) {
            TRY(judge(work->status, work->asked->body, &work->error));
        }
        TRY(save_checkpoint(&work->point, work->sampler, &work->made));
    } while (work->status == BILLIARD_CANCELLED && !interrupted());
    return DONE;
}

/* Draws that are cut short or have not mixed are kept; after any other failure nothing is. */
static outcome finish(job *work)
{
    bool cut_short = work->status == BILLIARD_CANCELLED;
    if (cut_short && work->point.path != NULL) {
        return FAIL(FAILED, "interrupted after %" PRIu64 " draws; the same command goes on from %s",
                    work->made.rows, work->point.path);
    }
    if (work->made.rows == 0) {
        return judge(work->status, work->asked->body, &work->error);
    }
    const destination *summary = &work->made.summary_file;
    if (work->draws_on_terminal || (summary->stream != NULL && isatty(summary->descriptor))) {
        hide_progress();
    } else {
        show_progress("finishing", -1);
    }
    TRY(publish_results(&work->made, work->sampler));
    outcome result = cut_short ? FAIL((outcome)FAILED, "interrupted; the draws so far are kept")
                               : judge(work->status, work->asked->body, &work->error);
    print_verdict(work->asked, work->body, work->sampler, result != UNMIXED);
    return result;
}

static outcome sample(job *work)
{
    TRY(open_checkpoint(&work->point, work->asked));
    TRY(open_results(&work->made, work->asked, work->point.bytes != NULL));
    TRY(check_checkpoint_place(&work->point));
    TRY(start_sampler(work));
    TRY(draw_all(work));
    return finish(work);
}

outcome run_sample(const request *asked)
{
    job work = {.asked = asked,
                .wanted = asked->draws > 0 || asked->ess > 0 ? asked->draws : DEFAULT_DRAWS};
    outcome result = sample(&work);
    close_results(&work.made);
    free(work.point.bytes);
    billiard_sampler_free(work.sampler);
    billiard_body_free(work.body);
    return result;
}
