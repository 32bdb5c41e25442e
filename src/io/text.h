/* A file's text, cut into lines, words and numbers. Everything here needs the C locale. */
#ifndef BL_IO_TEXT_H
#define BL_IO_TEXT_H

#include "core/error.h"
#include "core/pool.h"

/* A stretch of a text that ends, there or later, in a zero byte. */
typedef struct bl_span {
    const char *start;
    size_t length;
} bl_span;

/* The arguments of "%.*s" that quote a span in a message. */
#define BL_QUOTE(span) (int)((span).length < 80 ? (span).length : 80), (span).start

typedef struct bl_text {
    const char *next; /* The first line that has not been read. */
    bl_span rest;     /* What is left of the current line. */
    size_t line;      /* Its number, from 1. */
    billiard_error *error;
} bl_text;

/* Fails with a message that starts with the current line. */
#define BL_FAIL_AT(text, status, ...) (bl_text_describe(text, status, __VA_ARGS__), status)
#define BL_MALFORMED(text, ...) BL_FAIL_AT(text, BILLIARD_ERROR_FORMAT, __VA_ARGS__)
__attribute__((format(printf, 3, 4), cold)) void
bl_text_describe(const bl_text *text, billiard_status status, const char *format, ...);

/* Fails with "expected `what`, found `found`"; an empty span is the end of the input. */
#define BL_EXPECTED(text, what, found) (bl_text_expected(text, what, found), BILLIARD_ERROR_FORMAT)
void bl_text_expected(const bl_text *text, const char *what, bl_span found);

/* Refuses bytes that are no text because one of them, from `first` on, is zero. */
billiard_status bl_check_text(bl_span bytes, size_t first, billiard_error *error);

/* Starts before the first line of a string, past any byte-order mark. */
bl_text bl_text_start(const char *string, billiard_error *error);

/* Moves to the next line; false at the end. */
bool bl_text_next_line(bl_text *text);

/* Removes the first `length` bytes from a span and returns them. */
bl_span bl_span_take(bl_span *span, size_t length);

/* Removes the first word from a span and returns it; empty if there is none. */
bl_span bl_span_word(bl_span *span);

bl_span bl_span_trimmed(bl_span span);

bool bl_span_equal(bl_span a, bl_span b);

/* Whether a span is, in any case, one of the space-separated `words`. */
bool bl_span_is(bl_span span, const char *words);

/* Whether a span is `prefix` and then one to nine digits, whose value it stores. */
bool bl_span_is_numbered(bl_span span, const char *prefix, size_t *number);

/* The length of the unsigned decimal number that a span starts with; 0 if there is none. */
size_t bl_decimal_length(bl_span span);

/* Reads a whole word as a decimal, p/q or infinity. One that overflows is infinite. */
billiard_status bl_text_number(const bl_text *text, bl_span word, double *value);

/* Likewise, but refuses infinity. */
billiard_status bl_text_finite(const bl_text *text, bl_span word, double *value);

#endif
