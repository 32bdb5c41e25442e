#include "draws_file.h"

#include "allocate.h"
#include "decimal.h"
#include "share_work.h"
#include <inttypes.h>
#include <string.h>

/* For the text of one share, with a comma after each number. */
#define SHARE_ROOM ((size_t)SHARE_SIZE * (DECIMAL_ROOM + 1))

static size_t count_columns(const table *sheet)
{
    return sheet->chosen.count * (sheet->normals ? 2 : 1) + sheet->facets;
}

/* Version 1.0, padded to a fixed length so that it can be written again. */
static const char *npy_header(const table *sheet, uint64_t rows)
{
    enum { PREFIX = 10, LENGTH = REWRITABLE_HEADER - PREFIX };
    const char *fields =
        new_text("{'descr': '%cf8', 'fortran_order': False, 'shape': (%" PRIu64 ", %zu), }",
                 __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', rows, count_columns(sheet));
    return new_text("\x93NUMPY%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, fields);
}

void begin_table(table *sheet, uint64_t rows)
{
    FILE *stream = sheet->out->stream;
    sheet->promised_rows = rows;
    if (sheet->npy) {
        fwrite(npy_header(sheet, rows), 1, REWRITABLE_HEADER, stream);
        return;
    }
    const char **names = name_columns(sheet->body, &sheet->chosen, sheet->facets, sheet->normals);
    for (size_t k = 0; k < count_columns(sheet); k++) {
        print_csv_field(stream, names[k]);
        fputc(k + 1 < count_columns(sheet) ? ',' : '\n', stream);
    }
}

/* A run of cells, counted along the rows of some draws. Shares of it may start within a row, so the
 * text takes the same memory however wide the rows are. */
typedef struct {
    const table *sheet;
    const billiard_draws *draws;
    size_t first, count, shares;
    size_t lengths[MOST_SHARES];
} cell_run;

static double cell_value(const table *sheet, const billiard_draws *draws, size_t row_start,
                         size_t row, size_t column)
{
    const selection *chosen = &sheet->chosen;
    if (column < chosen->count) {
        return draws->points[row_start + selected(chosen, column)];
    }
    if (sheet->facets && column == chosen->count) {
        return (double)(draws->facets[row] + 1);
    }
    return draws->normals[row_start + selected(chosen, column - chosen->count - sheet->facets)];
}

static void print_share(void *data, size_t share)
{
    cell_run *run = data;
    const table sheet = *run->sheet;
    size_t columns = count_columns(&sheet), variables = billiard_body_variables(sheet.body);
    size_t cell = run->first + share * run->count / run->shares;
    size_t last = run->first + (share + 1) * run->count / run->shares;
    char *start = sheet.text + share * SHARE_ROOM, *end = start;
    for (size_t row = cell / columns, column = cell % columns; cell < last; cell++) {
        double value = cell_value(&sheet, run->draws, row * variables, row, column);
        if (++column == columns) {
            column = 0;
            row++;
        }
        if (sheet.npy) {
            end = mempcpy(end, &value, sizeof value);
        } else {
            end = write_decimal(end, value);
            *end++ = column == 0 ? '\n' : ',';
        }
    }
    run->lengths[share] = (size_t)(end - start);
}

static void write_share(void *data, size_t share)
{
    const cell_run *run = data;
    fwrite(run->sheet->text + share * SHARE_ROOM, 1, run->lengths[share], run->sheet->out->stream);
}

void add_rows(table *sheet, const billiard_draws *draws)
{
    size_t cells = draws->count * count_columns(sheet);
    if (sheet->npy && sheet->chosen.variables == NULL && !sheet->facets && !sheet->normals) {
        fwrite(draws->points, sizeof(double), cells, sheet->out->stream);
        return;
    }
    if (sheet->text == NULL) {
        sheet->text = allocate(count_shares(SIZE_MAX, sheet->threads), SHARE_ROOM);
    }
    cell_run run = {.sheet = sheet, .draws = draws};
    for (; run.first < cells && sheet->out->error == 0; run.first += run.count) {
        size_t left = cells - run.first;
        run.shares = count_shares(left, sheet->threads);
        run.count = left < run.shares * SHARE_SIZE ? left : run.shares * SHARE_SIZE;
        run_shares(run.shares, print_share, write_share, &run);
    }
}

void end_table(table *sheet, uint64_t rows)
{
    if (sheet->npy && rows != sheet->promised_rows) {
        rewrite_header(sheet->out, npy_header(sheet, rows));
    }
}
