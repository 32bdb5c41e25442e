/* Reporting failures and checking arguments. */
#ifndef BL_CORE_ERROR_H
#define BL_CORE_ERROR_H

#include <billiard/status.h>

/* Writes the status and the formatted cause into `error`, unless that is NULL. */
__attribute__((format(printf, 3, 4), cold)) void
bl_describe(billiard_error *error, billiard_status status, const char *format, ...);

/* Describes a failure and yields its status: `return BL_FAIL(error, status, "...")`. */
#define BL_FAIL(error, status, ...)                                                                \
    (bl_describe(error, status, __VA_ARGS__), (billiard_status)(status))
#define BL_NO_MEMORY(error) BL_FAIL(error, BILLIARD_ERROR_MEMORY, "out of memory")

/* What an errno value means. The result of a call lasts to the end of the full expression. */
typedef struct bl_errno_meaning {
    char text[128];
} bl_errno_meaning;
bl_errno_meaning bl_explain_errno(int cause);

/* Returns from the caller if a call fails. */
#define BL_TRY(call)                                                                               \
    do {                                                                                           \
        billiard_status tried = (call);                                                            \
        if (tried != BILLIARD_OK) {                                                                \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Returns BILLIARD_ERROR_ARGUMENT from the caller unless the condition holds. */
#define BL_REQUIRE(condition, error, ...)                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return BL_FAIL(error, BILLIARD_ERROR_ARGUMENT, __VA_ARGS__);                           \
        }                                                                                          \
    } while (0)
#define BL_GIVEN(pointer, error) BL_REQUIRE((pointer) != NULL, error, #pointer " is NULL")

/* Refuses NULL, NaN and infinity, naming the array and the entry. Raises no exception flag. */
billiard_status bl_check_finite(const char *name, const double *values, size_t count,
                                billiard_error *error);

/* Refuses a count of 0 as an argument, and one above `limit` as past a limit. */
billiard_status bl_check_count(const char *name, size_t count, size_t limit, billiard_error *error);

/* Copies a caller's struct that starts with `size` into ours: missing fields and NULL give zeros.
 */
billiard_status bl_read_sized(const char *name, const void *given, void *ours, size_t our_size,
                              billiard_error *error);

#endif
