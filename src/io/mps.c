/* MPS files. The free and the fixed layout differ only in how a line is cut into six fields. */
#include "io/linear_model.h"
#include <ctype.h>
#include <math.h>

typedef enum {
    PREAMBLE,
    SENSE,
    OBJECTIVE_NAME,
    NONLINEAR_OBJECTIVE,
    NONLINEAR_ROWS,
    ROWS,
    COLUMNS,
    RHS,
    RANGES,
    BOUNDS,
    ENDED
} mps_section;
enum { TYPE, OWNER, NAME, VALUE, SECOND_NAME, SECOND_VALUE, FIELDS };

typedef struct {
    char type;          /* N, E, L or G. */
    size_t number;      /* In the model, which has no N rows. */
    size_t last_column; /* Plus one. */
    bool has_side, has_range;
    double side, range;
} mps_row;

typedef struct {
    bl_model model;
    bool fixed, integer;
    mps_section section;
    bl_name_index row_names;
    BL_ARRAY(mps_row) rows;
    BL_ARRAY(bool) has_lower;
    bl_span owners[ENDED]; /* In each section, the name of the latest column or set. */
    bl_span objective;     /* The name of its row. */
    bl_text at_heading;
    size_t undeclared; /* How many variables only BOUNDS names. */
} mps_file;

static bool is_variable(const mps_file *file, bl_span name)
{
    return bl_find_name(&file->model.variable_names, name) != BL_UNKNOWN_NAME;
}

static bool starts_comment(const mps_file *file, bl_span word)
{
    return word.length > 0 && word.start[0] == '$' &&
           bl_find_name(&file->row_names, word) == BL_UNKNOWN_NAME && !is_variable(file, word);
}

static billiard_status cut_fixed(const mps_file *file, bl_span *fields)
{
    const bl_text *text = &file->model.text;
    static const size_t gaps[FIELDS] = {1, 1, 2, 2, 3, 2}, widths[FIELDS] = {2, 8, 8, 12, 8, 12};
    bl_span line = text->rest;
    for (size_t i = 0; i < FIELDS; i++) {
        bl_span gap = bl_span_trimmed(bl_span_take(&line, gaps[i]));
        if (gap.length > 0) {
            return BL_EXPECTED(text, "blanks between the fields of fixed MPS", gap);
        }
        bl_span field = bl_span_trimmed(bl_span_take(&line, widths[i]));
        if ((i == NAME || i == SECOND_NAME) && starts_comment(file, field)) {
            return BILLIARD_OK;
        }
        fields[i] = field;
    }
    /* Columns 73 to 80 number the cards. */
    bl_span tail = bl_span_trimmed(bl_span_take(&line, 11));
    return tail.length > 0 ? BL_EXPECTED(text, "the end of the line", tail) : BILLIARD_OK;
}

static bool takes_no_value(bl_span bound_type) { return bl_span_is(bound_type, "FR MI PL BV"); }

static billiard_status cut_free(const mps_file *file, bl_span *fields)
{
    bl_span line = file->model.text.rest, words[FIELDS + 1] = {0};
    size_t count = 0;
    for (; count <= FIELDS; count++) {
        words[count] = bl_span_word(&line);
        if (words[count].length == 0 || (count >= 2 && starts_comment(file, words[count]))) {
            break;
        }
    }
    bool typed = file->section == ROWS || file->section == BOUNDS;
    /* The name of a set of sides or bounds may be left out. */
    bool nameless = file->section == BOUNDS ? count <= (takes_no_value(words[0]) ? 2U : 3U)
                                            : file->section >= RHS && count % 2 == 0;
    nameless |= file->section == BOUNDS && count == 3 && takes_no_value(words[0]) &&
                is_variable(file, words[1]) && !is_variable(file, words[2]);
    size_t field = typed ? TYPE : OWNER;
    for (size_t i = 0; i < count; i++) {
        field += nameless && field == OWNER;
        if (field == FIELDS) {
            return BL_EXPECTED(&file->model.text, "the end of the line", words[i]);
        }
        fields[field++] = words[i];
    }
    return BILLIARD_OK;
}

static billiard_status expect_no_more(const bl_text *text, const bl_span *fields, size_t first)
{
    for (size_t i = first; i < FIELDS; i++) {
        if (fields[i].length > 0) {
            return BL_EXPECTED(text, "the end of the line", fields[i]);
        }
    }
    return BILLIARD_OK;
}

