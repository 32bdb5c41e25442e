#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define TEXT_OF(token) #token
#define TEXT(macro) TEXT_OF(macro)

/* No version of any struct comes near this, so a larger `size` was never set. */
#define LARGEST_STRUCT 4096

const char *billiard_version(void)
{
    return TEXT(BILLIARD_VERSION_MAJOR) "." TEXT(BILLIARD_VERSION_MINOR) "." TEXT(
        BILLIARD_VERSION_PATCH);
}

const char *billiard_status_message(billiard_status status)
{
#define MEANING(name, number, meaning) [name] = (meaning),
    static const char *const meanings[] = {BILLIARD_STATUSES(MEANING)};
    return (size_t)status < sizeof meanings / sizeof *meanings ? meanings[status]
                                                               : "unknown status";
}

void bl_describe(billiard_error *error, billiard_status status, const char *format, ...)
{
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bl_errno_meaning bl_explain_errno(int cause)
{
    bl_errno_meaning meaning;
    char buffer[sizeof meaning.text] = "";
    /* POSIX's function fills the buffer, but GNU's of the same name returns the text. */
    __typeof__(strerror_r(0, buffer, 0)) result = strerror_r(cause, buffer, sizeof buffer);
    (void)result;
    (void)snprintf(meaning.text, sizeof meaning.text, "%s",
                   _Generic(result, char *: result, default: buffer));
    return meaning;
}

/* By the bits, since even a comparison traps on a signalling NaN. */
static bool is_finite(const double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    return (bits << 1 >> 53) != 0x7ff;
}

billiard_status bl_check_finite(const char *name, const double *values, size_t count,
                                billiard_error *error)
{
    BL_REQUIRE(values != NULL, error, "%s is NULL", name);
    for (size_t i = 0; i < count; i++) {
        BL_REQUIRE(is_finite(values + i) || count > 1, error, "%s is not a finite number", name);
        BL_REQUIRE(is_finite(values + i), error, "%s[%zu] is not a finite number", name, i);
    }
    return BILLIARD_OK;
}

billiard_status bl_check_count(const char *name, size_t count, size_t limit, billiard_error *error)
{
    BL_REQUIRE(count > 0, error, "%s must be at least 1", name);
    if (count > limit) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "%s is %zu, past the limit of %zu", name, count,
                       limit);
    }
    return BILLIARD_OK;
}

billiard_status bl_read_sized(const char *name, const void *given, void *ours, size_t our_size,
                              billiard_error *error)
{
    memset(ours, 0, our_size);
    if (given == NULL) {
        return BILLIARD_OK;
    }
    size_t size = *(const size_t *)given;
    BL_REQUIRE(size >= sizeof size && size <= LARGEST_STRUCT && size % sizeof size == 0, error,
               "%s.size must be set to the size of the struct", name);
    for (size_t i = our_size; i < size; i++) {
        BL_REQUIRE(((const char *)given)[i] == 0, error,
                   "%s sets a field that libbilliard %s does not have", name, billiard_version());
    }
    memcpy(ours, given, size < our_size ? size : our_size);
    return BILLIARD_OK;
}
