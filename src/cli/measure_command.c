/* billiard measure: volume, surface area and the facets' parts of it, or a density's integral. */
#include "allocate.h"
#include "bodies.h"
#include "density_options.h"
#include "names.h"
#include "progress_line.h"
#include <billiard/measure.h>
#include <inttypes.h>
#include <math.h>

#define DEFAULT_ERROR 0.05
enum { TOTALS = 4 };

/* The natural logarithm of something about the whole body; NAN if it was not found. */
typedef struct {
    const char *name;
    billiard_estimate log;
} total;

typedef struct {
    uint64_t seed;
    total totals[TOTALS];
    billiard_estimate log_area;
    billiard_estimate *shares; /* NULL unless they are wanted. */
    size_t share_count;
} findings;

/* The share and the whole area come from different draws, so their errors add in squares. */
static billiard_estimate facet_log_area(const findings *found, size_t facet)
{
    billiard_estimate share = found->shares[facet];
    return (billiard_estimate){.value = found->log_area.value + log(share.value),
                               .standard_error = hypot(found->log_area.standard_error,
                                                       share.standard_error / share.value)};
}

static void print_json_estimate(const char *key, billiard_estimate estimate, const char *between)
{
    if (!isnan(estimate.value)) {
        printf(",%s\"%s\": ", between, key);
        print_number(estimate.value);
        printf(",%s\"%s_se\": ", between, key);
        print_number(estimate.standard_error);
    }
}

static void print_json(const billiard_body *body, const findings *found)
{
    printf("{\n  \"dimension\": %zu,\n  \"seed\": %" PRIu64, billiard_body_dimension(body),
           found->seed);
    for (const total *each = found->totals; each < found->totals + TOTALS; each++) {
        print_json_estimate(new_text("log_%s", each->name), each->log, "\n  ");
    }
    fputs(found->shares != NULL ? ",\n  \"shares\": [" : "", stdout);
    for (size_t i = 0, printed = 0; i < found->share_count; i++) {
        if (found->shares[i].value > 0) {
            printf("%s\n    {", printed++ > 0 ? "," : "");
            print_facet(body, i, true);
            print_json_estimate("share", found->shares[i], " ");
            print_json_estimate("log_area", facet_log_area(found, i), " ");
            putchar('}');
        }
    }
    fputs(found->shares != NULL ? "]" : "", stdout);
    print_notes(body, true);
    puts("\n}");
}

/* A size is often out of a double's range, so its digits come from its logarithm. */
static void print_size(double logarithm)
{
    double power = floor(logarithm / M_LN10), leading = exp(logarithm - power * M_LN10);
    if (isinf(logarithm)) {
        putchar('0');
    } else if (leading >= 9.9995) {
        printf("1.000e%+03.0f", power + 1);
    } else {
        printf("%.3fe%+03.0f", leading, power);
    }
}

static void print_error(double standard_error)
{
    if (standard_error > 0) {
        printf(" +- %.2g", standard_error);
    } else {
        fputs(" (exact)", stdout);
    }
}

static void print_text_shares(const billiard_body *body, const findings *found)
{
    bool has_areas = !isnan(found->log_area.value);
    puts(has_areas ? "\nshares of the area" : "\nshares of the density on the boundary");
    for (size_t i = 0; i < found->share_count; i++) {
        if (found->shares[i].value > 0) {
            print_facet(body, i, false);
            printf(": %.4g", found->shares[i].value);
            print_error(found->shares[i].standard_error);
            if (has_areas) {
                fputs(", area ", stdout);
                print_size(facet_log_area(found, i).value);
            }
            putchar('\n');
        }
    }
}

static void print_text(const billiard_body *body, const findings *found)
{
    printf("dimension   %zu\nseed        %" PRIu64 "\n", billiard_body_dimension(body),
           found->seed);
    for (const total *each = found->totals; each < found->totals + TOTALS; each++) {
        if (!isnan(each->log.value)) {
            printf("%-12s", each->name);
            print_size(each->log.value);
            putchar('\n');
        }
        if (isfinite(each->log.value)) {
            printf("log %-7s %.6f", each->name, each->log.value);
            print_error(each->log.standard_error);
            putchar('\n');
        }
    }
    print_notes(body, false);
    if (found->shares != NULL) {
        print_text_shares(body, found);
    }
}

static int report(void *data, billiard_stage stage, double fraction)
{
    (void)data;
    show_progress("measuring", stage == BILLIARD_DRAWING ? fraction : -1);
    return 0;
}

static outcome measure(const request *asked, const billiard_body *body)
{
    mention_forgiven_rows(asked, body);
    billiard_options options = asked->options;
    options.progress = report;
    TRY(read_density(asked, body, &options.density));
    double target = asked->standard_error > 0 ? asked->standard_error : DEFAULT_ERROR;
    billiard_measures size;
    billiard_error error;
    TRY(judge(billiard_measure(body, target, &options, &size, &error), asked->body, &error));
    findings found = {.seed = size.log_integral.seed,
                      .totals = {{"volume", size.log_volume},
                                 {"area", size.log_area},
                                 {"integral", options.density ? size.log_integral
                                                              : (billiard_estimate){.value = NAN}},
                                 {"probability", size.log_probability}},
                      .log_area = size.log_area};
    if (is_given(asked, FACET_SHARES)) {
        found.share_count = billiard_body_dimension(body) > 0 ? count_facets(body) : 0;
        found.shares = NEW(billiard_estimate, found.share_count);
    }
    if (found.share_count > 0) {
        options.seed = found.seed;
        options.zero_is_a_seed = true;
        TRY(judge(billiard_facet_shares(body, target / 10, &options, found.shares, &error),
                  asked->body, &error));
    }
    hide_progress();
    (is_given(asked, JSON) ? print_json : print_text)(body, &found);
    return DONE;
}

outcome run_measure(const request *asked) { return with_body(asked, measure); }
