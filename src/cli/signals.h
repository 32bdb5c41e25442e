/* SIGINT, SIGTERM and SIGHUP. They end the command at once, whatever it is doing, unless it has
 * draws to lose. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>

void catch_signals(void);

/* From now on a signal only makes interrupted() true. Another one, a second or more later, still
 * ends the command at once. */
void defer_signals(void);

bool interrupted(void);

/* Dies of the signal that was caught, if any, so that a calling shell stops too. */
void pass_on_interrupt(void);

/* Says whether a file is to be removed if the command ends at once. The pointer is kept. */
void mark_unfinished(const char *path, bool unfinished);

void remove_unfinished_files(void);

#endif
