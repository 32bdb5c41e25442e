/* A header says which columns hold the means and the deviations. Without one, they are the two
 * after the names. */
#include "named_grid.h"
#include "table_files.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MEAN_WORDS "mean average avg mu value flux rate estimate measured measurement"
#define DEVIATION_WORDS "deviation sd std stdev stddev sigma se sem stderr error uncertainty"
/* With one of these, a heading means something else, as "relative error" does. */
#define OTHER_WORDS "name id relative rel percent pct variance var min max lower upper ci"

typedef struct {
    size_t name, mean, deviation; /* Columns. */
    size_t top;                   /* The first row after the header. */
} layout;

static bool is_among(const char *word, size_t length, const char *words)
{
    while (*words != '\0') {
        size_t known = strcspn(words, " ");
        if (known == length && strncasecmp(word, words, length) == 0) {
            return true;
        }
        words += known + (words[known] == ' ');
    }
    return false;
}

/* A word also ends where a capital follows a small letter. */
static bool has_word(const char *heading, const char *words)
{
    while (*heading != '\0') {
        size_t length = 0;
        while (isalpha((unsigned char)heading[length]) &&
               !(length > 0 && isupper((unsigned char)heading[length]) &&
                 islower((unsigned char)heading[length - 1]))) {
            length++;
        }
        if (is_among(heading, length, words)) {
            return true;
        }
        heading += length > 0 ? length : 1;
    }
    return false;
}

/* Whether a row has exactly one heading for the means and one for the deviations. */
static bool read_header(const grid *cells, size_t row, layout *columns)
{
    size_t means = 0, deviations = 0;
    for (size_t j = 0; j < cells->rows[row].width; j++) {
        const char *heading = grid_cell(cells, row, j);
        if (j == columns->name || has_word(heading, OTHER_WORDS) || strchr(heading, '%') != NULL) {
            continue;
        }
        if (has_word(heading, DEVIATION_WORDS)) {
            columns->deviation = j;
            deviations++;
        } else if (has_word(heading, MEAN_WORDS)) {
            columns->mean = j;
            means++;
        }
    }
    return means == 1 && deviations == 1;
}

/* The column of a row's variable or, if it names none, of the text before its last two numbers. */
static size_t name_column(const named_grid *table, size_t row)
{
    size_t width = table->cells.rows[row].width;
    for (size_t j = 0; j < width; j++) {
        if (variable_in(table, row, j) != NOT_FOUND) {
            return j;
        }
    }
    return width > 3 ? width - 3 : 0;
}

static bool is_measurement(const named_grid *table, size_t row)
{
    size_t numbers = count_numbers(&table->cells, row);
    /* A title may mention a variable too, but does not start with it. */
    return numbers >= 2 ||
           (!table->cells.rows[row].comment && variable_in(table, row, 0) != NOT_FOUND) ||
           (numbers > 0 && count_variables(table, row) > 0);
}

static outcome find_layout(const named_grid *table, layout *found)
{
    const grid *cells = &table->cells;
    size_t first = 0;
    while (first < cells->height && !is_measurement(table, first)) {
        first++;
    }
    if (first == cells->height) {
        return FAIL(FAILED, "%s: expected rows of a name, a mean and a deviation", cells->path);
    }
    size_t name = name_column(table, first), width = cells->rows[first].width;
    for (size_t row = first; row-- > 0;) {
        /* R leaves out the heading of its row names. */
        size_t shift = cells->rows[row].width + 1 == width && cells->separator == ' ';
        *found = (layout){.name = name - shift, .top = row + 1};
        if (read_header(cells, row, found)) {
            *found = (layout){name, found->mean + shift, found->deviation + shift, row + 1};
            while (found->top < first && count_variables(table, found->top) == 0) {
                found->top++;
            }
            return DONE;
        }
    }
    bool headed =
        first > 0 && cells->rows[first - 1].width == width && !cells->rows[first - 1].comment;
    if (headed || width > name + 3) {
        return FAIL_IN_ROW(cells, first - headed, "%s",
                           "cannot tell which columns hold the mean and the standard deviation: "
                           "head one column 'mean' and one 'sd'");
    }
    *found = (layout){name, name + 1, name + 2, first};
    return DONE;
}

static outcome read_rows(const named_grid *table, measurements *found)
{
    const grid *cells = &table->cells;
    layout columns;
    TRY(find_layout(table, &columns));
    found->variables = calloc(cells->height, sizeof *found->variables);
    found->means = calloc(cells->height, sizeof *found->means);
    found->deviations = calloc(cells->height, sizeof *found->deviations);
    if (found->variables == NULL || found->means == NULL || found->deviations == NULL) {
        return NO_MEMORY();
    }
    for (size_t row = columns.top; row < cells->height; row++) {
        size_t k = found->count, variable = variable_in(table, row, columns.name);
        if (variable == NOT_FOUND && count_numbers(cells, row) == 0) {
            continue; /* A note, or the header once more. */
        }
        if (variable == NOT_FOUND) {
            return refuse_name(table, row, columns.name);
        }
        TRY(grid_number(cells, row, columns.mean, &found->means[k]));
        TRY(grid_number(cells, row, columns.deviation, &found->deviations[k]));
        if (found->deviations[k] <= 0) {
            return FAIL_IN_ROW(cells, row, "the deviation of %.80s must be above 0",
                               table->names[variable]);
        }
        found->variables[found->count++] = variable;
    }
    return DONE;
}

outcome read_measurements(const char *path, const billiard_body *body, measurements *found)
{
    *found = (measurements){0};
    named_grid table;
    outcome result = read_named_grid(path, body, 2, &table);
    result = result == DONE ? read_rows(&table, found) : result;
    free_named_grid(&table);
    return result;
}

void free_measurements(measurements *found)
{
    free(found->variables);
    free(found->means);
    free(found->deviations);
}
