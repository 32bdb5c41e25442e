/* Progress reports from within work that runs on several threads. Long loops beat the pulse with
 * the work that they have done, and now and then a beat reports, or learns that the call is
 * cancelled. */
#ifndef BL_CORE_PULSE_H
#define BL_CORE_PULSE_H

#include "core/progress.h"

#include <stdatomic.h>

/* The rough cycles between reports. */
#define BL_PULSE_WORK 4e7

/* One for each thread, in a cache line of its own. */
typedef struct bl_pulse {
    _Alignas(64) double work;    /* Since the last check. */
    const bl_progress *progress; /* NULL but on the caller's thread. */
    double fraction;             /* What is reported. */
    atomic_bool *cancelled;      /* Shared by the threads. */
} bl_pulse;

static inline billiard_status bl_pulse_check(bl_pulse *pulse, billiard_error *error)
{
    pulse->work = 0;
    const bl_progress *progress = pulse->progress;
    if (!atomic_load(pulse->cancelled) &&
        (progress == NULL ||
         progress->report(progress->data, progress->stage, pulse->fraction) == 0)) {
        return BILLIARD_OK;
    }
    atomic_store(pulse->cancelled, true);
    return BL_FAIL(error, BILLIARD_CANCELLED, "cancelled by the progress callback");
}

/* `pulse` may be NULL. */
static inline billiard_status bl_pulse_beat(bl_pulse *pulse, double work, billiard_error *error)
{
    if (pulse == NULL) {
        return BILLIARD_OK;
    }
    pulse->work += work;
    return pulse->work < BL_PULSE_WORK ? BILLIARD_OK : bl_pulse_check(pulse, error);
}

#endif
