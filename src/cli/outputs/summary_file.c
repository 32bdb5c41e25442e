#include "summary_file.h"

#include "allocate.h"
#include "decimal.h"
#include <math.h>

static const char header[] = "variable,mean,sd,min,q2.5,q5,q25,q50,q75,q95,q97.5,max,ess,rhat\n";
static const double shares[] = {0, 0.025, 0.05, 0.25, 0.5, 0.75, 0.95, 0.975, 1};
enum { QUANTILES = sizeof shares / sizeof *shares, FIGURES = QUANTILES + 4 };

outcome assess_mixing(const billiard_sampler *sampler, size_t variables, mixing *found)
{
    *found = (mixing){NEW(double, variables), NEW(double, variables)};
    billiard_diagnostics worst;
    billiard_error error;
    billiard_status status =
        billiard_sampler_diagnose(sampler, &worst, found->ess, found->rhat, &error);
    TRY(status == BILLIARD_NOT_CONVERGED ? DONE : judge(status, "the summary", &error));
    for (size_t j = 0; j < variables; j++) {
        if (worst.rhat == 0 || found->rhat[j] == 0) {
            found->ess[j] = found->rhat[j] = NAN;
        }
    }
    return DONE;
}

void write_summary(FILE *stream, const billiard_body *body, const marginals *all,
                   const mixing *found)
{
    const char **names = name_columns(body, &all->chosen, false, false);
    fputs(header, stream);
    for (size_t j = 0; j < all->variables; j++) {
        double figures[FIGURES] = {marginal_mean(all, j), marginal_deviation(all, j)};
        marginal_quantiles(all, j, QUANTILES, shares, figures + 2);
        figures[FIGURES - 2] = round(10 * found->ess[j]) / 10;
        figures[FIGURES - 1] = round(1e4 * found->rhat[j]) / 1e4;
        char line[FIGURES * (DECIMAL_ROOM + 1) + 1], *end = line;
        for (size_t i = 0; i < FIGURES; i++) {
            *end++ = ',';
            end = isfinite(figures[i]) ? write_decimal(end, figures[i]) : end;
        }
        *end++ = '\n';
        print_csv_field(stream, names[j]);
        fwrite(line, 1, (size_t)(end - line), stream);
    }
}
