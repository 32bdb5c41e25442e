/* billiard sample: streams draws to a file, and says how good they are. */
#include "density.h"
#include "output.h"
#include "progress.h"
#include "table.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_DRAWS = 1000 };

typedef struct {
    const request *asked;
    const billiard_body *body;
    billiard_options options;
    billiard_density density;
    billiard_sampler *sampler;
    billiard_status status;
    billiard_error error;
    int write_error; /* An errno, or 0. */
    progress_bar bar;
    output out;
    table sheet;
} job;

static bool names_npy(const char *path)
{
    const char *dot = path != NULL ? strrchr(path, '.') : NULL;
    return dot != NULL && strcasecmp(dot, ".npy") == 0;
}

static int take_draws(void *data, const billiard_draws *draws)
{
    job *work = data;
    work->write_error = add_draws(&work->sheet, draws) ? 0 : errno;
    return work->write_error != 0 || interrupted();
}

static void draw(job *work)
{
    const request *asked = work->asked;
    billiard_run run = {.size = sizeof run,
                        .count = asked->count > 0 || asked->ess > 0 ? asked->count : DEFAULT_DRAWS,
                        .ess = asked->ess,
                        .normals = asked->normals,
                        .sink = take_draws,
                        .data = work};
    work->status = billiard_sampler_new(&work->sampler, work->body,
                                        asked->boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR,
                                        &work->options, &work->error);
    if (work->status != BILLIARD_OK) {
        return;
    }
    if (isatty(fileno(work->out.stream))) {
        clear_progress(&work->bar);
        work->bar.wanted = false;
    }
    if (!begin_table(&work->sheet, work->body, run.count)) {
        work->write_error = errno;
        return;
    }
    work->status = billiard_sampler_run(work->sampler, &run, &work->error);
    if (!end_table(&work->sheet) && work->write_error == 0) {
        work->write_error = errno;
    }
}

static void print_summary(const job *work)
{
    billiard_settings settings = {0};
    billiard_diagnostics found = {0};
    (void)billiard_sampler_settings(work->sampler, &settings, NULL);
    (void)billiard_sampler_diagnose(work->sampler, &found, NULL, NULL, NULL);
    fprintf(stderr,
            "%" PRIu64 " draw%s, seed %" PRIu64 ", %s, %zu chain%s, thin %zu: ", work->sheet.rows,
            work->sheet.rows == 1 ? "" : "s", settings.seed, billiard_walk_name(settings.walk),
            settings.chains, settings.chains == 1 ? "" : "s", settings.thin);
    if (found.verdict == BILLIARD_NOT_ASSESSED) {
        fputs("ESS and R-hat not assessed\n", stderr);
        return;
    }
    fprintf(stderr, "worst ESS %.0f (", found.ess);
    print_plain(stderr, billiard_body_variable_name(work->body, found.worst_variable));
    fprintf(stderr, "), worst R-hat %.3f\n", found.rhat);
}

/* Draws that are cut short or have not mixed are kept; after any other failure nothing is. */
static outcome finish(job *work)
{
    bool keep = work->write_error == 0 && work->sheet.rows > 0 &&
                (work->status == BILLIARD_OK || work->status == BILLIARD_CANCELLED ||
                 work->status == BILLIARD_NOT_CONVERGED);
    TRY(close_output(&work->out, keep));
    if (work->write_error != 0) {
        errno = work->write_error;
        return cannot_write(&work->out);
    }
    if (work->status == BILLIARD_CANCELLED) {
        complain("interrupted%s", keep ? "; the draws so far are kept" : " before the first draw");
    }
    outcome result = work->status == BILLIARD_CANCELLED
                         ? FAILED
                         : judge(work->status, work->asked->body, &work->error);
    if (keep) {
        print_summary(work);
    }
    return result;
}

static outcome sample_to_output(job *work)
{
    const request *asked = work->asked;
    TRY(open_output(&work->out, asked->output, asked->body));
    catch_interrupts(work->out.scratch);
    work->sheet.stream = work->out.stream;
    work->sheet.npy = names_npy(asked->output);
    work->sheet.threads = asked->options.threads;
    work->sheet.facets = asked->facets;
    work->sheet.normals = asked->normals;
    if (work->sheet.npy && asked->ess > 0 && ftell(work->out.stream) < 0) {
        TRY(close_output(&work->out, false));
        return FAIL(MISUSED,
                    "--ess cannot write .npy to a pipe: its header holds the count of draws");
    }
    start_progress(&work->bar, "drawing", &work->options);
    draw(work);
    clear_progress(&work->bar);
    return finish(work);
}

outcome run_sample(const request *asked, const billiard_body *body)
{
    static job work; /* The signal handler keeps a pointer into it. */
    work.asked = asked;
    work.body = body;
    work.options = asked->options;
    double *storage;
    outcome result = read_density(asked, body, &work.density, &storage);
    if (result == DONE) {
        work.options.density = storage != NULL ? &work.density : NULL;
        result = sample_to_output(&work);
    }
    billiard_sampler_free(work.sampler);
    free(storage);
    pass_on_interrupt();
    return result;
}
