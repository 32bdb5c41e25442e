#include "plot.h"

#include "allocate.h"
#include <inttypes.h>
#include <math.h>

enum { PANELS_BY_DEFAULT = 8, MOST_PANELS = 200, FEWEST_BARS = 5, MOST_BARS = 50 };

/* In pixels. A panel is a title, a histogram with the traces to its right, and their axes. */
enum {
    WIDTH = 860,
    HEADING = 34,
    PANEL = 176,
    SHORT_PANEL = 52,
    TITLE = 30,
    CHART = 112,
    HISTOGRAM_LEFT = 40,
    HISTOGRAM_WIDTH = 340,
    TRACES_LEFT = 480,
    TRACES_WIDTH = 350
};

/* Okabe and Ito's, which colour-blind readers can tell apart. */
static const char *const colours[MOST_TRACED] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7"};

plot new_plot(const billiard_body *body, selection chosen, size_t chains)
{
    size_t most = chosen.variables != NULL ? MOST_PANELS : PANELS_BY_DEFAULT;
    selection shown = {chosen.count < most ? chosen.count : most, chosen.variables};
    return (plot){body, chosen.count, new_marginals(body, shown), new_traces(body, shown, chains)};
}

void add_to_plot(plot *picture, const billiard_draws *draws)
{
    add_to_marginals(&picture->spread, draws, 1);
    add_to_traces(&picture->paths, draws);
}

void transfer_plot(plot *picture, archive *saved)
{
    transfer_marginals(&picture->spread, saved);
    transfer_traces(&picture->paths, saved);
}

/* Maps values to pixels. */
typedef struct {
    double low, high;
    double from, to;
} axis;

static double pixel(axis along, double value)
{
    return along.from + (value - along.low) / (along.high - along.low) * (along.to - along.from);
}

/* Marks about five round values, no closer than `least_step`, below a chart or on its left. */
static void draw_ticks(FILE *stream, axis along, double least_step, bool upright, double across)
{
    double rough = fmax((along.high - along.low) / 5, least_step);
    double power = pow(10, floor(log10(rough)));
    double step = power * (rough <= power       ? 1
                           : rough <= 2 * power ? 2
                           : rough <= 5 * power ? 5
                                                : 10);
    double size = fmax(fabs(along.low), fabs(along.high));
    int digits = (int)fmin(fmax(floor(log10(size)) - floor(log10(step)) + 1, 6), 17);
    /* Draws stop just short of a bound, whose value is the one most worth a mark. */
    double reach = (along.high - along.low) / 100;
    for (int i = 0; i <= 5; i++) {
        double value = (ceil((along.low - reach) / step) + i) * step + 0.0;
        double at = pixel(along, value);
        if (value <= along.high + reach && upright) {
            fprintf(stream,
                    "<path d='M%.1f %.1fh-4' stroke='#444'/>"
                    "<text x='%.1f' y='%.1f' text-anchor='end'>%.*g</text>\n",
                    across, at, across - 7, at + 4, digits, value);
        } else if (value <= along.high + reach) {
            fprintf(stream,
                    "<path d='M%.1f %.1fv4' stroke='#444'/>"
                    "<text x='%.1f' y='%.1f' text-anchor='middle'>%.*g</text>\n",
                    at, across, at, across + 17, digits, value);
        }
    }
}

static void draw_histogram(FILE *stream, const marginals *spread, size_t k, axis along)
{
    size_t bars = (size_t)fmin(fmax(2 * cbrt((double)spread->draws), FEWEST_BARS), MOST_BARS);
    double shares[MOST_BARS], below = 0, tallest = 0;
    for (size_t i = 0; i < bars; i++) {
        double edge = along.low + (along.high - along.low) * (double)(i + 1) / (double)bars;
        shares[i] = (i + 1 < bars ? marginal_share_below(spread, k, edge) : 1) - below;
        below += shares[i];
        tallest = fmax(tallest, shares[i]);
    }
    double width = (double)HISTOGRAM_WIDTH / (double)bars;
    for (size_t i = 0; i < bars; i++) {
        double height = fmax(shares[i], 0) / tallest * CHART;
        fprintf(stream, "<rect x='%.2f' y='%.2f' width='%.2f' height='%.2f' fill='#5b8db8'/>\n",
                HISTOGRAM_LEFT + (double)i * width, TITLE + CHART - height, width - 0.6, height);
    }
    fprintf(stream, "<path d='M%d %dh%d' stroke='#444'/>\n", HISTOGRAM_LEFT, TITLE + CHART,
            HISTOGRAM_WIDTH);
    draw_ticks(stream, along, 0, false, TITLE + CHART);
}

