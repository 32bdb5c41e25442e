/* The progress line, which shows if standard error is a terminal. A timer draws it, so it also runs
 * during work that makes no reports, such as reading a model. */
#ifndef CLI_PROGRESS_LINE_H
#define CLI_PROGRESS_LINE_H

/* `activity` is a static string. A `fraction` below 0 is not known, and gets no bar. */
void show_progress(const char *activity, double fraction);

/* Clears the line, until the next show_progress(). A signal handler may call it. */
void hide_progress(void);

/* On a clock that never goes back. */
double clock_seconds(void);

#endif