static billiard_status read_row(mps_file *file, const bl_span *fields)
{
    bl_model *model = &file->model;
    bl_span name = fields[OWNER];
    if (!bl_span_is(fields[TYPE], "N E L G")) {
        return BL_EXPECTED(&model->text, "the row type N, E, L or G", fields[TYPE]);
    }
    if (name.length == 0) {
        return BL_EXPECTED(&model->text, "a row's name", name);
    }
    /* One of several objectives is followed by its priority, its weight and two tolerances. */
    if (bl_span_is(fields[TYPE], "N") && fields[SECOND_VALUE].length > 0) {
        model->remarks.why_no_objective = BL_SEVERAL_OBJECTIVES;
    } else {
        BL_TRY(expect_no_more(&model->text, fields, NAME));
    }
    if (bl_find_name(&file->row_names, name) != BL_UNKNOWN_NAME) {
        return BL_MALFORMED(&model->text, "row %.*s is declared twice", BL_QUOTE(name));
    }
    mps_row row = {.type = (char)toupper(fields[TYPE].start[0]), .number = model->rows.count};
    if (row.type != 'N') {
        BL_TRY(bl_model_add_row(model, name));
    } else if (file->objective.length == 0) {
        file->objective = name;
    }
    if (!bl_add_name(model->pool, &file->row_names, name) ||
        !BL_RESERVE(model->pool, file->rows, 1)) {
        return BL_NO_MEMORY(model->text.error);
    }
    file->rows.items[file->rows.count++] = row;
    return BILLIARD_OK;
}

/* Reads a row's name and its coefficient in `column`, its side or its range. */
static billiard_status read_pair(mps_file *file, const bl_span *pair, size_t column)
{
    bl_text *text = &file->model.text;
    size_t found = bl_find_name(&file->row_names, pair[0]);
    if (found == BL_UNKNOWN_NAME) {
        return BL_EXPECTED(text, "a row that ROWS declares", pair[0]);
    }
    mps_row *row = &file->rows.items[found];
    double value;
    BL_TRY((file->section == COLUMNS ? bl_text_finite : bl_text_number)(text, pair[1], &value));
    if (row->type == 'N') {
        bool counts = bl_span_equal(pair[0], file->objective);
        if (counts && file->section == COLUMNS) {
            file->model.variables.items[column].cost += value;
        } else if (counts && file->section == RHS) {
            file->model.remarks.objective.constant = 0 - value;
        }
        return BILLIARD_OK;
    }
    bool *given = file->section == RHS ? &row->has_side : &row->has_range;
    if (file->section == COLUMNS ? row->last_column == column + 1 : *given) {
        return BL_MALFORMED(text, "row %.*s is given a second value", BL_QUOTE(pair[0]));
    }
    if (file->section == COLUMNS) {
        row->last_column = column + 1;
        return bl_model_add_entry(&file->model, row->number, column, value);
    }
    *given = true;
    *(file->section == RHS ? &row->side : &row->range) = value;
    file->model.rows.items[row->number].line = text->line;
    return BILLIARD_OK;
}

static billiard_status read_pairs(mps_file *file, const bl_span *fields, size_t column)
{
    BL_TRY(read_pair(file, &fields[NAME], column));
    bool second = fields[SECOND_NAME].length > 0 || fields[SECOND_VALUE].length > 0;
    return second ? read_pair(file, &fields[SECOND_NAME], column) : BILLIARD_OK;
}

static billiard_status read_column(mps_file *file, const bl_span *fields)
{
    bl_model *model = &file->model;
    if (bl_span_is(fields[NAME], "'MARKER'")) {
        bl_span marker = fields[fields[VALUE].length > 0 ? VALUE : SECOND_NAME];
        file->integer = bl_span_is(marker, "'INTORG'");
        return bl_span_is(marker, "'INTORG' 'INTEND'")
                   ? BILLIARD_OK
                   : BL_EXPECTED(&model->text, "the marker 'INTORG' or 'INTEND'", marker);
    }
    bl_span name = fields[OWNER].length > 0 ? fields[OWNER] : file->owners[COLUMNS];
    if (name.length == 0) {
        return BL_EXPECTED(&model->text, "a variable's name", name);
    }
    if (file->integer) {
        return bl_model_refuse_variable(model, name, "integer");
    }
    file->owners[COLUMNS] = name;
    size_t column;
    BL_TRY(bl_model_variable(model, name, &column));
    return read_pairs(file, fields, column);
}

