#include "named_grid.h"

#include "spelling.h"
#include <stdlib.h>

outcome read_named_grid(const char *path, const billiard_body *body, size_t numbers,
                        named_grid *table)
{
    *table = (named_grid){.variables = billiard_body_variables(body)};
    table->names = (const char **)calloc(table->variables, sizeof *table->names);
    if (table->names == NULL) {
        return NO_MEMORY();
    }
    for (size_t j = 0; j < table->variables; j++) {
        table->names[j] = billiard_body_variable_name(body, j);
    }
    TRY(make_name_finder(table->variables, table->names, &table->finder));
    return read_grid(path, numbers, &table->cells);
}

void free_named_grid(named_grid *table)
{
    free_grid(&table->cells);
    free_name_finder(&table->finder);
    free((void *)table->names);
}

size_t variable_in(const named_grid *table, size_t row, size_t column)
{
    return find_name_loosely(&table->finder, grid_cell(&table->cells, row, column));
}

size_t count_variables(const named_grid *table, size_t row)
{
    size_t count = 0;
    for (size_t j = 0; j < table->cells.rows[row].width; j++) {
        count += variable_in(table, row, j) != NOT_FOUND;
    }
    return count;
}

outcome refuse_name(const named_grid *table, size_t row, size_t column)
{
    const char *name = grid_cell(&table->cells, row, column);
    char hint[160];
    suggest_names(name, table->names, table->variables, hint);
    return FAIL_IN_ROW(&table->cells, row, "no variable is called '%.80s'%s", name, hint);
}
