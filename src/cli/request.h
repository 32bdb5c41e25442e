/* What a command line asks for, and the commands that carry it out. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "option_table.h"
#include "print.h"
#include <billiard/sampler.h>

/* Each use of an option, in order. One that takes no value has "". */
typedef struct {
    size_t count;
    const char **texts;
} option_uses;

typedef struct {
    const char *body;
    option_uses uses[OPTION_COUNT];
    /* The options that are numbers; 0 if they were not given. */
    uint64_t draws;
    double ess, standard_error, fraction_of_optimum;
    billiard_options options;
} request;

/* The value at an option's last use, or NULL. */
static inline const char *value_of(const request *asked, option_key key)
{
    const option_uses *uses = &asked->uses[key];
    return uses->count > 0 ? uses->texts[uses->count - 1] : NULL;
}

static inline bool is_given(const request *asked, option_key key)
{
    return asked->uses[key].count > 0;
}

/* Reads the words of a command; the first is its name. */
outcome parse_request(command_bit command, int count, char **words, request *asked);

outcome run_sample(const request *asked);
outcome run_info(const request *asked);
outcome run_measure(const request *asked);

#endif
