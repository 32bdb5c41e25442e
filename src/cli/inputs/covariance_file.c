/* The matrix is the last n rows that hold numbers, and their last n columns. The row above it and
 * the column before it may hold labels, and anything further up is a title. */
#include "cell_numbers.h"
#include "named_grid.h"
#include "table_files.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cell for each variable: down a column from `row`, or in `row` at the given places less
 * `column`, since a header may lack the cell above the row names. */
typedef struct {
    size_t row, column;
    const size_t *places; /* NULL for a column. */
} labels;

static size_t row_of(labels at, size_t k) { return at.row + (at.places == NULL ? k : 0); }

static size_t column_of(labels at, size_t k)
{
    return at.places == NULL ? at.column : at.places[k] - at.column;
}

static const char *label(const named_grid *table, labels at, size_t k)
{
    return grid_cell(&table->cells, row_of(at, k), column_of(at, k));
}

/* Whether a name is a common prefix and then `number`, as R's V1, V2 or pandas's 0, 1. */
static bool counts(const char *name, const char *first, size_t number)
{
    size_t prefix = strcspn(first, "0123456789");
    char *end;
    return first[prefix] != '\0' && strncmp(name, first, prefix) == 0 &&
           strtoull(name + prefix, &end, 10) == number && end != name + prefix &&
           strspn(end, ",]") == strlen(end);
}

/* Labels that only count say nothing about the order. */
static bool only_count(const named_grid *table, labels at)
{
    const char *first = label(table, at, 0);
    size_t from = counts(first, first, 1), empty = 0, counting = 0;
    for (size_t k = 0; k < table->variables; k++) {
        empty += *label(table, at, k) == '\0';
        counting += counts(label(table, at, k), first, from + k);
    }
    bool generic = strcspn(first, "0123456789") <= strspn(first, "VXvx[,");
    return empty == table->variables || (generic && counting == table->variables);
}

static bool has_own_names(const named_grid *table)
{
    for (size_t j = 0; j < table->variables; j++) {
        if (!counts(table->names[j], "x1", j + 1)) {
            return true;
        }
    }
    return false;
}

/* Puts the variable of each label into `order`, unless the labels only count, or name the
 * variables of a body that has no names of its own. Sets `named` if it did. */
static outcome match_labels(const named_grid *table, labels at, size_t *order, bool *named)
{
    size_t n = table->variables, matches = 0, numbers = 0;
    for (size_t k = 0; k < n; k++) {
        matches += variable_in(table, row_of(at, k), column_of(at, k)) != NOT_FOUND;
        numbers += is_number(label(table, at, k));
    }
    if (matches < n && only_count(table, at)) {
        return DONE;
    }
    if (matches == 0 && numbers > n / 2) {
        return FAIL_IN_ROW(&table->cells, at.row,
                           "expected only %zu %s, one for each variable, but there are more", n,
                           at.places == NULL ? "numbers in a row" : "rows");
    }
    *named = matches > 0 || has_own_names(table);
    size_t *labelled = order + n; /* For each variable, whether it has come. */
    memset(labelled, 0, n * sizeof *labelled);
    for (size_t k = 0; *named && k < n; k++) {
        order[k] = variable_in(table, row_of(at, k), column_of(at, k));
        if (order[k] == NOT_FOUND) {
            return refuse_name(table, row_of(at, k), column_of(at, k));
        }
        if (labelled[order[k]]++ > 0) {
            return FAIL_IN_ROW(&table->cells, row_of(at, k), "'%.80s' comes twice",
                               label(table, at, k));
        }
    }
    return DONE;
}

/* Finds the nearest row above the matrix that can be its header; `top` if there is none. */
static outcome find_header(const named_grid *table, size_t top, size_t width, size_t *header)
{
    const grid *cells = &table->cells;
    for (*header = top; (*header)-- > 0;) {
        size_t found = cells->rows[*header].width;
        bool complete = count_variables(table, *header) == table->variables;
        if (cells->rows[*header].comment && !complete) {
            break;
        }
        if (complete || (found >= table->variables && found <= width)) {
            return DONE;
        }
        if (2 * count_numbers(cells, *header) > found || count_variables(table, *header) > 1) {
            return FAIL_IN_ROW(cells, *header,
                               "expected %zu rows and columns, one for each "
                               "variable, but this line has %zu cells",
                               table->variables, found);
        }
    }
    *header = top;
    return DONE;
}

/* Finds the first row and the widest row of the matrix. */
static outcome find_matrix(const named_grid *table, size_t *top, size_t *width)
{
    const grid *cells = &table->cells;
    size_t n = table->variables, end = cells->height, rows = 0;
    while (end > 0 && count_numbers(cells, end - 1) == 0 && count_variables(table, end - 1) == 0) {
        end--;
    }
    *width = 0;
    for (; rows < n && rows < end; rows++) {
        size_t row = end - 1 - rows;
        if (rows > 0 && count_numbers(cells, row) == 0) {
            break;
        }
        *width = cells->rows[row].width > *width ? cells->rows[row].width : *width;
    }
    if (rows < n) {
        return FAIL(FAILED, "%s: expected %zu rows of numbers, one for each variable, found %zu",
                    cells->path, n, rows);
    }
    *top = end - n;
    return *width < n ? FAIL_IN_ROW(cells, *top, "expected %zu numbers, found %zu", n,
                                    count_numbers(cells, *top))
                      : DONE;
}

