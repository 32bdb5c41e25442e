#include "grid.h"

#include "cell_numbers.h"
#include "whole_file.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough to get past any title, and to tell the separators apart. */
enum { TRIAL_ROWS = 32 };

/* A run of blanks counts as one separator. The last choice takes commas and blanks alike. */
static const char *const separators[] = {"\t", ";", ",", "|", " \t", ", \t"};

typedef struct {
    const char *next, *separators;
    char *end; /* Of the letters so far. */
    size_t line;
} cutter;

static bool ends_line(char letter) { return letter == '\0' || letter == '\r' || letter == '\n'; }

static bool separates(const cutter *at, char letter)
{
    return ends_line(letter) || strchr(at->separators, letter) != NULL;
}

/* The length of the blank that a text starts with, a no-break space included. */
static size_t blank_length(const cutter *at, const char *text)
{
    if (text[0] == ' ' || (text[0] == '\t' && at->separators[0] != '\t')) {
        return 1;
    }
    return text[0] == '\xC2' && text[1] == '\xA0' ? 2 : 0;
}

static void skip_blanks(cutter *at)
{
    while (blank_length(at, at->next) > 0) {
        at->next += blank_length(at, at->next);
    }
}

static void copy_quoted(cutter *at)
{
    for (at->next++; *at->next != '\0'; at->next++) {
        if (*at->next == '"' && *++at->next != '"') {
            break;
        }
        at->line += *at->next == '\n';
        *at->end++ = *at->next;
    }
}

/* Reads a cell and the separator after it. */
static const char *cut_cell(cutter *at)
{
    const char *cell = at->end;
    skip_blanks(at);
    if (*at->next == '"') {
        copy_quoted(at);
    }
    while (!separates(at, *at->next)) {
        *at->end++ = *at->next++;
    }
    while (at->end > cell && (at->end[-1] == ' ' || at->end[-1] == '\t' ||
                              (at->end > cell + 1 && memcmp(at->end - 2, "\xC2\xA0", 2) == 0))) {
        at->end -= at->end[-1] == '\xA0' ? 2 : 1;
    }
    *at->end++ = '\0';
    skip_blanks(at);
    at->next += !ends_line(*at->next) && separates(at, *at->next);
    return cell + strspn(cell, " ");
}

static void cut_rows(grid *table, const char *text, const char *separator, size_t most_rows)
{
    cutter at = {text, separator, table->letters, 1};
    table->height = 0;
    table->separator = separator[0];
    bool begun = false;
    for (size_t used = 0; *at.next != '\0' && table->height < most_rows; at.line++) {
        skip_blanks(&at);
        grid_row row = {at.line, used, 0, *at.next == '#'};
        /* Only the last comment before the data is kept, and its quotes must not hide them. */
        size_t length = strcspn(at.next, "\r\n");
        if (row.comment && !begun && memchr(at.next, '"', length) == NULL) {
            table->height = 0;
            at.next++;
        } else if (row.comment) {
            at.next += length;
        }
        for (size_t column = 0; !ends_line(*at.next); column++) {
            const char *cell = table->cells[used + column] = cut_cell(&at);
            row.width = *cell != '\0' ? column + 1 : row.width;
        }
        if (row.width > 0) {
            table->rows[table->height++] = row;
            used += row.width;
            begun |= !row.comment;
        }
        at.next += *at.next == '\r';
        at.next += *at.next == '\n';
    }
}

/* A wrong separator leaves text between numbers, as commas do in "1,5;2,5". */
static size_t score_rows(const grid *table, size_t wanted)
{
    size_t score = 0;
    for (size_t i = 0; i < table->height; i++) {
        size_t numbers = 0;
        bool broken = false;
        for (size_t j = 0; j < table->rows[i].width && !table->rows[i].comment; j++) {
            const char *cell = grid_cell(table, i, j);
            bool number = is_number(cell);
            numbers += number;
            broken |= numbers > 0 && !number && strpbrk(cell, ";\t |") != NULL;
        }
        score += (numbers < wanted ? numbers : wanted) * (broken ? 1 : 2);
    }
    return score;
}

/* Numbers such as 0,5 or 1,234.5 show which mark is meant. Where none does, the point is usual
 * unless semicolons separate the cells, and any other case is left open. */
static char find_decimal_mark(const grid *table)
{
    size_t points = 0, commas = 0;
    for (size_t i = 0; i < table->height; i++) {
        for (size_t j = 0; j < table->rows[i].width && !table->rows[i].comment; j++) {
            const char *cell = grid_cell(table, i, j);
            bool by_point = !isnan(cell_value(cell, '.')), by_comma = !isnan(cell_value(cell, ','));
            points += by_point && !by_comma;
            commas += by_comma && !by_point;
        }
    }
    return (char)(points == commas ? '\0' : points > commas ? '.' : ',');
}

static outcome cut_text(grid *table, const char *text, size_t numbers)
{
    size_t length = 0, lines = 1, cells = 1;
    for (; text[length] != '\0'; length++) {
        lines += ends_line(text[length]);
        cells += strchr("\t;,| \r\n", text[length]) != NULL;
    }
    table->rows = calloc(lines, sizeof *table->rows);
    table->cells = (const char **)calloc(cells, sizeof *table->cells);
    table->letters = malloc(length + 1);
    if (table->rows == NULL || table->cells == NULL || table->letters == NULL) {
        return NO_MEMORY();
    }
    size_t best = 0, best_score = 0;
    for (size_t k = 0; k < sizeof separators / sizeof *separators; k++) {
        cut_rows(table, text, separators[k], TRIAL_ROWS);
        size_t score = score_rows(table, numbers);
        if (score > best_score) {
            best = k;
            best_score = score;
        }
    }
    cut_rows(table, text, separators[best], SIZE_MAX);
    table->decimal_mark = find_decimal_mark(table);
    return DONE;
}

outcome read_grid(const char *path, size_t numbers, grid *table)
{
    *table = (grid){.path = path};
    char *text;
    outcome result = read_whole_file(path, &text);
    result = result == DONE ? cut_text(table, text, numbers) : result;
    free(text);
    return result;
}

void free_grid(grid *table)
{
    free(table->rows);
    free((void *)table->cells);
    free(table->letters);
}

const char *grid_cell(const grid *table, size_t row, size_t column)
{
    return column < table->rows[row].width ? table->cells[table->rows[row].first + column] : "";
}

size_t count_numbers(const grid *table, size_t row)
{
    size_t numbers = 0;
    for (size_t j = 0; j < table->rows[row].width && !table->rows[row].comment; j++) {
        numbers += is_number(grid_cell(table, row, j));
    }
    return numbers;
}

outcome grid_number(const grid *table, size_t row, size_t column, double *value)
{
    const char *cell = grid_cell(table, row, column);
    char usual = table->separator == ';' ? ',' : '.';
    *value = cell_value(cell, (char)(table->decimal_mark != '\0' ? table->decimal_mark : usual));
    if (isnan(*value)) {
        return FAIL_IN_ROW(table, row, "expected a number%s in column %zu, found '%.80s'",
                           is_number(cell) ? " with the others' decimal mark" : "", column + 1,
                           cell);
    }
    if (table->decimal_mark == '\0' && strchr(cell, usual == '.' ? ',' : '.') != NULL) {
        return FAIL_IN_ROW(table, row,
                           "the mark in '%.80s' may stand for decimals or for thousands: write "
                           "one more decimal, or no mark between thousands",
                           cell);
    }
    return DONE;
}
