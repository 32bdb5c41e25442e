/* Numbers as spreadsheets show them, with either decimal mark and with grouped thousands. */
#ifndef CLI_INPUTS_CELL_NUMBERS_H
#define CLI_INPUTS_CELL_NUMBERS_H

#include <stdbool.h>

/* The finite value of a cell if `mark`, a point or a comma, is the decimal mark; otherwise NaN. */
double cell_value(const char *cell, char mark);

/* Whether the cell has a value with either mark. */
bool is_number(const char *cell);

#endif
