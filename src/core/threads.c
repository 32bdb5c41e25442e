#include "core/threads.h"

#include "core/guard.h"
#include "core/pool.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

#define NANOSECONDS 1000000000
#define CHECKS_A_SECOND 20

typedef struct queue {
    atomic_size_t next;
    size_t count;
    bl_task_fn run;
    void *data;
    sem_t finished; /* Counts the started threads that have run out of tasks. */
} queue;

typedef struct worker {
    pthread_t thread;
    queue *tasks;
    size_t number;
    size_t failed_task; /* SIZE_MAX if none. */
    billiard_error error;
} worker;

static void *work(void *argument)
{
    worker *self = argument;
    queue *tasks = self->tasks;
    BL_GUARD_FLOATING_POINT;
    self->failed_task = SIZE_MAX;
    for (size_t task; (task = atomic_fetch_add(&tasks->next, 1)) < tasks->count;) {
        billiard_status status = tasks->run(tasks->data, task, self->number, &self->error);
        if (status != BILLIARD_OK) {
            self->error.status = status;
            self->failed_task = task;
            atomic_store(&tasks->next, tasks->count);
        }
    }
    return NULL;
}

static void *work_on_thread(void *argument)
{
    work(argument);
    sem_post(&((worker *)argument)->tasks->finished);
    return NULL;
}

static billiard_status wait_with_pulse(queue *tasks, size_t threads, bl_pulse *pulse,
                                       billiard_error *error)
{
    while (pulse != NULL && threads > 0) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += NANOSECONDS / CHECKS_A_SECOND;
        until.tv_sec += until.tv_nsec / NANOSECONDS;
        until.tv_nsec %= NANOSECONDS;
        if (sem_timedwait(&tasks->finished, &until) == 0) {
            threads--;
        } else {
            BL_TRY(bl_pulse_check(pulse, error));
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_run_tasks(size_t threads, size_t count, bl_task_fn run, void *data,
                             billiard_error *error)
{
    return bl_run_pulsed_tasks(threads, count, run, data, NULL, error);
}

billiard_status bl_run_pulsed_tasks(size_t threads, size_t count, bl_task_fn run, void *data,
                                    bl_pulse *pulse, billiard_error *error)
{
    queue tasks = {.count = count, .run = run, .data = data};
    size_t wanted = threads < count ? threads : count;
    bl_pool pool = {0};
    worker *others = wanted > 1 ? BL_NEW(&pool, worker, wanted - 1) : NULL;
    if (pool.failed) {
        return BL_NO_MEMORY(error);
    }
    /* The results do not depend on the number of threads, so any that cannot start is not missed.
     */
    size_t started = 0;
    sem_init(&tasks.finished, 0, 0);
    for (; others != NULL && started + 1 < wanted; started++) {
        others[started] = (worker){.tasks = &tasks, .number = started + 1};
        if (pthread_create(&others[started].thread, NULL, work_on_thread, &others[started]) != 0) {
            break;
        }
    }
    worker first = {.tasks = &tasks};
    work(&first);
    billiard_status waited = wait_with_pulse(&tasks, started, pulse, error);
    for (size_t i = 0; i < started; i++) {
        pthread_join(others[i].thread, NULL);
        if (others[i].failed_task < first.failed_task) {
            first = others[i];
        }
    }
    sem_destroy(&tasks.finished);
    bl_pool_free(&pool);
    if (first.failed_task == SIZE_MAX) {
        return waited;
    }
    return BL_FAIL(error, first.error.status, "%s", first.error.message);
}