static billiard_status read_bound(mps_file *file, const bl_span *fields)
{
    bl_model *model = &file->model;
    bl_span type = fields[TYPE];
    if (bl_span_is(type, "BV LI UI SI SC")) {
        return bl_model_refuse_variable(model, fields[NAME],
                                        bl_span_is(type, "SC") ? "semi-continuous" : "integer");
    }
    if (!bl_span_is(type, "LO UP FX FR MI PL")) {
        return BL_EXPECTED(&model->text, "the bound type LO, UP, FX, FR, MI or PL", type);
    }
    if (fields[NAME].length == 0) {
        return BL_EXPECTED(&model->text, "a variable's name", fields[NAME]);
    }
    /* Some tools leave a variable that is in no row out of COLUMNS. */
    bool declared = is_variable(file, fields[NAME]);
    double value = 0;
    if (!takes_no_value(type) || (!declared && fields[VALUE].length > 0)) {
        BL_TRY(bl_text_number(&model->text, fields[VALUE], &value));
    }
    double lower = takes_no_value(type) ? -INFINITY : value;
    double upper = takes_no_value(type) ? INFINITY : value;
    size_t j;
    BL_TRY(bl_model_variable(model, fields[NAME], &j));
    file->undeclared += !declared;
    if (!BL_RESERVE(model->pool, file->has_lower, model->variables.count)) {
        return BL_NO_MEMORY(model->text.error);
    }
    bl_model_item *variable = &model->variables.items[j];
    variable->line = model->text.line;
    variable->upper = bl_span_is(type, "UP FX FR PL") ? upper : variable->upper;
    if (bl_span_is(type, "LO FX FR MI")) {
        variable->lower = lower;
        file->has_lower.items[j] = true;
    } else if (upper < 0 && !file->has_lower.items[j]) {
        variable->lower = -INFINITY;
    }
    return expect_no_more(&model->text, fields, SECOND_NAME);
}

/* Reads a line of a section that comes before ROWS in mps_section. */
static billiard_status read_aside(mps_file *file, bl_span line)
{
    bl_model *model = &file->model;
    bl_span word = bl_span_word(&line);
    switch (file->section) {
    case SENSE:
        model->remarks.objective.maximise = bl_span_is(word, "MAX MAXIMIZE MAXIMISE");
        model->has_sense =
            model->remarks.objective.maximise || bl_span_is(word, "MIN MINIMIZE MINIMISE");
        return BILLIARD_OK;
    case OBJECTIVE_NAME:
        file->objective = word;
        return BILLIARD_OK;
    case NONLINEAR_OBJECTIVE:
        model->remarks.why_no_objective = BL_NONLINEAR_OBJECTIVE;
        return BILLIARD_OK;
    case NONLINEAR_ROWS:
        word = bl_span_word(&file->at_heading.rest);
        return BL_FAIL_AT(&file->at_heading, BILLIARD_ERROR_UNSUPPORTED,
                          "section %.*s cannot be read: only linear constraints can",
                          BL_QUOTE(word));
    default:
        return BL_EXPECTED(&model->text, "the section NAME or ROWS", word);
    }
}

static billiard_status read_data(mps_file *file)
{
    bl_text *text = &file->model.text;
    bl_span fields[FIELDS];
    for (size_t i = 0; i < FIELDS; i++) {
        fields[i] = (bl_span){"", 0};
    }
    BL_TRY(file->fixed ? cut_fixed(file, fields) : cut_free(file, fields));
    if (file->section == ROWS || file->section == COLUMNS) {
        return file->section == ROWS ? read_row(file, fields) : read_column(file, fields);
    }
    bl_span *set = &file->owners[file->section];
    if (set->length == 0) {
        *set = fields[OWNER];
    } else if (fields[OWNER].length > 0 && !bl_span_equal(*set, fields[OWNER])) {
        return BL_MALFORMED(text, "'%.*s' is a second set after '%.*s', and a file holds one body",
                            BL_QUOTE(fields[OWNER]), BL_QUOTE(*set));
    }
    return file->section == BOUNDS ? read_bound(file, fields) : read_pairs(file, fields, 0);
}

static bool is_objective(const mps_file *file, bl_span name)
{
    size_t row = bl_find_name(&file->row_names, name);
    return row != BL_UNKNOWN_NAME && file->rows.items[row].type == 'N';
}

/* Moves to the section that the line heads, if it heads one. Data may start in the margin too, and
 * a heading may be indented if it cannot be data. */
