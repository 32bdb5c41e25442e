#include "verdict.h"

#include "progress_line.h"
#include <inttypes.h>
#include <math.h>

/* Chains that disagree have seldom missed by less than this factor. */
enum { MORE = 10 };

static void advise(const request *asked, const billiard_settings *settings, const char *worst)
{
    static const option_key overrulings[] = {NO_ROUNDING, WALK, THIN};
    bool overruled = false;
    for (size_t i = 0; i < sizeof overrulings / sizeof *overrulings; i++) {
        if (is_given(asked, overrulings[i])) {
            complain("try leaving out %s, so that the sampler chooses for itself",
                     option_table[overrulings[i]].name);
            overruled = true;
        }
    }
    if (!overruled) {
        complain("try longer chains, with --thin %.0f or with -n %" PRIu64 "%s",
                 fmin((double)settings->thin * MORE, BILLIARD_MAX_THIN), settings->draws * MORE,
                 is_given(asked, CHECKPOINT) ? ", which goes on from the checkpoint" : "");
    }
    complain("to see whether the chains drift or stay apart, try --columns '%s' --plot chains.svg",
             worst);
}

void print_verdict(const request *asked, const billiard_body *body, const billiard_sampler *sampler,
                   bool converged)
{
    billiard_settings settings = {0};
    billiard_diagnostics found = {0};
    (void)billiard_sampler_settings(sampler, &settings, NULL);
    (void)billiard_sampler_diagnose(sampler, &found, NULL, NULL, NULL);
    const char *worst = billiard_body_variable_name(body, found.worst_variable);
    hide_progress();
    if (!converged) {
        advise(asked, &settings, worst);
    }
    fprintf(stderr,
            "%" PRIu64 " draw%s, seed %" PRIu64 ", %s, %zu chain%s, thin %zu: ", settings.draws,
            settings.draws == 1 ? "" : "s", settings.seed, settings.method, settings.chains,
            settings.chains == 1 ? "" : "s", settings.thin);
    if (found.verdict == BILLIARD_NOT_ASSESSED) {
        fputs("ESS and R-hat not assessed\n", stderr);
        return;
    }
    fprintf(stderr, "worst ESS %.0f (", found.ess);
    print_plain(stderr, worst);
    fprintf(stderr, "), worst R-hat %.3f\n", found.rhat);
}
