/* The tokens of a CPLEX LP file. */
#ifndef BL_IO_CPLEX_TOKENS_H
#define BL_IO_CPLEX_TOKENS_H

#include "io/text.h"

typedef enum bl_cplex_kind {
    BL_CPLEX_NAME,
    BL_CPLEX_LABEL, /* A name and its colon; the span is the name. */
    BL_CPLEX_NUMBER,
    BL_CPLEX_SIGN,
    BL_CPLEX_SYMBOL,
    BL_CPLEX_AT_MOST,
    BL_CPLEX_EQUAL,
    BL_CPLEX_AT_LEAST,
    /* From here on, each ends a section. */
    BL_CPLEX_CONSTRAINTS,
    BL_CPLEX_BOUNDS,
    BL_CPLEX_INTEGERS,
    BL_CPLEX_SEMI_CONTINUOUS,
    BL_CPLEX_NONLINEAR,
    BL_CPLEX_PIECEWISE_OBJECTIVE,
    BL_CPLEX_END,
    BL_CPLEX_NOTHING
} bl_cplex_kind;

typedef struct bl_cplex_token {
    bl_cplex_kind kind;
    bl_span span;
    bool starts_line;
} bl_cplex_token;

bl_cplex_token bl_cplex_next_token(bl_text *text);

#endif
