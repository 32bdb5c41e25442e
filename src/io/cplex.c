/* CPLEX LP files. Variables are numbered as they first appear, in the objective too. */
#include "io/cplex_tokens.h"
#include "io/linear_model.h"
#include <math.h>
#include <string.h>

typedef struct {
    bl_model model;
    bl_cplex_token token; /* The first that has not been used. */
} lp_file;

static void advance(lp_file *file) { file->token = bl_cplex_next_token(&file->model.text); }

static bool in_section(const lp_file *file) { return file->token.kind < BL_CPLEX_CONSTRAINTS; }

static bool at_relation(const lp_file *file)
{
    return file->token.kind >= BL_CPLEX_AT_MOST && file->token.kind <= BL_CPLEX_AT_LEAST;
}

static billiard_status expected(const lp_file *file, const char *what)
{
    if (bl_span_is(file->token.span, "[ ^") || file->token.kind == BL_CPLEX_NONLINEAR) {
        return BL_FAIL_AT(&file->model.text, BILLIARD_ERROR_UNSUPPORTED,
                          "'%.*s' cannot be read: only linear constraints can",
                          BL_QUOTE(file->token.span));
    }
    return BL_EXPECTED(&file->model.text, what, file->token.span);
}

/* Pasted text can hold no-break spaces, dashes and minus signs, which would pass for a name's. */
static billiard_status find_variable(lp_file *file, size_t *variable)
{
    static const char *const lookalikes[] = {"\xC2\xA0", "\xE2\x80", "\xE2\x88\x92"};
    bl_span name = file->token.span;
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++) {
        size_t length = strlen(lookalikes[i]);
        for (size_t at = 0; at + length <= name.length; at++) {
            if (name.start[at] == lookalikes[i][0] &&
                memcmp(name.start + at, lookalikes[i], length) == 0) {
                return BL_MALFORMED(&file->model.text,
                                    "'%.*s' holds a typographic blank or sign: retype it in ASCII",
                                    BL_QUOTE(name));
            }
        }
    }
    if (name.start[0] == '(' && memchr(name.start, ')', name.length) == NULL) {
        return BL_MALFORMED(&file->model.text,
                            "'%.*s' opens a bracket, which the format lacks: multiply it out",
                            BL_QUOTE(name));
    }
    return bl_model_variable(&file->model, name, variable);
}

static billiard_status read_relation(lp_file *file, bl_cplex_kind *relation)
{
    *relation = file->token.kind;
    if (!at_relation(file)) {
        return expected(file, "<=, >= or =");
    }
    advance(file);
    return BILLIARD_OK;
}

static bl_cplex_kind mirrored(bl_cplex_kind relation)
{
    return (bl_cplex_kind)(BL_CPLEX_AT_MOST + BL_CPLEX_AT_LEAST - relation);
}

static double read_signs(lp_file *file)
{
    double sign = 1;
    for (; file->token.kind == BL_CPLEX_SIGN; advance(file)) {
        sign = file->token.span.start[0] == '-' ? -sign : sign;
    }
    return sign;
}

static billiard_status read_constant(lp_file *file, double *value)
{
    double sign = read_signs(file);
    if (file->token.kind != BL_CPLEX_NUMBER) {
        return expected(file, "a number");
    }
    BL_TRY(bl_text_number(&file->model.text, file->token.span, value));
    *value *= sign;
    advance(file);
    return BILLIARD_OK;
}

static void set_side(bl_model_item *range, bl_cplex_kind relation, double value)
{
    range->lower = relation != BL_CPLEX_AT_MOST ? value : range->lower;
    range->upper = relation != BL_CPLEX_AT_LEAST ? value : range->upper;
}

/* Adds a term to the last row, or to `constant` if it has no variable. */
static billiard_status read_term(lp_file *file, double *constant)
{
    bl_model *model = &file->model;
    double coefficient = read_signs(file);
    if (file->token.kind == BL_CPLEX_NUMBER) {
        double size = 0;
        BL_TRY(read_constant(file, &size));
        coefficient *= size;
        if (bl_span_is(file->token.span, "*")) {
            advance(file);
        } else if (file->token.kind != BL_CPLEX_NAME) {
            *constant += coefficient;
            return BILLIARD_OK;
        }
    }
    if (file->token.kind != BL_CPLEX_NAME) {
        return expected(file, "a variable");
    }
    if (isinf(coefficient)) {
        return BL_MALFORMED(&model->text,
                            "the coefficient of %.*s is too large for double precision",
                            BL_QUOTE(file->token.span));
    }
    size_t variable;
    BL_TRY(find_variable(file, &variable));
    BL_TRY(bl_model_add_entry(model, model->rows.count - 1, variable, coefficient));
    advance(file);
    return BILLIARD_OK;
}

