/* The billiard command. It never leaves the C locale. */
#include "allocate.h"
#include "decimal.h"
#include "progress_line.h"
#include "request.h"
#include "signals.h"
#include "spelling.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    command_bit bit;
    outcome (*run)(const request *asked);
} commands[] = {
    {"sample", SAMPLE, run_sample},
    {"info", INFO, run_info},
    {"measure", MEASURE, run_measure},
};
enum { COMMANDS = sizeof commands / sizeof *commands };

static outcome dispatch(int count, char **words)
{
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        print_help();
        return DONE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("billiard %s\n", billiard_version());
        return DONE;
    }
    const char *names[COMMANDS];
    for (size_t i = 0; i < COMMANDS; i++) {
        names[i] = commands[i].name;
        if (strcmp(words[0], commands[i].name) == 0) {
            request asked;
            TRY(parse_request(commands[i].bit, count, words, &asked));
            if (is_given(&asked, HELP)) {
                print_help();
                return DONE;
            }
            return commands[i].run(&asked);
        }
    }
    char nearest[SUGGESTION_ROOM];
    suggest_names(words[0], names, COMMANDS, nearest);
    complain("there is no command '%s'%s", words[0], nearest);
    print_usage();
    return MISUSED;
}

/* An output file would otherwise take a closed stream's number, and get the messages. Writing to
 * these fails, as it should. */
static void plug_closed_streams(void)
{
    int descriptor;
    do {
        descriptor = open("/dev/null", O_RDONLY);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) {
        close(descriptor);
    }
}

int main(int count, char **words)
{
    if (count < 2) {
        print_usage();
        return MISUSED;
    }
    setvbuf(stderr, NULL, _IOLBF, 0);
    plug_closed_streams();
    catch_signals();
    prepare_decimals();
    outcome result = dispatch(count - 1, words + 1);
    hide_progress();
    if ((fflush(stdout) != 0 || ferror(stdout)) && result != FAILED) {
        result = FAIL(FAILED, "cannot write standard output: %s", strerror(errno));
    }
    pass_on_interrupt();
    free_allocations();
    return (int)result;
}
