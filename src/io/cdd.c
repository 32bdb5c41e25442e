/* The files of cdd and lrs: rows `b -a` that mean b - a.x >= 0, or points `1 x` and rays `0 x`. */
#include "io/array.h"
#include "io/flatten.h"
#include "presolve/sides.h"
#include <ctype.h>
#include <math.h>

#define UNCOUNTED SIZE_MAX

typedef struct {
    size_t row, line;
} linear_row;

typedef struct {
    bl_pool *pool;
    bl_text text;
    bool vertices, nonnegative;
    bool real; /* As against integer or rational. */
    size_t rows, columns;
    BL_ARRAY(double) matrix;
    BL_ARRAY(bl_digits) digits; /* Of each coordinate of a point. */
    BL_ARRAY(size_t) row_lines;
    BL_ARRAY(linear_row) linearity;
    bl_remarks remarks;
} cdd_file;

/* Line breaks in the matrix mean nothing, but they point to the row at fault in a bad count. */
typedef struct {
    size_t line, numbers; /* The line being counted. */
    size_t lines, odd_lines, first_odd_line, first_odd_numbers;
} line_tally;

/* lrs's reports on a vertex or a facet, such as "V#2 R#0 ...", stand between the rows. */
static bool is_comment(bl_span word)
{
    size_t number;
    return (word.length > 0 && (word.start[0] == '*' || word.start[0] == '#')) ||
           bl_span_is_numbered(word, "V#", &number) || bl_span_is_numbered(word, "F#", &number);
}

/* The next word on any line; empty at the end. lrs's row count "*****" would pass for a comment. */
static bl_span next_word(bl_text *text, bool row_count)
{
    do {
        bl_span word = bl_span_word(&text->rest);
        if (word.length > 0 && (!is_comment(word) || (row_count && bl_span_is(word, "*****")))) {
            return word;
        }
    } while (bl_text_next_line(text));
    return text->rest;
}

static billiard_status whole_number(const bl_text *text, bl_span word, const char *what,
                                    size_t limit, size_t *number)
{
    *number = 0;
    size_t i = 0;
    for (; i < word.length && isdigit((unsigned char)word.start[i]); i++) {
        *number = *number > limit ? *number : 10 * *number + (size_t)(word.start[i] - '0');
    }
    if (i == 0 || i < word.length) {
        return BL_EXPECTED(text, what, word);
    }
    if (*number > limit) {
        return BL_FAIL_AT(text, BILLIARD_ERROR_LIMIT, "%s is %.*s, and the limit is %zu", what,
                          BL_QUOTE(word), limit);
    }
    return BILLIARD_OK;
}

static billiard_status read_linearity(cdd_file *file)
{
    bl_text *text = &file->text;
    size_t count;
    BL_TRY(whole_number(text, next_word(text, false), "the number of equations", BILLIARD_MAX_ROWS,
                        &count));
    for (size_t i = 0; i < count; i++) {
        size_t row;
        BL_TRY(whole_number(text, next_word(text, false), "the row number of an equation",
                            BILLIARD_MAX_ROWS, &row));
        if (!BL_RESERVE(file->pool, file->linearity, 1)) {
            return BL_NO_MEMORY(text->error);
        }
        file->linearity.items[file->linearity.count++] = (linear_row){row, text->line};
    }
    if (bl_decimal_length(bl_span_trimmed(text->rest)) > 0) {
        return BL_MALFORMED(text, "more rows are listed than the count of %zu", count);
    }
    return BILLIARD_OK;
}

/* Whether a count and a list of columns follow, which tells an option from a title. */
static bool lists_columns(bl_text text)
{
    size_t number;
    bl_span word = next_word(&text, false);
    if (word.length == 0) {
        return false;
    }
    while (bl_span_is_numbered(word, "", &number)) {
        word = bl_span_word(&text.rest);
    }
    return word.length == 0 || is_comment(word);
}

/* The body does not depend on the objective, so one that is cut short is only left out. */
static billiard_status read_objective(cdd_file *file, bool maximise)
{
    double *row = BL_NEW(file->pool, double, file->columns);
    if (row == NULL) {
        return BL_NO_MEMORY(file->text.error);
    }
    bl_text ahead = file->text;
    ahead.error = NULL;
    file->text.rest.length = 0;
    for (size_t j = 0; j < file->columns; j++) {
        if (bl_text_finite(&ahead, next_word(&ahead, false), &row[j]) != BILLIARD_OK) {
            bl_pool_release(file->pool, row);
            return BILLIARD_OK;
        }
    }
    file->remarks.objective =
        (billiard_objective){.coefficients = row + 1, .constant = row[0], .maximise = maximise};
    return BILLIARD_OK;
}

