/* bench [--seconds=S] [PATTERN | FILE]...
 *
 * Prints the rows whose names match any shell pattern, or all rows if there is none. An argument
 * with a dot is a model file, which adds rows; with files alone, only theirs are printed.
 * S is the least time for a row, 0.3 by default. An ESS of under a few hundred is rough, and leans
 * low. */
#include "benchmark.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

billiard_error failure;

static char **patterns;
static size_t pattern_count;
static double row_seconds = 0.3;

void must(billiard_status call)
{
    if (call != BILLIARD_OK) {
        (void)fprintf(stderr, "benchmark: %s\n", failure.message);
        exit(EXIT_FAILURE);
    }
}

bool start_row(const char *group, const char *body, const char *method)
{
    char name[256];
    (void)snprintf(name, sizeof name, "%s/%s/%s", group, body, method);
    bool wanted = pattern_count == 0;
    for (size_t i = 0; i < pattern_count; i++) {
        wanted = wanted || fnmatch(patterns[i], name, 0) == 0;
    }
    if (wanted) {
        printf("%-52s", name);
    }
    return wanted;
}

static void print_figure(double value)
{
    if (value > 0) {
        printf(" %11.*f", value < 10 ? 2 : value < 100, value);
    } else {
        printf(" %11s", "-");
    }
}

static void print_row(const double figures[5], const char *note)
{
    for (size_t i = 0; i < 5; i++) {
        print_figure(figures[i]);
    }
    printf("  %s\n", note);
    (void)fflush(stdout);
}

void print_walk(timing result, double preparation, double warm_up, const char *note)
{
    print_row((double[]){1e9 * result.step_seconds, result.ess / result.seconds, result.ess,
                         1e3 * preparation, 1e3 * warm_up},
              note);
}

void print_call(double seconds, const char *note) { print_row((double[5]){1e9 * seconds}, note); }

static bool any_row_failed;

void print_failure(void)
{
    print_call(0, failure.message);
    any_row_failed = true;
}

effort usual_effort(void)
{
    return (effort){
        .seconds = row_seconds, .most_seconds = 5 * row_seconds, .clock = processor_seconds};
}

double time_call(void (*call)(void *state), void *state)
{
    size_t calls = 0;
    double start = processor_seconds();
    do {
        size_t more = 1 + calls / 4;
        for (size_t i = 0; i < more; i++) {
            call(state);
        }
        calls += more;
    } while (processor_seconds() < start + row_seconds / 2);
    return (processor_seconds() - start) / (double)calls;
}

static bool is_file(const char *argument) { return argument[0] != '-' && strchr(argument, '.'); }

int main(int count, char **arguments)
{
    /* Patterns go to the front of the arguments, and files stay behind them. */
    patterns = arguments + 1;
    bool has_files = false;
    for (int i = 1; i < count; i++) {
        char *argument = arguments[i];
        has_files = has_files || is_file(argument);
        if (argument[0] != '-' && !is_file(argument)) {
            arguments[i] = patterns[pattern_count];
            patterns[pattern_count++] = argument;
        } else if (argument[0] == '-') {
            const char option[] = "--seconds=";
            bool known = strncmp(argument, option, strlen(option)) == 0;
            row_seconds = known ? strtod(argument + strlen(option), NULL) : 0;
            if (!(row_seconds > 0)) {
                (void)fputs("usage: bench [--seconds=S] [PATTERN | FILE]...\n", stderr);
                return 2;
            }
        }
    }
    printf("%-52s %11s %11s %11s %11s %11s\n", "# row", "ns/step", "ESS/s", "ESS", "prepare/ms",
           "warm-up/ms");
    if (pattern_count > 0 || !has_files) {
        run_polytopes();
        run_calls();
        run_preparation();
        run_rays();
        run_formulas();
        run_threads();
        run_densities();
        run_statistics();
        run_modes();
        run_kinds();
        run_volumes();
        run_large();
        run_dimensions();
    }
    for (int i = 1; i < count; i++) {
        if (is_file(arguments[i])) {
            run_file(arguments[i]);
        }
    }
    return any_row_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
