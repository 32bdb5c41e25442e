#include "share_work.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    share_fn *work;
    void *data;
    size_t share;
    pthread_t thread;
    bool started;
} worker;

size_t count_shares(size_t numbers, size_t threads)
{
    size_t most = threads < MOST_SHARES ? threads : MOST_SHARES;
    return numbers / SHARE_SIZE < most ? numbers / SHARE_SIZE + 1 : most;
}

static void *run_worker(void *data)
{
    worker *self = data;
    self->work(self->data, self->share);
    return NULL;
}

void run_shares(size_t shares, share_fn *work, share_fn *then, void *data)
{
    worker workers[MOST_SHARES];
    for (size_t k = 0; k < shares; k++) {
        workers[k] = (worker){.work = work, .data = data, .share = k};
        workers[k].started =
            k > 0 && pthread_create(&workers[k].thread, NULL, run_worker, &workers[k]) == 0;
    }
    for (size_t k = 0; k < shares; k++) {
        if (workers[k].started) {
            pthread_join(workers[k].thread, NULL);
        } else {
            work(data, k);
        }
        if (then != NULL) {
            then(data, k);
        }
    }
}
