/* The cells of a table, as pandas, R, spreadsheets and people save it. */
#ifndef CLI_INPUTS_GRID_H
#define CLI_INPUTS_GRID_H

#include "print.h"

typedef struct {
    size_t line;  /* In the file, from 1. */
    size_t first; /* Among the grid's cells. */
    size_t width; /* Up to the last cell that is not empty. */
    bool comment; /* It starts with "#", as the header that NumPy writes does. */
} grid_row;

/* Empty rows, and comments below the first row, are left out. Cells lose their quotes and outer
 * blanks. */
typedef struct {
    const char *path;
    size_t height;
    grid_row *rows;
    const char **cells;
    char *letters;
    char separator, decimal_mark;
} grid;

/* Cuts a file by the separator that gives most rows the `numbers` that the caller expects of each.
 * Free the grid whatever the outcome. */
outcome read_grid(const char *path, size_t numbers, grid *table);
void free_grid(grid *table);

/* An empty string past the end of the row. */
const char *grid_cell(const grid *table, size_t row, size_t column);

/* How many of a row's cells are numbers; none for a comment. */
size_t count_numbers(const grid *table, size_t row);

/* Fails, with the line, unless the cell is a number whose meaning is beyond doubt. */
outcome grid_number(const grid *table, size_t row, size_t column, double *value);

/* Fails with a message that starts with the file and the row's line. */
#define FAIL_IN_ROW(table, row, format, ...)                                                       \
    FAIL(FAILED, "%s: line %zu: " format, (table)->path, (table)->rows[row].line, __VA_ARGS__)

#endif
