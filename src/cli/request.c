#include "request.h"

#include "allocate.h"
#include "spelling.h"
#include "typed_numbers.h"
#include <getopt.h>
#include <sched.h>
#include <string.h>

/* getopt's number for an option is its key plus this, which no letter reaches. */
enum { FIRST_KEY = 256 };

static size_t available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static bool parse_size(const char *subject, const char *text, size_t most, size_t *size)
{
    uint64_t count;
    bool valid = parse_count(subject, text, 1, most, &count);
    *size = (size_t)count;
    return valid;
}

static bool parse_walk(const char *text, billiard_walk *walk)
{
    const char *names[WALK_NUMBERS];
    list_walks(names);
    for (*walk = 0; *walk < (billiard_walk)WALK_NUMBERS; ++*walk) {
        if (names[*walk] != NULL && strcmp(text, names[*walk]) == 0) {
            return true;
        }
    }
    char nearest[SUGGESTION_ROOM];
    suggest_names(text, names, WALK_NUMBERS, nearest);
    return FAIL(false, "--walk: there is no walk '%s'%s", text,
                nearest[0] != '\0' ? nearest : "; 'billiard --help' lists them");
}

/* Reads the values that do not depend on the body. */
static bool parse_value(option_key key, const char *text, request *asked)
{
    billiard_options *options = &asked->options;
    const char *name = option_table[key].name;
    switch (key) {
    case DRAWS:
        return parse_count("-n", text, 1, INT64_MAX, &asked->draws);
    case ESS:
        return parse_positive(name, text, &asked->ess);
    case STANDARD_ERROR:
        return parse_positive(name, text, &asked->standard_error);
    case FRACTION_OF_OPTIMUM:
        return parse_fraction(name, text, &asked->fraction_of_optimum);
    case WALK:
        return parse_walk(text, &options->walk);
    case SEED:
        options->zero_is_a_seed = true;
        return parse_count(name, text, 0, UINT64_MAX, &options->seed);
    case CHAINS:
        return parse_size(name, text, BILLIARD_MAX_CHAINS, &options->chains);
    case THREADS:
        return parse_size(name, text, BILLIARD_MAX_THREADS, &options->threads);
    case THIN:
        return parse_size(name, text, BILLIARD_MAX_THIN, &options->thin);
    case NO_ROUNDING:
        options->no_rounding = true;
        return true;
    default:
        return true;
    }
}

static outcome check_combinations(const request *asked)
{
    static const option_key rivals[][2] = {
        {DRAWS, ESS},
        {OUTPUT, NO_OUTPUT},
        {GAUSSIAN_SD, GAUSSIAN_COVARIANCE},
        {GAUSSIAN_SD, GAUSSIAN_PRECISION},
        {GAUSSIAN_COVARIANCE, GAUSSIAN_PRECISION},
    };
    static const option_key on_boundary[] = {ON_FACET, FACETS, NORMALS};
    for (size_t i = 0; i < sizeof rivals / sizeof *rivals; i++) {
        if (is_given(asked, rivals[i][0]) && is_given(asked, rivals[i][1])) {
            return FAIL(MISUSED, "give %s or %s, not both", option_table[rivals[i][0]].name,
                        option_table[rivals[i][1]].name);
        }
    }
    for (size_t i = 0; i < sizeof on_boundary / sizeof *on_boundary; i++) {
        if (is_given(asked, on_boundary[i]) && !is_given(asked, BOUNDARY)) {
            return FAIL(MISUSED, "%s needs --boundary", option_table[on_boundary[i]].name);
        }
    }
    if (is_given(asked, GAUSSIAN_MEAN) && !is_given(asked, GAUSSIAN_SD) &&
        !is_given(asked, GAUSSIAN_COVARIANCE) && !is_given(asked, GAUSSIAN_PRECISION)) {
        return FAIL(MISUSED, "--gaussian-mean needs --gaussian-sd, --gaussian-covariance or "
                             "--gaussian-precision");
    }
    return DONE;
}

/* Finds the option of this command that getopt's number stands for, or OPTION_COUNT. */
static option_key key_of(command_bit command, int number)
{
    option_key key = 0;
    for (; key < OPTION_COUNT; key++) {
        const option_description *option = &option_table[key];
        if ((option->commands & (int)command) != 0 && number != 0 &&
            (number == FIRST_KEY + (int)key || number == option->letter)) {
            break;
        }
    }
    return key;
}

/* `word` is the last that getopt has read. */
static outcome refuse_option(command_bit command, const char *command_name, const char *word)
{
    option_key known = key_of(command, optopt);
    if (known < OPTION_COUNT) {
        const option_description *option = &option_table[known];
        return option->value != NULL
                   ? FAIL(MISUSED, "%s needs its argument, %s", word, option->value)
                   : FAIL(MISUSED, "%s takes no argument", option->name);
    }
    const char *unknown =
        optopt != 0 ? new_text("-%c", optopt) : new_text("%.*s", (int)strcspn(word, "="), word);
    const char *names[OPTION_COUNT];
    for (option_key key = 0; key < OPTION_COUNT; key++) {
        names[key] =
            (option_table[key].commands & (int)command) != 0 ? option_table[key].name : NULL;
    }
    char nearest[SUGGESTION_ROOM];
    suggest_names(unknown, names, OPTION_COUNT, nearest);
    return FAIL(MISUSED, "%s has no option '%s'%s", command_name, unknown,
                nearest[0] != '\0' ? nearest : "; 'billiard --help' lists them");
}

static outcome read_options(command_bit command, int count, char **words, request *asked)
{
    struct option allowed[OPTION_COUNT + 1] = {0}, *next = allowed;
    char letters[2 * OPTION_COUNT + 1] = "", *end = letters;
    for (option_key key = 0; key < OPTION_COUNT; key++) {
        const option_description *option = &option_table[key];
        asked->uses[key].texts = NEW(const char *, option->repeats ? (size_t)count : 1);
        if ((option->commands & (int)command) != 0) {
            *next++ = (struct option){option->name + 2, option->value != NULL, NULL,
                                      FIRST_KEY + (int)key};
            end = stpcpy(end, (const char[]){option->letter, option->value ? ':' : '\0', '\0'});
        }
    }
    opterr = 0;
    for (int number; (number = getopt_long(count, words, letters, allowed, NULL)) != -1;) {
        option_key key = key_of(command, number);
        if (key == OPTION_COUNT) {
            return refuse_option(command, words[0], words[optind - 1]);
        }
        option_uses *uses = &asked->uses[key];
        const char *text = optarg != NULL ? optarg : "";
        uses->count = option_table[key].repeats ? uses->count + 1 : 1;
        uses->texts[uses->count - 1] = text;
        if (!parse_value(key, text, asked)) {
            return MISUSED;
        }
    }
    return DONE;
}

outcome parse_request(command_bit command, int count, char **words, request *asked)
{
    *asked = (request){.options = {.size = sizeof(billiard_options), .threads = available_cores()}};
    TRY(read_options(command, count, words, asked));
    if (is_given(asked, HELP)) {
        return DONE;
    }
    if (optind == count) {
        return FAIL(MISUSED, "%s needs a BODY: a file, or a built-in such as cube:3", words[0]);
    }
    if (optind + 1 < count) {
        return FAIL(MISUSED, "%s takes one BODY, and '%s' is a second", words[0],
                    words[optind + 1]);
    }
    asked->body = words[optind];
    return check_combinations(asked);
}