/* Spreadsheets give only one triangle of a covariance. */
static outcome fill(const named_grid *table, size_t top, const size_t *places, const size_t *rows,
                    const size_t *columns, double *matrix)
{
    const grid *cells = &table->cells;
    size_t n = table->variables;
    for (size_t k = 0; k < n * n; k++) {
        size_t row = top + k / n, column = places[k % n];
        double *entry = &matrix[rows[k / n] * n + columns[k % n]];
        *entry = NAN;
        if (*grid_cell(cells, row, column) != '\0') {
            TRY(grid_number(cells, row, column, entry));
        }
    }
    for (size_t k = 0; k < n * n; k++) {
        size_t i = rows[k / n], j = columns[k % n];
        matrix[i * n + j] = isnan(matrix[i * n + j]) ? matrix[j * n + i] : matrix[i * n + j];
        if (isnan(matrix[i * n + j])) {
            return FAIL_IN_ROW(cells, top + k / n, "expected %zu numbers, found %zu", n,
                               count_numbers(cells, top + k / n));
        }
    }
    return DONE;
}

/* The body has no names to match, but the file's rows and columns must still agree. */
static outcome check_same_labels(const named_grid *table, labels across, labels down)
{
    for (size_t k = 0; k < table->variables; k++) {
        const char *name = label(table, down, k);
        if (find_name_loosely(&(name_finder){1, &(numbered_name){label(table, across, k), 0}},
                              name) == NOT_FOUND) {
            return FAIL_IN_ROW(&table->cells, row_of(down, k),
                               "row '%.80s' is where column '%.80s' is: call the variables x1, x2 "
                               "and so on, as the body does",
                               name, label(table, across, k));
        }
    }
    return DONE;
}

/* Where a header names every variable, other columns may stand anywhere among theirs, and the one
 * that names most variables holds the row names. Returns that, or NOT_FOUND. */
static size_t follow_header(const named_grid *table, size_t header, size_t top, size_t *places)
{
    size_t labelled = NOT_FOUND, most = 0;
    for (size_t j = 0, k = 0; j <= table->cells.rows[header].width; j++) {
        size_t names = 0;
        for (size_t i = 0; i < table->variables; i++) {
            names += variable_in(table, top + i, j) != NOT_FOUND;
        }
        if (variable_in(table, header, j) != NOT_FOUND) {
            places[k++] = j;
        } else if (names > most) {
            labelled = j;
            most = names;
        }
    }
    return labelled;
}

/* `rows` and `columns` each have room for 2 n numbers, and `places` for n. */
static outcome read_matrix(const named_grid *table, size_t *rows, size_t *columns, size_t *places,
                           double *matrix)
{
    size_t n = table->variables, top, width, header;
    TRY(find_matrix(table, &top, &width));
    TRY(find_header(table, top, width, &header));
    for (size_t k = 0; k < n; k++) {
        rows[k] = columns[k] = k;
        places[k] = width - n + k;
    }
    size_t header_width = table->cells.rows[header].width;
    labels down = {top, width > n ? width - n - 1 : NOT_FOUND, NULL};
    labels across = {header, header_width < width ? width - header_width : 0, places};
    bool aligned = header_width >= width || variable_in(table, top, width - 1) != NOT_FOUND;
    if (header < top && aligned && count_variables(table, header) == n) {
        across.column = 0;
        down.column = follow_header(table, header, top, places);
    }
    bool named_rows = false, named_columns = false;
    if (down.column != NOT_FOUND) {
        TRY(match_labels(table, down, rows, &named_rows));
    }
    if (header < top) {
        TRY(match_labels(table, across, columns, &named_columns));
    }
    if (header < top && !named_rows && !named_columns && !only_count(table, down) &&
        !only_count(table, across)) {
        TRY(check_same_labels(table, across, down));
    }
    return fill(table, top, places, named_rows ? rows : columns, named_columns ? columns : rows,
                matrix);
}

outcome read_covariance(const char *path, const billiard_body *body, double *matrix)
{
    size_t n = billiard_body_variables(body);
    size_t *orders = calloc(5 * n, sizeof *orders);
    if (orders == NULL) {
        return NO_MEMORY();
    }
    named_grid table;
    outcome result = read_named_grid(path, body, n, &table);
    result = result == DONE ? read_matrix(&table, orders, orders + 2 * n, orders + 4 * n, matrix)
                            : result;
    free(orders);
    free_named_grid(&table);
    return result;
}
