#include "io/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void bl_text_describe(const bl_text *text, billiard_status status, const char *format, ...)
{
    char cause[sizeof text->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    bl_describe(text->error, status, "line %zu: %s", text->line > 0 ? text->line : 1, cause);
}

void bl_text_expected(const bl_text *text, const char *what, bl_span found)
{
    if (found.length == 0) {
        bl_text_describe(text, BILLIARD_ERROR_FORMAT, "expected %s, found nothing more", what);
    } else {
        bl_text_describe(text, BILLIARD_ERROR_FORMAT, "expected %s, found '%.*s'", what,
                         BL_QUOTE(found));
    }
}

billiard_status bl_check_text(bl_span bytes, size_t first, billiard_error *error)
{
    if (memchr(bytes.start + first, '\0', bytes.length - first) == NULL) {
        return BILLIARD_OK;
    }
    bl_span mark = bl_span_take(&bytes, 2);
    bool marked = bl_span_equal(mark, (bl_span){"\xFF\xFE", 2}) ||
                  bl_span_equal(mark, (bl_span){"\xFE\xFF", 2});
    return BL_FAIL(error, BILLIARD_ERROR_FORMAT, "the file %s: save it as ASCII or UTF-8 text",
                   marked ? "is UTF-16" : "holds zero bytes, so it is UTF-16 or no text at all");
}

bl_text bl_text_start(const char *string, billiard_error *error)
{
    const char *first = strncmp(string, "\xEF\xBB\xBF", 3) == 0 ? string + 3 : string;
    return (bl_text){.next = first, .rest = {first, 0}, .error = error};
}

bool bl_text_next_line(bl_text *text)
{
    text->rest = (bl_span){text->next, strcspn(text->next, "\r\n")};
    if (*text->next == '\0') {
        return false;
    }
    text->next += text->rest.length;
    text->next += *text->next == '\r';
    text->next += *text->next == '\n';
    text->line++;
    return true;
}

bl_span bl_span_take(bl_span *span, size_t length)
{
    bl_span taken = {span->start, length < span->length ? length : span->length};
    span->start += taken.length;
    span->length -= taken.length;
    return taken;
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f'; }

bl_span bl_span_trimmed(bl_span span)
{
    while (span.length > 0 && is_blank(span.start[0])) {
        bl_span_take(&span, 1);
    }
    while (span.length > 0 && is_blank(span.start[span.length - 1])) {
        span.length--;
    }
    return span;
}

bl_span bl_span_word(bl_span *span)
{
    *span = bl_span_trimmed(*span);
    size_t length = 0;
    while (length < span->length && !is_blank(span->start[length])) {
        length++;
    }
    return bl_span_take(span, length);
}

bool bl_span_equal(bl_span a, bl_span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

bool bl_span_is(bl_span span, const char *words)
{
    while (*words != '\0') {
        size_t length = strcspn(words, " ");
        if (length == span.length && strncasecmp(span.start, words, length) == 0) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

static size_t past_digits(bl_span span, size_t at)
{
    while (at < span.length && isdigit((unsigned char)span.start[at])) {
        at++;
    }
    return at;
}

bool bl_span_is_numbered(bl_span span, const char *prefix, size_t *number)
{
    bl_span expected = {prefix, strlen(prefix)};
    if (!bl_span_equal(bl_span_take(&span, expected.length), expected) || span.length == 0 ||
        span.length > 9 || past_digits(span, 0) < span.length) {
        return false;
    }
    *number = 0;
    for (size_t i = 0; i < span.length; i++) {
        *number = 10 * *number + (size_t)(span.start[i] - '0');
    }
    return true;
}

static size_t past_sign(bl_span span, size_t at)
{
    return at + (at < span.length && (span.start[at] == '+' || span.start[at] == '-'));
}

size_t bl_decimal_length(bl_span span)
{
    size_t end = past_digits(span, 0);
    bool point = end < span.length && span.start[end] == '.';
    end = point ? past_digits(span, end + 1) : end;
    if (end == (size_t)point) {
        return 0;
    }
    if (end < span.length && (span.start[end] == 'e' || span.start[end] == 'E')) {
        size_t exponent = past_sign(span, end + 1);
        size_t exponent_end = past_digits(span, exponent);
        end = exponent_end > exponent ? exponent_end : end;
    }
    return end;
}

/* An integer of any length, as its leading digits and the power of ten that they lack. */
static long double leading_digits(bl_span digits, long double *power)
{
    long double value = 0;
    while (digits.length > 0 && value < 1e25L) {
        value = 10 * value + (*bl_span_take(&digits, 1).start - '0');
    }
    *power = (long double)digits.length;
    return value;
}

/* The value of p/q; NaN if the word is no such thing or q is 0. */
static double fraction(bl_span word)
{
    bl_span top = bl_span_take(&word, past_digits(word, 0));
    if (top.length == 0 || !bl_span_is(bl_span_take(&word, 1), "/") ||
        past_digits(word, 0) != word.length) {
        return NAN;
    }
    long double top_power, bottom_power;
    long double p = leading_digits(top, &top_power), q = leading_digits(word, &bottom_power);
    if (q == 0) {
        return NAN;
    }
    if (p <= 0x1p53L && q <= 0x1p53L) {
        return (double)p / (double)q; /* Rounds only once. */
    }
    return p == 0 ? 0 : (double)(p / q * powl(10, top_power - bottom_power));
}

/* The value of a decimal; NaN if the word is none. The copy keeps strtod() from reading on into an
 * LP file's "0x1", and turns Fortran's exponent letter into C's. */
static double decimal(bl_span word)
{
    char copy[64];
    if (word.length < sizeof copy) {
        for (size_t i = 0; i < word.length; i++) {
            bool fortran = word.start[i] == 'd' || word.start[i] == 'D';
            copy[i] = (char)(fortran ? 'e' : word.start[i]);
        }
        copy[word.length] = '\0';
        word.start = copy;
    }
    return word.length > 0 && bl_decimal_length(word) == word.length ? strtod(word.start, NULL)
                                                                     : NAN;
}

billiard_status bl_text_number(const bl_text *text, bl_span word, double *value)
{
    bl_span digits = word;
    bool negative = bl_span_take(&digits, past_sign(word, 0)).length > 0 && word.start[0] == '-';
    errno = 0;
    double size = decimal(digits);
    if (isnan(size)) {
        size = bl_span_is(digits, "inf infinity") ? INFINITY : fraction(digits);
    }
    if (isnan(size)) {
        return BL_EXPECTED(text, "a number such as -1.5e3", word);
    }
    if (size == 0 && errno == ERANGE) {
        return BL_MALFORMED(text, "'%.*s' is too small for double precision", BL_QUOTE(word));
    }
    *value = negative ? -size : size;
    return BILLIARD_OK;
}

billiard_status bl_text_finite(const bl_text *text, bl_span word, double *value)
{
    BL_TRY(bl_text_number(text, word, value));
    if (isinf(*value)) {
        return BL_MALFORMED(text, "'%.*s' is too large for double precision", BL_QUOTE(word));
    }
    return BILLIARD_OK;
}