/* Reads terms, of which there may be none, and the relation after them. */
static billiard_status read_sum(lp_file *file, double *constant, bl_cplex_kind *relation)
{
    *constant = 0;
    for (bool more = !at_relation(file); more; more = file->token.kind == BL_CPLEX_SIGN) {
        BL_TRY(read_term(file, constant));
    }
    return read_relation(file, relation);
}

static bool at_lone_constant(const lp_file *file)
{
    lp_file ahead = *file;
    read_signs(&ahead);
    bool number = ahead.token.kind == BL_CPLEX_NUMBER;
    advance(&ahead);
    return number && (ahead.token.starts_line || ahead.token.kind == BL_CPLEX_LABEL);
}

/* `label: sum <= number` or `label: number <= sum <= number`. */
static billiard_status read_constraint(lp_file *file)
{
    bl_model *model = &file->model;
    bool labelled = file->token.kind == BL_CPLEX_LABEL;
    BL_TRY(bl_model_add_row(model, labelled ? file->token.span : (bl_span){0}));
    if (labelled) {
        advance(file);
    }
    bl_model_item *row = &model->rows.items[model->rows.count - 1];
    size_t entries = model->entries.count;
    double constant, side = 0;
    bl_cplex_kind relation;
    BL_TRY(read_sum(file, &constant, &relation));
    if (model->entries.count == entries && !at_lone_constant(file)) {
        double first_side = constant;
        bl_cplex_kind first_relation = relation;
        BL_TRY(read_sum(file, &constant, &relation));
        if (relation != first_relation || relation == BL_CPLEX_EQUAL) {
            return BL_MALFORMED(&model->text, "a row with two sides needs <= twice or >= twice");
        }
        set_side(row, mirrored(relation), first_side - constant);
    }
    BL_TRY(read_constant(file, &side));
    set_side(row, relation, side - constant);
    if (!file->token.starts_line && file->token.kind != BL_CPLEX_LABEL) {
        return expected(file, "the end of the line after the right-hand side");
    }
    return BILLIARD_OK;
}

/* `x free`, `x <= number`, `number <= x` or `number <= x <= number`. */
static billiard_status read_bound(lp_file *file)
{
    bl_model *model = &file->model;
    bool leading = file->token.kind != BL_CPLEX_NAME;
    double side = 0;
    bl_cplex_kind relation = BL_CPLEX_EQUAL;
    if (leading) {
        BL_TRY(read_constant(file, &side));
        BL_TRY(read_relation(file, &relation));
    }
    if (file->token.kind != BL_CPLEX_NAME) {
        return expected(file, "a variable");
    }
    size_t j;
    BL_TRY(find_variable(file, &j));
    bl_model_item *variable = &model->variables.items[j];
    variable->line = model->text.line;
    advance(file);
    if (leading) {
        set_side(variable, mirrored(relation), side);
    } else if (bl_span_is(file->token.span, "free")) {
        variable->lower = -INFINITY;
        variable->upper = INFINITY;
        advance(file);
        return BILLIARD_OK;
    }
    if (!leading || at_relation(file)) {
        BL_TRY(read_relation(file, &relation));
        BL_TRY(read_constant(file, &side));
        set_side(variable, relation, side);
    }
    return BILLIARD_OK;
}

