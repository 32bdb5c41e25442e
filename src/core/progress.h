/* Reporting from long stages of work, which is also how the caller cancels them. */
#ifndef BL_CORE_PROGRESS_H
#define BL_CORE_PROGRESS_H

#include "core/error.h"

typedef struct bl_progress {
    billiard_progress_fn report; /* May be NULL. */
    void *data;
    billiard_stage stage;
} bl_progress;

/* Tells the caller that the stage goes on, and fails with BILLIARD_CANCELLED if it is told to stop.
 * Call it on the caller's thread, at least every tenth of a second. `progress` may be NULL. */
static inline billiard_status bl_progress_tick(const bl_progress *progress, billiard_error *error)
{
    if (progress != NULL && progress->report != NULL &&
        progress->report(progress->data, progress->stage, 0) != 0) {
        return BL_FAIL(error, BILLIARD_CANCELLED, "cancelled by the progress callback");
    }
    return BILLIARD_OK;
}

#endif
