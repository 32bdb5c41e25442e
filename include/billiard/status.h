/** @file
 * Status codes, errors, progress reports and the version.
 */
#ifndef BILLIARD_STATUS_H
#define BILLIARD_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BILLIARD_VERSION_MAJOR 1 /**< Changes when the API or ABI breaks. */
#define BILLIARD_VERSION_MINOR 1 /**< Changes when something is added. */
#define BILLIARD_VERSION_PATCH 0 /**< Changes with fixes. */

/** @cond */
#define BILLIARD_API __attribute__((visibility("default")))
#ifdef __cplusplus
#define BILLIARD_BEGIN extern "C" {
#define BILLIARD_END }
#else
#define BILLIARD_BEGIN
#define BILLIARD_END
#endif
/** @endcond */

BILLIARD_BEGIN

/** Every status: its name, its number, which never changes, and its meaning. */
#define BILLIARD_STATUSES(X)                                                                       \
    X(BILLIARD_OK, 0, "success")                                                                   \
    X(BILLIARD_ERROR_ARGUMENT, 1, "invalid argument")                                              \
    X(BILLIARD_ERROR_MEMORY, 2, "out of memory")                                                   \
    X(BILLIARD_ERROR_LIMIT, 3, "past a size limit")                                                \
    X(BILLIARD_ERROR_EMPTY, 4, "the body is empty")                                                \
    X(BILLIARD_ERROR_UNBOUNDED, 5, "the body is unbounded")                                        \
    X(BILLIARD_ERROR_OUTSIDE, 6, "the point is outside the body")                                  \
    X(BILLIARD_ERROR_CALLBACK, 7, "a callback failed or contradicted itself")                      \
    X(BILLIARD_ERROR_NUMERICAL, 8, "double precision is not enough")                               \
    X(BILLIARD_ERROR_SYSTEM, 9, "a system call failed")                                            \
    X(BILLIARD_ERROR_FORMAT, 10, "malformed file or buffer")                                       \
    X(BILLIARD_ERROR_MISMATCH, 11, "saved for another body or density")                            \
    X(BILLIARD_ERROR_UNSUPPORTED, 12, "not defined for this body or walk")                         \
    X(BILLIARD_CANCELLED, 13, "cancelled")                                                         \
    X(BILLIARD_NOT_CONVERGED, 14, "the chains did not converge")

/** The result of a call; BILLIARD_STATUSES lists the values. */
typedef enum billiard_status {
#define BILLIARD_ENUMERATOR(name, number, meaning) name = (number),
    BILLIARD_STATUSES(BILLIARD_ENUMERATOR)
#undef BILLIARD_ENUMERATOR
} billiard_status;

/** Why a call failed. Needs no initialisation, and is written only on failure. */
typedef struct billiard_error {
    billiard_status status; /**< What the call returned. */
    char message[508];      /**< A sentence that names the cause. */
    uint64_t reserved[4];   /**< Room to grow. */
} billiard_error;

/** What a long call is doing. */
typedef enum billiard_stage {
    BILLIARD_WARMING_UP = 0, /**< Rounding and tuning; how far it has come is not known. */
    BILLIARD_DRAWING = 1,    /**< Drawing or measuring. */
    BILLIARD_PREPARING = 2   /**< Constructing a body; how far it has come is not known. */
} billiard_stage;

/**
 * A function that is told what `fraction` of a stage is done. It is called on the calling thread,
 * many times a second. It returns 0 to go on, or anything else to end the call with
 * BILLIARD_CANCELLED.
 */
typedef int (*billiard_progress_fn)(void *data, billiard_stage stage, double fraction);

/** The meaning of a status, as a static string. */
BILLIARD_API const char *billiard_status_message(billiard_status status);

/** The version of the library in use, as a static string such as "1.0.0". */
BILLIARD_API const char *billiard_version(void);

BILLIARD_END

#endif
