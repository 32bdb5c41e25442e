#include "progress_line.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, MICROSECONDS_APART = 200000 };

static const char *_Atomic current_activity;
static atomic_int percent;
static atomic_bool shown;
static _Atomic double started;

double clock_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A signal handler may not call printf(). */
static char *put_number(char *end, int number)
{
    end = number >= 10 ? put_number(end, number / 10) : end;
    *end = (char)('0' + number % 10);
    return end + 1;
}

static void draw_line(int number)
{
    (void)number;
    const char *activity = current_activity;
    int done = percent, cause = errno;
    if (activity == NULL) {
        return;
    }
    char line[128];
    char *end = stpcpy(stpcpy(line, "\r"), activity);
    if (done >= 0) {
        end = stpcpy(end, " [");
        for (int i = 0; i < BAR_WIDTH; i++) {
            *end++ = i < done * BAR_WIDTH / 100 ? '#' : ' ';
        }
        end = stpcpy(put_number(stpcpy(end, "] "), done), "%");
    }
    end = stpcpy(put_number(stpcpy(end, " "), (int)(clock_seconds() - started)), " s\033[K");
    shown = true;
    (void)!write(STDERR_FILENO, line, (size_t)(end - line));
    errno = cause;
}

static void start_timer(void)
{
    struct timeval apart = {.tv_usec = MICROSECONDS_APART};
    struct sigaction action = {.sa_handler = draw_line, .sa_flags = SA_RESTART};
    if (isatty(STDERR_FILENO) && sigaction(SIGALRM, &action, NULL) == 0) {
        setitimer(ITIMER_REAL, &(struct itimerval){apart, apart}, NULL);
    }
}

void show_progress(const char *activity, double fraction)
{
    if (started == 0) {
        started = clock_seconds();
        start_timer();
    }
    percent = fraction >= 0 ? (int)(100 * fmin(fraction, 1)) : -1;
    current_activity = activity;
}

void hide_progress(void)
{
    static const char erase[] = "\r\033[K";
    current_activity = NULL;
    if (atomic_exchange(&shown, false)) {
        (void)!write(STDERR_FILENO, erase, sizeof erase - 1);
    }
}