/* Reads options up to a "begin" or the end. Other lines are titles or steer other programs. */
static billiard_status read_options(cdd_file *file, bool *begins)
{
    bl_text *text = &file->text;
    *begins = false;
    for (bl_span word = next_word(text, false); word.length > 0; word = next_word(text, false)) {
        bl_span following = bl_span_trimmed(text->rest);
        bool alone = following.length == 0 || is_comment(following);
        if (bl_span_is(word, "begin")) {
            *begins = true;
            break;
        }
        if (bl_span_is(word, "linearity equality partial_enum")) {
            BL_TRY(read_linearity(file));
        } else if (word.length > 9 && bl_span_is((bl_span){word.start, 9}, "linearity")) {
            return BL_EXPECTED(text, "'linearity' and a plain space", word);
        } else if (bl_span_is(word, "project preprojection eliminate extract") &&
                   lists_columns(*text)) {
            return BL_FAIL_AT(text, BILLIARD_ERROR_UNSUPPORTED,
                              "'%.*s' asks for another body than the rows give: run cdd or lrs on "
                              "the file first, or delete the line",
                              BL_QUOTE(word));
        } else if (file->columns > 0 && bl_span_is(word, "maximize minimize")) {
            BL_TRY(read_objective(file, bl_span_is(word, "maximize")));
        } else if (bl_span_is(word, "H-representation")) {
            file->vertices = false;
        } else if (bl_span_is(word, "V-representation") || (alone && bl_span_is(word, "hull"))) {
            file->vertices = true;
        } else if (alone && bl_span_is(word, "nonnegative")) {
            file->nonnegative = true;
        } else {
            text->rest.length = 0;
        }
    }
    return BILLIARD_OK;
}

static billiard_status check_rows(const cdd_file *file, size_t rows)
{
    if (rows > BILLIARD_MAX_ROWS || rows > BILLIARD_MAX_ENTRIES / file->columns) {
        return BL_FAIL_AT(&file->text, BILLIARD_ERROR_LIMIT,
                          "%zu rows of %zu numbers are past the limit of %d rows and %d numbers",
                          rows, file->columns, BILLIARD_MAX_ROWS, BILLIARD_MAX_ENTRIES);
    }
    return BILLIARD_OK;
}

static billiard_status read_size(cdd_file *file)
{
    bl_text *text = &file->text;
    bl_span word = next_word(text, true);
    file->rows = UNCOUNTED;
    if (!is_comment(word)) {
        BL_TRY(whole_number(text, word, "the number of rows", BILLIARD_MAX_ROWS, &file->rows));
    }
    BL_TRY(whole_number(text, next_word(text, false), "the number of columns",
                        BILLIARD_MAX_VARIABLES + 1, &file->columns));
    if (file->columns < 2) {
        return BL_MALFORMED(text, "a row needs at least 2 columns: a constant and a variable");
    }
    word = next_word(text, false);
    if (!bl_span_is(word, "integer rational real")) {
        return BL_EXPECTED(text, "'integer', 'rational' or 'real'", word);
    }
    file->real = bl_span_is(word, "real");
    return check_rows(file, file->rows == UNCOUNTED ? 0 : file->rows);
}

static void close_line(line_tally *tally, size_t columns, size_t next_line)
{
    tally->lines += tally->numbers > 0;
    if (tally->numbers > 0 && tally->numbers != columns && tally->odd_lines++ == 0) {
        tally->first_odd_line = tally->line;
        tally->first_odd_numbers = tally->numbers;
    }
    tally->line = next_line;
    tally->numbers = 0;
}

static billiard_status check_count(cdd_file *file, const line_tally *tally)
{
    size_t count = file->matrix.count;
    file->rows = file->rows == UNCOUNTED ? file->row_lines.count : file->rows;
    if (count == file->rows * file->columns) {
        return BILLIARD_OK;
    }
    if (tally->odd_lines > 0 && 2 * tally->odd_lines <= tally->lines) {
        file->text.line = tally->first_odd_line;
        return BL_MALFORMED(&file->text, "expected %zu numbers, found %zu", file->columns,
                            tally->first_odd_numbers);
    }
    return BL_MALFORMED(&file->text,
                        "expected %zu rows of %zu numbers before 'end', found %zu numbers",
                        file->rows, file->columns, count);
}

static billiard_status start_row(cdd_file *file)
{
    BL_TRY(check_rows(file, file->row_lines.count + 1));
    if (!BL_RESERVE(file->pool, file->matrix, file->columns) ||
        !BL_RESERVE(file->pool, file->digits, file->columns) ||
        !BL_RESERVE(file->pool, file->row_lines, 1)) {
        return BL_NO_MEMORY(file->text.error);
    }
    file->row_lines.items[file->row_lines.count++] = file->text.line;
    return BILLIARD_OK;
}

static billiard_status read_matrix(cdd_file *file)
{
    bl_text *text = &file->text;
    line_tally tally = {0};
    for (bl_span word = next_word(text, false); word.length > 0; word = next_word(text, false)) {
        if (bl_span_is(word, "end")) {
            close_line(&tally, file->columns, 0);
            return check_count(file, &tally);
        }
        if (text->line != tally.line) {
            close_line(&tally, file->columns, text->line);
        }
        tally.numbers++;
        if (file->matrix.count == file->row_lines.count * file->columns) {
            BL_TRY(start_row(file));
        }
        bool leads = file->matrix.count % file->columns == 0;
        BL_TRY(bl_text_finite(text, word, &file->matrix.items[file->matrix.count++]));
        if (!leads) {
            file->digits.items[file->digits.count++] = bl_digits_of(word);
        }
    }
    return BL_EXPECTED(text, "'end'", text->rest);
}

