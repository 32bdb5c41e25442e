#include "core/threads.h"

#include "core/guard.h"
#include "core/pool.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct queue {
    atomic_size_t next;
    size_t count;
    bl_task_fn run;
    void *data;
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

billiard_status bl_run_tasks(size_t threads, size_t count, bl_task_fn run, void *data,
                             billiard_error *error)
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
    for (; others != NULL && started + 1 < wanted; started++) {
        others[started] = (worker){.tasks = &tasks, .number = started + 1};
        if (pthread_create(&others[started].thread, NULL, work, &others[started]) != 0) {
            break;
        }
    }
    worker first = {.tasks = &tasks};
    work(&first);
    for (size_t i = 0; i < started; i++) {
        pthread_join(others[i].thread, NULL);
        if (others[i].failed_task < first.failed_task) {
            first = others[i];
        }
    }
    bl_pool_free(&pool);
    if (first.failed_task == SIZE_MAX) {
        return BILLIARD_OK;
    }
    return BL_FAIL(error, first.error.status, "%s", first.error.message);
}
