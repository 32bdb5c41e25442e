/* The options, in one table for the parser, the help and the checkpoint. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include <stdbool.h>

typedef enum { SAMPLE = 1, INFO = 2, MEASURE = 4, ANY_COMMAND = 7 } command_bit;

/* In the order of the help. */
typedef enum {
    BOUND,
    FRACTION_OF_OPTIMUM,
    BOUNDARY,
    ON_FACET,
    DRAWS,
    ESS,
    OUTPUT,
    NO_OUTPUT,
    COLUMNS,
    FACETS,
    NORMALS,
    SUMMARY,
    PLOT,
    CHECKPOINT,
    EXPONENTIAL,
    GAUSSIAN_MEAN,
    GAUSSIAN_SD,
    GAUSSIAN_COVARIANCE,
    GAUSSIAN_PRECISION,
    MEASURED,
    DIRICHLET,
    SEED,
    THREADS,
    WALK,
    CHAINS,
    THIN,
    NO_ROUNDING,
    STANDARD_ERROR,
    FACET_SHARES,
    JSON,
    HELP,
    OPTION_COUNT,
    FIRST_DENSITY = EXPONENTIAL,
    LAST_DENSITY = DIRICHLET
} option_key;

typedef struct {
    const char *name;  /* With its two dashes. */
    const char *value; /* What the help calls its value; NULL if it takes none. */
    int commands;
    char letter;         /* Its short form, or 0. */
    bool repeats;        /* Each use counts, and not just the last. */
    bool may_change;     /* A run can go on from its checkpoint with another value. */
    const char *heading; /* Set if it starts a section of the help. */
    const char *help;
} option_description;

extern const option_description option_table[OPTION_COUNT];

/* The name of each walk that a sampler runs, by its number, and NULL for other numbers. */
enum { WALK_NUMBERS = 64 };
void list_walks(const char *names[WALK_NUMBERS]);

void print_usage(void);
void print_help(void);

#endif
