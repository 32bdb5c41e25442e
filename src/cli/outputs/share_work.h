/* Sharing out the work on draws, which can take longer than making them. */
#ifndef CLI_OUTPUTS_SHARE_WORK_H
#define CLI_OUTPUTS_SHARE_WORK_H

#include <stddef.h>

/* A thread's share of numbers: enough to outweigh its start, and few enough to stay in cache. */
enum { SHARE_SIZE = 32768, MOST_SHARES = 64 };

typedef void share_fn(void *data, size_t share);

/* How many shares some numbers are worth, from 1 to `threads` or MOST_SHARES. */
size_t count_shares(size_t numbers, size_t threads);

/* Calls `work` for all shares at once. Unless it is NULL, `then` is called for each in order, on
 * the calling thread, while later shares are still at work. */
void run_shares(size_t shares, share_fn *work, share_fn *then, void *data);

#endif
