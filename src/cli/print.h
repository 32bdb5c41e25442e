/* Messages, exit statuses, and users' text made safe for where it goes. */
#ifndef CLI_PRINT_H
#define CLI_PRINT_H

#include <billiard/body.h>
#include <stdio.h>

typedef enum { DONE = 0, FAILED = 1, MISUSED = 2, UNMIXED = 3 } outcome;

/* Prints a message on standard error and yields the outcome: `return FAIL(MISUSED, "...")`. */
#define FAIL(result, ...) (complain(__VA_ARGS__), result)
#define NO_MEMORY() FAIL(FAILED, "out of memory")
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Returns from the caller unless a call is done. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        outcome tried = (call);                                                                    \
        if (tried != DONE) {                                                                       \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* The outcome of a library call about `subject`, with the message printed if it failed. */
outcome judge(billiard_status status, const char *subject, const billiard_error *error);

/* With '?' for whatever could steer a terminal. */
void print_plain(FILE *stream, const char *text);

/* As one field, quoted where any reader needs that. */
void print_csv_field(FILE *stream, const char *text);

/* With entities for markup, and '?' for whatever XML forbids. */
void print_xml_text(FILE *stream, const char *text);

/* With U+FFFD for each byte that is not UTF-8. */
void print_json_string(const char *text);

/* So that it reads back exactly; "null" unless it is finite. */
void print_number(double value);

/* Prints what was changed or forgiven in the body, as lines or as a last member of a JSON object.
 */
void print_notes(const billiard_body *body, bool json);

enum { FACET_NAME_ROOM = 1024 };

/* Prints `"facet": 3, "name": "row 3"` or `3  row 3`. */
void print_facet(const billiard_body *body, size_t facet, bool json);

#endif
