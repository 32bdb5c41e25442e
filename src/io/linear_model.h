/* A linear programme's constraints, as the MPS and LP parsers gather them. */
#ifndef BL_IO_LINEAR_MODEL_H
#define BL_IO_LINEAR_MODEL_H

#include "io/formats.h"
#include "io/name_index.h"

/* In these formats a side of this size or more is infinite, as it is for CPLEX and HiGHS. */
#define BL_MODEL_INFINITY 1e20

#define BL_NONLINEAR_OBJECTIVE "the file's objective is not linear"
#define BL_SEVERAL_OBJECTIVES "the file has several objectives"

/* A row or a variable. */
typedef struct bl_model_item {
    bl_span name; /* A row's may be empty. */
    double lower, upper;
    size_t line;  /* Where the sides were last set. */
    double cost;  /* A variable's coefficient in the objective. */
    bool dropped; /* A variable that is about to be removed. */
} bl_model_item;

typedef struct bl_model_entry {
    uint32_t row, column;
    double value;
} bl_model_entry;

/* Starts with a pool, a text and zeros. Failures name the text's current line. */
typedef struct bl_model {
    bl_pool *pool;
    bl_text text;
    bl_name_index variable_names;
    BL_ARRAY(bl_model_item) variables;
    BL_ARRAY(bl_model_item) rows;
    BL_ARRAY(bl_model_entry) entries;
    bl_remarks remarks; /* Without the objective's coefficients, which the variables hold. */
    bool has_sense;     /* The file says whether to maximise. */
    bool from_glpk;
} bl_model;

/* Finds a variable, or adds it with the bounds 0 and infinity. */
billiard_status bl_model_variable(bl_model *model, bl_span name, size_t *variable);

/* Adds a row with no sides. */
billiard_status bl_model_add_row(bl_model *model, bl_span name);

billiard_status bl_model_add_entry(bl_model *model, size_t row, size_t variable, double value);

/* Fails for a variable of a `kind` such as "integer". */
billiard_status bl_model_refuse_variable(const bl_model *model, bl_span name, const char *kind);

/* Ends the parse, and undoes what solvers do to a model in order to write it. */
billiard_status bl_model_describe(bl_model *model, bl_file_contents *contents);

/* Replaces each pair of halves that cobrapy makes of a reaction by their difference, in the place
 * of the forward one. The entries must be in the order of their rows. */
billiard_status bl_model_merge_reactions(bl_model *model);

/* Turns each equation that has a solver's slack variable back into a row with two sides. */
billiard_status bl_model_fold_slacks(bl_model *model);

/* Removes the variables that are marked as dropped. `variable_names` is stale afterwards. */
billiard_status bl_model_remove_dropped(bl_model *model);

#endif
