#include "option_table.h"

#include "bodies.h"
#include <billiard/chain.h>
#include <string.h>

/* clang-format off */
const option_description option_table[OPTION_COUNT] = {
    [BOUND] = {"--bound", "NAME=LOW:HIGH", .commands = ANY_COMMAND, .repeats = true,
        .heading = "Every command can change the body first:",
        .help = "replace a variable's bounds; an empty side stays"},
    [FRACTION_OF_OPTIMUM] = {"--fraction-of-optimum", "F", .commands = ANY_COMMAND,
        .help = "keep the file's objective at F of its best"},

    [BOUNDARY] = {"--boundary", .commands = SAMPLE,
        .heading = "sample draws points from inside the body, and writes one to a row:",
        .help = "draw from the boundary instead"},
    [ON_FACET] = {"--on-facet", "NUMBER|NAME", .commands = SAMPLE, .repeats = true,
        .help = "draw from this facet of it; may be repeated"},
    [DRAWS] = {"--draws", "N", .letter = 'n', .commands = SAMPLE, .may_change = true,
        .help = "make N draws, such as 1e6 (default 1000)"},
    [ESS] = {"--ess", "N", .commands = SAMPLE, .may_change = true,
        .help = "draw until the effective sample size is N"},
    [OUTPUT] = {"--output", "FILE", .letter = 'o', .commands = SAMPLE, .may_change = true,
        .help = "write to a .csv, .csv.gz or .npy file"},
    [NO_OUTPUT] = {"--no-output", .commands = SAMPLE, .may_change = true,
        .help = "write no draws, as when a summary is enough"},
    [COLUMNS] = {"--columns", "NAME,...", .commands = SAMPLE, .repeats = true,
        .help = "write and plot only these variables"},
    [FACETS] = {"--facets", .commands = SAMPLE,
        .help = "add the number of each boundary point's facet"},
    [NORMALS] = {"--normals", .commands = SAMPLE,
        .help = "add each boundary point's inward normal"},
    [SUMMARY] = {"--summary", "FILE", .commands = SAMPLE, .may_change = true,
        .help = "write each variable's statistics as CSV"},
    [PLOT] = {"--plot", "FILE.svg", .commands = SAMPLE, .may_change = true,
        .help = "draw histograms and traces"},
    [CHECKPOINT] = {"--checkpoint", "FILE", .commands = SAMPLE, .may_change = true,
        .help = "save the run, so that the same command resumes it"},

    [EXPONENTIAL] = {"--exponential", "RATES", .commands = SAMPLE | MEASURE,
        .heading = "sample and measure take densities, which multiply. A list has a number for\n"
                   "each variable, with commas between, or one number for all:",
        .help = "use the density exp(-RATES . x)"},
    [GAUSSIAN_MEAN] = {"--gaussian-mean", "MEANS", .commands = SAMPLE | MEASURE,
        .help = "set a Gaussian's mean (default 0)"},
    [GAUSSIAN_SD] = {"--gaussian-sd", "SDS", .commands = SAMPLE | MEASURE,
        .help = "use a Gaussian with these standard deviations"},
    [GAUSSIAN_COVARIANCE] = {"--gaussian-covariance", "FILE", .commands = SAMPLE | MEASURE,
        .help = "use a Gaussian with this covariance matrix"},
    [GAUSSIAN_PRECISION] = {"--gaussian-precision", "FILE", .commands = SAMPLE | MEASURE,
        .help = "use a Gaussian with this inverse covariance"},
    [MEASURED] = {"--measured", "FILE", .commands = SAMPLE | MEASURE,
        .help = "weigh by rows of name, mean and deviation"},
    [DIRICHLET] = {"--dirichlet", "ALPHAS", .commands = SAMPLE | MEASURE,
        .help = "use the product of the powers x^(ALPHA - 1)"},

    [SEED] = {"--seed", "S", .commands = SAMPLE | MEASURE,
        .heading = "They also take:",
        .help = "repeat a run (default: a fresh seed, printed)"},
    [THREADS] = {"--threads", "T", .commands = SAMPLE | MEASURE, .may_change = true,
        .help = "use T threads (default: the available cores)"},

    [WALK] = {"--walk", "NAME", .commands = SAMPLE,
        .heading = "sample tunes itself, but can be overruled:",
        .help = "use this walk (default: the fastest)"},
    [CHAINS] = {"--chains", "C", .commands = SAMPLE,
        .help = "run C chains (default 32)"},
    [THIN] = {"--thin", "K", .commands = SAMPLE,
        .help = "take K steps between draws (default: tuned)"},
    [NO_ROUNDING] = {"--no-rounding", .commands = SAMPLE,
        .help = "walk in the body as it is given"},

    [STANDARD_ERROR] = {"--error", "E", .commands = MEASURE,
        .heading = "measure finds the logarithms of the volume and the surface area, or of a\n"
                   "density's integral and the body's probability under a Gaussian:",
        .help = "aim at this standard error (default 0.05)"},
    [FACET_SHARES] = {"--facets", .commands = MEASURE,
        .help = "also find each facet's area and share"},

    [JSON] = {"--json", .commands = INFO | MEASURE,
        .heading = "info tells the dimension, the fixed variables, and needless or conflicting\n"
                   "rows. Both info and measure take:",
        .help = "print JSON"},
    [HELP] = {"--help", .letter = 'h', .commands = ANY_COMMAND},
};
/* clang-format on */

enum { LINE_WIDTH = 79 };

static const char usage[] =
    "usage: billiard sample BODY [--boundary] [-n N | --ess N] [-o FILE] [OPTION...]\n"
    "       billiard info BODY [--json] [OPTION...]\n"
    "       billiard measure BODY [--error E] [--facets] [--json] [OPTION...]\n"
    "       billiard --help | --version\n";

void print_usage(void) { fputs(usage, stderr); }

static void print_option(const option_description *option)
{
    char form[64];
    snprintf(form, sizeof form, "%s%s %s",
             option->letter != 0 ? (const char[]){'-', option->letter, ',', ' ', '\0'} : "",
             option->name, option->value != NULL ? option->value : "");
    if (option->heading != NULL) {
        printf("\n%s\n", option->heading);
    }
    printf("  %-28s%s\n", form, option->help);
}

void list_walks(const char *names[WALK_NUMBERS])
{
    for (int walk = 0; walk < WALK_NUMBERS; walk++) {
        bool runs = walk != BILLIARD_DEFAULT_WALK && walk != BILLIARD_LATTICE_WALK;
        names[walk] = runs ? billiard_walk_name((billiard_walk)walk) : NULL;
    }
}

static void print_walks(void)
{
    const char *names[WALK_NUMBERS];
    list_walks(names);
    fputs("\nThe walks are:", stdout);
    for (size_t i = 0, column = LINE_WIDTH; i < WALK_NUMBERS; i++) {
        if (names[i] != NULL) {
            column = column + 2 + strlen(names[i]) > LINE_WIDTH ? 0 : column;
            column += (size_t)printf("%s  %s", column == 0 ? "\n" : "", names[i]);
        }
    }
    putchar('\n');
}

void print_help(void)
{
    fputs(usage, stdout);
    print_bodies();
    for (option_key key = 0; key < OPTION_COUNT; key++) {
        if (option_table[key].help != NULL) {
            print_option(&option_table[key]);
        }
    }
    print_walks();
    puts("\nThe exit status is 0 on success, 1 for a bad file or body, 2 for bad usage,\n"
         "and 3 if the chains did not converge. 'man billiard' says more.");
}