static billiard_status read_sense(lp_file *file)
{
    bl_model *model = &file->model;
    if (file->token.kind == BL_CPLEX_LABEL || bl_span_is(file->token.span, "/")) {
        return expected(file, "CPLEX's 'Minimize' or 'Maximize' (save an lp_solve model as MPS)");
    }
    model->has_sense = true;
    if (!in_section(file)) {
        return BILLIARD_OK;
    }
    model->remarks.objective.maximise =
        bl_span_is(file->token.span, "max maximize maximise maximum");
    if (!model->remarks.objective.maximise &&
        !bl_span_is(file->token.span, "min minimize minimise minimum")) {
        return expected(file, "'Minimize', 'Maximize' or 'Subject To'");
    }
    if (bl_span_is(bl_span_trimmed(model->text.rest), "multi-objective multi-objectives")) {
        model->remarks.why_no_objective = BL_SEVERAL_OBJECTIVES;
        model->text.rest.length = 0;
    }
    advance(file);
    return BILLIARD_OK;
}

/* Each of several objectives has settings such as "Priority=2". */
static bool at_setting(const lp_file *file)
{
    return bl_span_is(file->token.span, "priority weight abstol reltol") &&
           file->model.text.rest.length > 0 && file->model.text.rest.start[0] == '=';
}

static billiard_status read_objective_term(lp_file *file)
{
    bl_model *model = &file->model;
    double coefficient = read_signs(file), size = 1;
    bool has_number = file->token.kind == BL_CPLEX_NUMBER;
    if (has_number) {
        BL_TRY(read_constant(file, &size));
    }
    if (has_number && bl_span_is(file->token.span, "*")) {
        advance(file);
    }
    if (file->token.kind == BL_CPLEX_NAME) {
        size_t j;
        BL_TRY(find_variable(file, &j));
        model->variables.items[j].cost += coefficient * size;
        advance(file);
    } else if (has_number) {
        model->remarks.objective.constant += coefficient * size;
    }
    return BILLIARD_OK;
}

/* An objective of any form is read through for its variables, but only a linear one is kept. */
static billiard_status read_objective(lp_file *file)
{
    const char **why_none = &file->model.remarks.why_no_objective;
    size_t labels = 0;
    while (in_section(file)) {
        double setting;
        if (at_relation(file)) {
            return expected(file, "'Subject To' before the constraints");
        }
        if (at_setting(file)) {
            advance(file);
            advance(file);
            BL_TRY(read_constant(file, &setting));
        } else if (file->token.kind == BL_CPLEX_LABEL) {
            *why_none = ++labels > 1 ? BL_SEVERAL_OBJECTIVES : *why_none;
            advance(file);
        } else if (file->token.kind == BL_CPLEX_SYMBOL) {
            *why_none = BL_NONLINEAR_OBJECTIVE;
            advance(file);
        } else {
            BL_TRY(read_objective_term(file));
        }
    }
    return BILLIARD_OK;
}

static billiard_status read_section(lp_file *file)
{
    bl_cplex_kind section = file->token.kind;
    if (section == BL_CPLEX_NOTHING) {
        return expected(file, "'End'");
    }
    lp_file at_heading = *file;
    advance(file);
    for (; section == BL_CPLEX_PIECEWISE_OBJECTIVE && in_section(file); advance(file)) {
        file->model.remarks.why_no_objective = BL_NONLINEAR_OBJECTIVE;
    }
    while (in_section(file)) {
        if (section == BL_CPLEX_NONLINEAR) {
            return expected(&at_heading, "'End'");
        }
        if (section == BL_CPLEX_INTEGERS || section == BL_CPLEX_SEMI_CONTINUOUS) {
            return bl_model_refuse_variable(&file->model, file->token.span,
                                            section == BL_CPLEX_INTEGERS ? "integer"
                                                                         : "semi-continuous");
        }
        BL_TRY(section == BL_CPLEX_BOUNDS ? read_bound(file) : read_constraint(file));
    }
    return BILLIARD_OK;
}

billiard_status bl_parse_lp(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                            billiard_error *error)
{
    lp_file file = {.model = {.pool = pool, .text = bl_text_start(bytes.start, error)}};
    static const char glpk_header[] = "\\* Problem: ";
    file.model.from_glpk = strncmp(file.model.text.next, glpk_header, sizeof glpk_header - 1) == 0;
    advance(&file);
    BL_TRY(read_sense(&file));
    BL_TRY(read_objective(&file));
    while (file.token.kind != BL_CPLEX_END) {
        BL_TRY(read_section(&file));
    }
    advance(&file);
    if (file.token.kind != BL_CPLEX_NOTHING) {
        return expected(&file, "nothing after 'End'");
    }
    return bl_model_describe(&file.model, contents);
}