/* lrs writes integers of any size: a constant past 1e30 is infinite only if its row is far away. */
static double row_scale(const double *row, size_t columns)
{
    double largest = 1;
    for (size_t j = 1; fabs(row[0]) >= BL_INFINITE_SIDE && j < columns; j++) {
        largest = fmax(largest, fabs(row[j]));
    }
    return ldexp(1, -ilogb(largest));
}

static billiard_status describe_rows(cdd_file *file, billiard_polytope *polytope)
{
    size_t n = file->columns - 1;
    double *lower = BL_NEW(file->pool, double, file->rows);
    double *upper = BL_NEW(file->pool, double, file->rows);
    polytope->lower = file->nonnegative ? BL_NEW(file->pool, double, n) : NULL;
    if (file->pool->failed) {
        return BL_NO_MEMORY(file->text.error);
    }
    for (size_t k = 0; k < file->linearity.count; k++) {
        lower[file->linearity.items[k].row - 1] = 1;
    }
    for (size_t i = 0; i < file->rows; i++) {
        const double *row = file->matrix.items + i * file->columns;
        double scale = row_scale(row, file->columns);
        upper[i] = scale * row[0];
        lower[i] = lower[i] != 0 ? upper[i] : -INFINITY;
        if (upper[i] <= -BL_INFINITE_SIDE || lower[i] >= BL_INFINITE_SIDE) {
            file->text.line = file->row_lines.items[i];
            return BL_MALFORMED(&file->text, "no point meets this row: 1e30 or more is infinite");
        }
        for (size_t j = 0; j < n; j++) {
            file->matrix.items[i * n + j] = 0 - scale * row[j + 1];
        }
    }
    polytope->rows = file->rows;
    polytope->values = file->matrix.items;
    polytope->row_lower = lower;
    polytope->row_upper = upper;
    return BILLIARD_OK;
}

static billiard_status describe_points(cdd_file *file, bl_file_contents *contents)
{
    bl_text *text = &file->text;
    size_t n = file->columns - 1;
    if (file->linearity.count > 0) {
        text->line = file->linearity.items[0].line;
        return BL_FAIL_AT(text, BILLIARD_ERROR_UNBOUNDED,
                          "the body is unbounded: row %zu is a line", file->linearity.items[0].row);
    }
    if (file->rows == 0) {
        return BL_FAIL(text->error, BILLIARD_ERROR_EMPTY, "the body is empty: it has no points");
    }
    for (size_t i = 0; i < file->rows; i++) {
        const double *row = file->matrix.items + i * file->columns;
        double weight = row[0];
        text->line = file->row_lines.items[i];
        if (weight == 0) {
            return BL_FAIL_AT(text, BILLIARD_ERROR_UNBOUNDED,
                              "the body is unbounded: row %zu is a ray", i + 1);
        }
        if (weight < 0) {
            return BL_MALFORMED(text, "expected a point to start with 1, found %g", weight);
        }
        for (size_t j = 0; j < n; j++) {
            file->matrix.items[i * n + j] = row[j + 1] / weight;
            file->digits.items[i * n + j].decimal &= weight == 1;
        }
    }
    contents->points = file->matrix.items;
    contents->point_count = file->rows;
    bl_printed_points printed = {file->rows, n, file->matrix.items, file->digits.items,
                                 .declared_exact = !file->real};
    return bl_flatten_points(file->pool, &printed, &contents->remarks, text->error);
}

static billiard_status parse(cdd_file *file, bl_file_contents *contents)
{
    bool begins;
    BL_TRY(read_options(file, &begins));
    if (!begins) {
        return BL_EXPECTED(&file->text, "a line that starts with 'begin'", file->text.rest);
    }
    BL_TRY(read_size(file));
    BL_TRY(read_matrix(file));
    BL_TRY(read_options(file, &begins));
    if (begins) {
        return BL_MALFORMED(&file->text, "a second matrix begins, and a file holds one body");
    }
    for (size_t k = 0; k < file->linearity.count; k++) {
        linear_row listed = file->linearity.items[k];
        if (listed.row < 1 || listed.row > file->rows) {
            file->text.line = listed.line;
            return BL_MALFORMED(&file->text, "there is no row %zu: rows count from 1 to %zu",
                                listed.row, file->rows);
        }
    }
    *contents = (bl_file_contents){
        .polytope = {.size = sizeof(billiard_polytope), .variables = file->columns - 1},
        .remarks = file->remarks};
    return file->vertices ? describe_points(file, contents)
                          : describe_rows(file, &contents->polytope);
}

billiard_status bl_parse_ine(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                             billiard_error *error)
{
    return parse(&(cdd_file){.pool = pool, .text = bl_text_start(bytes.start, error)}, contents);
}

billiard_status bl_parse_ext(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                             billiard_error *error)
{
    return parse(
        &(cdd_file){.pool = pool, .text = bl_text_start(bytes.start, error), .vertices = true},
        contents);
}
