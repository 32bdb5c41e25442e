/* billiard measure: volume, surface area and the facets' shares of it. */
#include "allocate.h"
#include "bodies.h"
#include "progress.h"
#include <billiard/measure.h>
#include <inttypes.h>
#include <math.h>

#define DEFAULT_ERROR 0.05

typedef struct {
    billiard_measures size;
    billiard_estimate *shares;
    size_t share_count;
} findings;

static void print_json_estimate(const char *key, billiard_estimate estimate, const char *between)
{
    printf(",%s\"%s\": ", between, key);
    print_number(estimate.value);
    printf(",%s\"%s_se\": ", between, key);
    print_number(estimate.standard_error);
}

static void print_json(const billiard_body *body, const findings *found)
{
    printf("{\n  \"dimension\": %zu,\n  \"seed\": %" PRIu64, billiard_body_dimension(body),
           found->size.log_volume.seed);
    print_json_estimate("log_volume", found->size.log_volume, "\n  ");
    print_json_estimate("log_area", found->size.log_area, "\n  ");
    fputs(found->shares != NULL ? ",\n  \"shares\": [" : "", stdout);
    for (size_t i = 0, printed = 0; found->shares != NULL && i < found->share_count; i++) {
        if (found->shares[i].value > 0) {
            printf("%s\n    {", printed++ > 0 ? "," : "");
            print_facet(body, i, true);
            print_json_estimate("share", found->shares[i], " ");
            putchar('}');
        }
    }
    puts(found->shares != NULL ? "]\n}" : "\n}");
}

/* The size itself is often out of a double's range, so its digits come from the logarithm. */
static void print_text_size(const char *name, billiard_estimate size)
{
    if (isinf(size.value)) {
        printf("%-12s0\n", name);
        return;
    }
    double power = floor(size.value / M_LN10), leading = exp(size.value - power * M_LN10);
    if (leading >= 9.9995) {
        leading /= 10;
        power++;
    }
    printf("%-12s%.3fe%+03.0f\nlog %-8s%.6f", name, leading, power, name, size.value);
    if (size.standard_error > 0) {
        printf(" +- %.2g\n", size.standard_error);
    } else {
        puts(" (exact)");
    }
}

static void print_text(const billiard_body *body, const findings *found)
{
    printf("dimension   %zu\nseed        %" PRIu64 "\n", billiard_body_dimension(body),
           found->size.log_volume.seed);
    print_text_size("volume", found->size.log_volume);
    print_text_size("area", found->size.log_area);
    fputs(found->shares != NULL ? "\nshares of the area\n" : "", stdout);
    for (size_t i = 0; found->shares != NULL && i < found->share_count; i++) {
        if (found->shares[i].value > 0) {
            print_facet(body, i, false);
            printf(": %.4g +- %.2g\n", found->shares[i].value, found->shares[i].standard_error);
        }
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
    billiard_info info;
    billiard_error error;
    TRY(judge(billiard_body_info(body, &info, &error), asked->body, &error));
    findings found = {0};
    if (is_given(asked, FACET_SHARES)) {
        found.share_count = info.dimension > 0 ? info.facet_numbers : 0;
        found.shares = NEW(billiard_estimate, found.share_count);
    }
    double target = asked->standard_error > 0 ? asked->standard_error : DEFAULT_ERROR;
    billiard_options options = asked->options;
    options.progress = report;
    billiard_status status = billiard_measure(body, target, &options, &found.size, &error);
    if (status == BILLIARD_OK && found.share_count > 0) {
        options.seed = found.size.log_volume.seed;
        options.zero_is_a_seed = true;
        status = billiard_facet_shares(body, target / 10, &options, found.shares, &error);
    }
    hide_progress();
    if (status == BILLIARD_OK) {
        (is_given(asked, JSON) ? print_json : print_text)(body, &found);
    }
    return judge(status, asked->body, &error);
}

outcome run_measure(const request *asked) { return with_body(asked, measure); }