static void draw_traces(FILE *stream, const traces *paths, size_t k, axis up)
{
    uint64_t last = (paths->draws - 1) / paths->chains;
    axis along = {0, fmax((double)last, 1), TRACES_LEFT, TRACES_LEFT + TRACES_WIDTH};
    for (size_t chain = 0; chain < paths->traced; chain++) {
        trace path = trace_of(paths, k, chain);
        fprintf(stream, "<polyline fill='none' stroke='%s' stroke-width='0.7' points='",
                colours[chain]);
        for (size_t i = 0; i < path.count; i++) {
            fprintf(stream, "%.1f,%.1f ", pixel(along, (double)(i * path.spacing)),
                    pixel(up, path.points[i]));
        }
        fputs("'/>\n", stream);
    }
    fprintf(stream, "<path d='M%d %dv%dh%d' fill='none' stroke='#444'/>\n", TRACES_LEFT, TITLE,
            CHART, TRACES_WIDTH);
    draw_ticks(stream, along, 1, false, TITLE + CHART);
    draw_ticks(stream, up, 0, true, TRACES_LEFT);
}

static bool is_constant(const plot *picture, size_t k, double range[2])
{
    marginal_quantiles(&picture->spread, k, 2, (const double[]){0, 1}, range);
    return range[0] == range[1];
}

/* Of all panels before this one, with the heading. */
static size_t height_above(const plot *picture, size_t panel)
{
    size_t height = HEADING;
    for (size_t k = 0; k < panel; k++) {
        height += is_constant(picture, k, (double[2]){0}) ? SHORT_PANEL : PANEL;
    }
    return height;
}

static void draw_panel(FILE *stream, const plot *picture, size_t k, const mixing *found)
{
    const marginals *spread = &picture->spread;
    size_t variable = selected(&spread->chosen, k);
    double range[2];
    fprintf(stream, "<text x='%d' y='18' font-size='14' font-weight='bold'>", HISTOGRAM_LEFT);
    print_xml_text(stream, billiard_body_variable_name(picture->body, variable));
    fputs("</text>\n", stream);
    if (is_constant(picture, k, range)) {
        fprintf(stream, "<text x='%d' y='%d'>Every draw is %.15g.</text>\n", HISTOGRAM_LEFT,
                TITLE + 6, range[0]);
        return;
    }
    fprintf(stream, "<text x='%d' y='18'>mean %.4g, sd %.3g", TRACES_LEFT, marginal_mean(spread, k),
            marginal_deviation(spread, k));
    if (!isnan(found->rhat[variable])) {
        fprintf(stream, ", ESS %.0f, R-hat %.3f", found->ess[variable], found->rhat[variable]);
    }
    fputs("</text>\n", stream);
    draw_histogram(stream, spread, k,
                   (axis){range[0], range[1], HISTOGRAM_LEFT, HISTOGRAM_LEFT + HISTOGRAM_WIDTH});
    draw_traces(stream, &picture->paths, k, (axis){range[0], range[1], TITLE + CHART, TITLE});
}

void write_plot(FILE *stream, const plot *picture, const mixing *found)
{
    size_t panels = picture->spread.chosen.count;
    bool partial = panels < picture->candidates;
    size_t height = height_above(picture, panels) + (partial ? HEADING : 0);
    fprintf(
        stream,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%zu' viewBox='0 0 %d %zu' "
        "font-family='sans-serif' font-size='11' fill='#222'>\n"
        "<rect width='100%%' height='100%%' fill='white'/>\n"
        "<text x='%d' y='22' fill='#666'>Histogram of %" PRIu64 " draws</text>\n"
        "<text x='%d' y='22' fill='#666'>Traces of %zu of the %zu chains, draw by draw</text>\n",
        WIDTH, height, WIDTH, height, HISTOGRAM_LEFT, picture->spread.draws, TRACES_LEFT,
        picture->paths.traced, picture->paths.chains);
    for (size_t k = 0; k < panels; k++) {
        fprintf(stream, "<g transform='translate(0 %zu)'>\n", height_above(picture, k));
        draw_panel(stream, picture, k, found);
        fputs("</g>\n", stream);
    }
    if (partial) {
        fprintf(stream,
                "<text x='%d' y='%zu' fill='#666'>These are the first %zu of %zu variables. "
                "--columns chooses others.</text>\n",
                HISTOGRAM_LEFT, height - HEADING / 2, panels, picture->candidates);
    }
    fputs("</svg>\n", stream);
}
