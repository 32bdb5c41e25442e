#include "signals.h"

#include "progress_line.h"
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

/* The draws, the summary, the plot and the checkpoint. */
enum { MOST_FILES = 4 };

/* Atomic, since the handler can run on any thread. */
static atomic_bool deferring;
static atomic_int caught_signal;
static _Atomic double caught_at;
static const char *_Atomic unfinished_files[MOST_FILES];

void defer_signals(void) { deferring = true; }

bool interrupted(void) { return caught_signal != 0; }

void pass_on_interrupt(void)
{
    if (interrupted()) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
        _exit(128 + caught_signal); /* A container's first process cannot kill itself. */
    }
}

void mark_unfinished(const char *path, bool unfinished)
{
    for (size_t i = 0; i < MOST_FILES; i++) {
        if (unfinished_files[i] == (unfinished ? NULL : path)) {
            unfinished_files[i] = unfinished ? path : NULL;
            return;
        }
    }
}

void remove_unfinished_files(void)
{
    for (size_t i = 0; i < MOST_FILES; i++) {
        const char *path = unfinished_files[i];
        if (path != NULL) {
            unlink(path);
        }
    }
}

/* timeout(1) sends its signal twice in a row, which must count as once. */
static void on_signal(int number)
{
    static const char message[] = "billiard: interrupted\n";
    int cause = errno;
    if (!interrupted()) {
        caught_at = clock_seconds();
        caught_signal = number;
    }
    if (!deferring || clock_seconds() - caught_at >= 1) {
        remove_unfinished_files();
        hide_progress();
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        pass_on_interrupt();
    }
    errno = cause;
}

/* Dying quietly of a broken pipe, as a command should, must not leave other outputs' parts behind.
 */
static void on_broken_pipe(int number)
{
    remove_unfinished_files();
    signal(number, SIG_DFL);
    raise(number);
}

void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    /* Without SA_RESTART, so that a write to a pipe that nobody reads comes back. */
    struct sigaction before, action = {.sa_flags = SA_NODEFER};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            action.sa_handler = numbers[i] == SIGPIPE ? on_broken_pipe : on_signal;
            sigaction(numbers[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then an error like a full disk. */
}
