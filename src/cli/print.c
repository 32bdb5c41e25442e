#include "print.h"

#include "decimal.h"
#include "progress_line.h"
#include <math.h>
#include <stdarg.h>
#include <string.h>

/* The bytes in the UTF-8 character that `text` starts with; 0 if it is not valid. */
static size_t character_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) {
        return bytes[0] < 0x80;
    }
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    unsigned code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool overlong = code < (length == 2 ? 0x80U : length == 3 ? 0x800U : 0x10000U);
    return overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : length;
}

/* Prints the character that `text` starts with, or '?' for a control character or a stray byte, and
 * returns what follows. */
static const char *print_character(FILE *stream, const char *text)
{
    size_t length = character_length(text);
    unsigned char first = (unsigned char)text[0];
    bool control = first < ' ' || first == 0x7F || (first == 0xC2 && (unsigned char)text[1] < 0xA0);
    if (control || length == 0) {
        fputc('?', stream);
    } else {
        fwrite(text, 1, length, stream);
    }
    return text + (length > 0 ? length : 1);
}

void print_plain(FILE *stream, const char *text)
{
    while (*text != '\0') {
        text = print_character(stream, text);
    }
}

void print_xml_text(FILE *stream, const char *text)
{
    while (*text != '\0') {
        if (strchr("<>&", *text) != NULL) {
            fprintf(stream, "&#%d;", *text++);
        } else if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0) {
            fputc('?', stream);
            text += 3;
        } else {
            text = print_character(stream, text);
        }
    }
}

void complain(const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    hide_progress();
    fputs("billiard: ", stderr);
    print_plain(stderr, message);
    fputc('\n', stderr);
}

outcome judge(billiard_status status, const char *subject, const billiard_error *error)
{
    if (status == BILLIARD_OK) {
        return DONE;
    }
    complain("%s: %s", subject, error->message);
    return status == BILLIARD_NOT_CONVERGED ? UNMIXED : FAILED;
}

void print_csv_field(FILE *stream, const char *text)
{
    /* Some readers split at semicolons or blanks, start a comment at '#', or quote with '. */
    const char *quote = text[0] == '\'' || strpbrk(text, "\",;# \t\r\n") != NULL ? "\"" : "";
    fputs(quote, stream);
    for (; *text != '\0'; text++) {
        if (*text == '"') {
            fputc('"', stream);
        }
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

void print_json_string(const char *text)
{
    putchar('"');
    for (size_t length; *text != '\0'; text += length > 0 ? length : 1) {
        length = character_length(text);
        if (length == 0 || (unsigned char)*text < ' ') {
            printf("\\u%04x", length == 0 ? 0xFFFDU : (unsigned)*text);
        } else {
            printf("%s%.*s", *text == '"' || *text == '\\' ? "\\" : "", (int)length, text);
        }
    }
    putchar('"');
}

void print_number(double value)
{
    char digits[DECIMAL_ROOM + 1] = "null";
    if (isfinite(value)) {
        *write_decimal(digits, value) = '\0';
    }
    fputs(digits, stdout);
}

void print_notes(const billiard_body *body, bool json)
{
    fputs(json ? ",\n  \"notes\": [" : "", stdout);
    for (size_t i = 0; billiard_body_note(body, i) != NULL; i++) {
        if (json) {
            fputs(i > 0 ? ",\n    " : "\n    ", stdout);
            print_json_string(billiard_body_note(body, i));
        } else {
            fputs("note: ", stdout);
            print_plain(stdout, billiard_body_note(body, i));
            putchar('\n');
        }
    }
    fputs(json ? "]" : "", stdout);
}

void print_facet(const billiard_body *body, size_t facet, bool json)
{
    char name[FACET_NAME_ROOM] = "";
    (void)billiard_body_facet_name(body, facet, name, sizeof name, NULL);
    if (json) {
        printf("\"facet\": %zu, \"name\": ", facet + 1);
        print_json_string(name);
    } else {
        printf("%8zu  ", facet + 1);
        print_plain(stdout, name);
    }
}