static bool read_heading(mps_file *file)
{
    static const char *const headings[] = {
        [SENSE] = "OBJSENSE OBJSENS",
        [OBJECTIVE_NAME] = "OBJNAME",
        [NONLINEAR_OBJECTIVE] = "QUADOBJ QMATRIX PWLOBJ",
        [NONLINEAR_ROWS] = "QSECTION QCMATRIX CSECTION SOS SETS INDICATORS GENCONS USERCUTS",
        [ROWS] = "ROWS LAZYCONS",
        [COLUMNS] = "COLUMNS",
        [RHS] = "RHS",
        [RANGES] = "RANGES",
        [BOUNDS] = "BOUNDS",
        [ENDED] = "ENDATA"};
    const bl_text *text = &file->model.text;
    bl_span rest = text->rest, first = bl_span_word(&rest), second = bl_span_word(&rest);
    bool in_margin = first.start == text->rest.start;
    for (mps_section section = SENSE; section <= ENDED; section++) {
        bool may_head = in_margin || second.length == 0 || (section < ROWS && file->section < ROWS);
        if (section == NONLINEAR_ROWS ? !in_margin : !may_head || rest.length > 0) {
            continue;
        }
        if (bl_span_is(first, headings[section])) {
            bool of_objective = bl_span_is(first, "QSECTION") && is_objective(file, second);
            file->section = of_objective ? NONLINEAR_OBJECTIVE : section;
            file->at_heading = *text;
            if (section <= OBJECTIVE_NAME && second.length > 0) {
                (void)read_aside(file, second);
            }
            return true;
        }
    }
    return false;
}

static billiard_status read_line(mps_file *file)
{
    bl_model *model = &file->model;
    bl_span rest = model->text.rest, first = bl_span_word(&rest);
    /* PuLP gives the sense in a comment. */
    if (bl_span_is(first, "*SENSE:Maximize *SENSE:Minimize")) {
        model->has_sense = true;
        model->remarks.objective.maximise = bl_span_is(first, "*SENSE:Maximize");
    }
    if (first.length == 0 || model->text.rest.start[0] == '*' || bl_span_is(first, "*") ||
        (file->section < ROWS && bl_span_is(first, "NAME")) || read_heading(file)) {
        return BILLIARD_OK;
    }
    return file->section < ROWS ? read_aside(file, model->text.rest) : read_data(file);
}

static void set_sides(const mps_row *row, bl_model_item *sides)
{
    double width = row->has_range ? fabs(row->range) : row->type == 'E' ? 0 : INFINITY;
    bool downward = row->type == 'L' || (row->type == 'E' && row->range < 0);
    double reach = width < BL_MODEL_INFINITY ? row->side + (downward ? -width : width)
                                             : (downward ? -INFINITY : INFINITY);
    sides->lower = downward ? reach : row->side;
    sides->upper = downward ? row->side : reach;
}

static billiard_status parse(mps_file *file, bl_file_contents *contents)
{
    bl_model *model = &file->model;
    while (file->section != ENDED) {
        if (!bl_text_next_line(&model->text)) {
            return BL_EXPECTED(&model->text, "ENDATA", model->text.rest);
        }
        BL_TRY(read_line(file));
    }
    for (size_t i = 0; i < file->rows.count; i++) {
        const mps_row *row = &file->rows.items[i];
        if (row->type != 'N') {
            set_sides(row, &model->rows.items[row->number]);
        }
    }
    if (file->undeclared > 0) {
        bl_add_note(model->pool, &model->remarks,
                    "variables that only BOUNDS names were added: %zu, such as %.*s",
                    file->undeclared,
                    BL_QUOTE(model->variables.items[model->variables.count - 1].name));
    }
    return bl_model_describe(model, contents);
}

/* Nothing marks the layout, but blanks in or for a name, which only the fixed one allows, upset the
 * free reading. If both fail, the one that came further knows better why. */
billiard_status bl_parse_mps(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                             billiard_error *error)
{
    billiard_error causes[2];
    mps_file loose = {.model = {.pool = pool, .text = bl_text_start(bytes.start, &causes[0])}};
    mps_file fixed = {.model = {.pool = pool, .text = bl_text_start(bytes.start, &causes[1])},
                      .fixed = true};
    billiard_status status = parse(&loose, contents);
    const billiard_error *cause = &causes[0];
    if (status == BILLIARD_ERROR_FORMAT && loose.section != ENDED) {
        billiard_status second = parse(&fixed, contents);
        if (second != BILLIARD_ERROR_FORMAT || fixed.model.text.next > loose.model.text.next) {
            status = second;
            cause = &causes[1];
        }
    }
    return status == BILLIARD_OK ? status : BL_FAIL(error, status, "%s", cause->message);
}
