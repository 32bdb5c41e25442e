/* Running independent tasks on threads that last only as long as the call, so that fork is safe. */
#ifndef BL_CORE_THREADS_H
#define BL_CORE_THREADS_H

#include "core/pulse.h"

/* `worker` is below the number of threads, and no two tasks run on one worker at once. */
typedef billiard_status (*bl_task_fn)(void *data, size_t task, size_t worker,
                                      billiard_error *error);

/* Runs tasks 0 to count - 1 on up to `threads` threads, the caller's included, with floating-point
 * traps off. After a failure no new task starts; the failure of the lowest task is returned. */
billiard_status bl_run_tasks(size_t threads, size_t count, bl_task_fn run, void *data,
                             billiard_error *error);

/* The same, but the caller's thread checks its `pulse`, unless that is NULL, while it waits for the
 * others. The call fails if that cancels it, even if every task was done. */
billiard_status bl_run_pulsed_tasks(size_t threads, size_t count, bl_task_fn run, void *data,
                                    bl_pulse *pulse, billiard_error *error);

#endif
