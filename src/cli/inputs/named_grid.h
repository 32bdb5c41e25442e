/* A table whose cells may name a body's variables. */
#ifndef CLI_INPUTS_NAMED_GRID_H
#define CLI_INPUTS_NAMED_GRID_H

#include "grid.h"
#include "name_finder.h"

typedef struct {
    grid cells;
    size_t variables;
    const char **names;
    name_finder finder;
} named_grid;

/* `numbers` is as for read_grid(). Free the table whatever the outcome. */
outcome read_named_grid(const char *path, const billiard_body *body, size_t numbers,
                        named_grid *table);
void free_named_grid(named_grid *table);

/* The variable that a cell names, or NOT_FOUND. */
size_t variable_in(const named_grid *table, size_t row, size_t column);

/* How many of a row's cells name variables. */
size_t count_variables(const named_grid *table, size_t row);

/* Fails for a cell that names no variable, and offers the nearest names. */
outcome refuse_name(const named_grid *table, size_t row, size_t column);

#endif
