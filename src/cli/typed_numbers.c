#include "typed_numbers.h"

#include "print.h"
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NaN unless the whole text is a number. */
static double whole_text_value(const char *text)
{
    char *end;
    double value = strtod(text, &end);
    return end != text && *end == '\0' ? value : NAN;
}

bool parse_count(const char *subject, const char *text, uint64_t least, uint64_t most,
                 uint64_t *count)
{
    bool valid;
    if (text[0] != '\0' && text[strspn(text, "0123456789")] == '\0') {
        errno = 0;
        *count = strtoull(text, NULL, 10);
        valid = errno == 0;
    } else {
        double value = whole_text_value(text);
        valid = value >= 0 && value < 0x1p53 && value == floor(value);
        *count = valid ? (uint64_t)value : 0;
    }
    if (!valid || *count < least || *count > most) {
        return FAIL(false,
                    "%s: expected a whole number from %" PRIu64 " to %" PRIu64 ", found '%s'",
                    subject, least, most, text);
    }
    return true;
}

bool parse_number(const char *subject, const char *text, double *value)
{
    *value = whole_text_value(text);
    if (isnan(*value)) {
        return FAIL(false, "%s: expected a number, found '%s'", subject, text);
    }
    return true;
}

bool parse_fraction(const char *subject, const char *text, double *value)
{
    *value = whole_text_value(text);
    if (!(*value >= 0 && *value <= 1)) {
        return FAIL(false, "%s: expected a number from 0 to 1, found '%s'", subject, text);
    }
    return true;
}

bool parse_positive(const char *subject, const char *text, double *value)
{
    *value = whole_text_value(text);
    if (!(*value > 0 && isfinite(*value))) {
        return FAIL(false, "%s: expected a positive number, found '%s'", subject, text);
    }
    return true;
}

size_t parse_list(const char *subject, const char *text, double *values, size_t room)
{
    static const char blanks[] = " \t\r\n";
    for (size_t count = 1;; count++) {
        text += strspn(text, blanks);
        size_t length = strcspn(text, ", \t\r\n");
        char *end;
        double value = strtod(text, &end);
        if (length == 0 || end != text + length || isnan(value)) {
            return FAIL(0, "%s: expected a number, found '%.*s'", subject,
                        (int)(length < 80 ? length : 80), text);
        }
        if (count <= room) {
            values[count - 1] = value;
        }
        text = end + strspn(end, blanks);
        if (*text == '\0') {
            return count;
        }
        text += *text == ',';
    }
}
