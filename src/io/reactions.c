/* cobrapy exports a reaction as two non-negative halves. Uniform halves do not make a uniform
 * difference, so the body to sample is that of the net fluxes.
 *
 * The halves are called X and X_reverse_<hash>, unless GLPK cannot write those names. It then names
 * a column by its number, and the halves are neighbours: x_7 and x_8 in an LP file (s_8 if that one
 * is fixed), and X and C0000008 in fixed MPS. */
#include "core/numbers.h"
#include "io/linear_model.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool paired, reverse;
    bool renamed; /* The pair was found by its numbers and not by its names. */
    size_t partner;
    double signature;   /* Opposite columns have opposite signatures, and others hardly ever. */
    double coefficient; /* In the row at hand. */
} half;

typedef struct {
    size_t number, variable;
} numbered_column;

/* The variable X for a name X_reverse_<hexadecimal digits>. */
static size_t forward_variable(const bl_model *model, bl_span name)
{
    static const char infix[] = "_reverse_";
    size_t infix_length = sizeof infix - 1, end = name.length;
    while (end > 0 && strchr("0123456789abcdef", name.start[end - 1]) != NULL) {
        end--;
    }
    if (end == name.length || end <= infix_length ||
        memcmp(name.start + end - infix_length, infix, infix_length) != 0) {
        return BL_UNKNOWN_NAME;
    }
    return bl_find_name(&model->variable_names, (bl_span){name.start, end - infix_length});
}

/* A half with crossed bounds makes the body empty, which merging would hide. */
static bool is_available(const bl_model *model, const half *halves, size_t j)
{
    return j != BL_UNKNOWN_NAME && !halves[j].paired &&
           model->variables.items[j].lower <= model->variables.items[j].upper;
}

static void pair(half *halves, size_t forward, size_t reverse, bool renamed)
{
    halves[forward] = (half){.paired = true, .renamed = renamed, .partner = reverse};
    halves[reverse] =
        (half){.paired = true, .reverse = true, .renamed = renamed, .partner = forward};
}

static void pair_by_name(const bl_model *model, half *halves)
{
    for (size_t j = 0; j < model->variables.count; j++) {
        size_t forward = forward_variable(model, model->variables.items[j].name);
        if (is_available(model, halves, j) && is_available(model, halves, forward)) {
            pair(halves, forward, j, false);
        }
    }
}

static bool is_shut(const bl_model_item *variable)
{
    return variable->lower == 0 && variable->upper == 0;
}

/* cobrapy lets both halves start from zero, or else shuts one of them. */
static bool pair_if_alike(const bl_model *model, half *halves, size_t forward, size_t reverse)
{
    const bl_model_item *one = &model->variables.items[forward];
    const bl_model_item *other = &model->variables.items[reverse];
    bool alike = is_available(model, halves, forward) && is_available(model, halves, reverse) &&
                 halves[forward].signature == -halves[reverse].signature &&
                 (is_shut(one) || is_shut(other) ? one->lower >= 0 && other->lower >= 0
                                                 : one->lower == 0 && other->lower == 0);
    if (alike) {
        pair(halves, forward, reverse, true);
    }
    return alike;
}

static int by_number(const void *a, const void *b)
{
    const numbered_column *one = a, *other = b;
    return one->number != other->number ? (one->number < other->number ? -1 : 1)
                                        : (one->variable < other->variable ? -1 : 1);
}

/* Pairs are taken from the lowest number up, since a reverse half is also opposite to the next
 * reaction's forward half if the two reactions are the same. */
static void pair_by_number(bl_model *model, half *halves, numbered_column *columns)
{
    for (size_t k = 0; k < model->entries.count; k++) {
        const bl_model_entry *entry = &model->entries.items[k];
        halves[entry->column].signature += entry->value * bl_test_entry(entry->row);
    }
    size_t count = 0, number;
    for (size_t j = 0; j < model->variables.count; j++) {
        bl_span name = model->variables.items[j].name;
        if (bl_span_is_numbered(name, "x_", &number) || bl_span_is_numbered(name, "s_", &number)) {
            columns[count++] = (numbered_column){number, j};
        } else if (j > 0 && name.length == sizeof "C0000001" - 1 &&
                   bl_span_is_numbered(name, "C", &number) && number == j + 1) {
            model->from_glpk |= pair_if_alike(model, halves, j - 1, j);
        }
    }
    qsort(columns, count, sizeof *columns, by_number);
    for (size_t k = 1; k < count; k++) {
        if (columns[k].number == columns[k - 1].number + 1) {
            pair_if_alike(model, halves, columns[k - 1].variable, columns[k].variable);
        }
    }
}

/* Returns whether some balance, an equation with a side of zero, joins two pairs. */
static bool keep_opposite_pairs(const bl_model *model, half *halves)
{
    const bl_model_entry *entries = model->entries.items;
    bool joined = false;
    for (size_t first = 0, end = 0; first < model->entries.count; first = end) {
        for (; end < model->entries.count && entries[end].row == entries[first].row; end++) {
            halves[entries[end].column].coefficient += entries[end].value;
        }
        size_t pairs = 0;
        for (size_t k = first; k < end; k++) {
            half *one = &halves[entries[k].column], *other = &halves[one->partner];
            if (one->paired && one->coefficient != -other->coefficient) {
                one->paired = other->paired = one->reverse = other->reverse = false;
            }
            pairs += one->reverse;
        }
        joined |= pairs >= 2 && is_shut(&model->rows.items[entries[first].row]);
        for (size_t k = first; k < end; k++) {
            halves[entries[k].column].coefficient = 0;
        }
    }
    return joined;
}

/* Anybody may call two opposite variables x_1 and x_2, so renamed pairs count only in a file that
 * shows itself to be cobrapy's: by a pair with its names, or as a network of pairs from GLPK. */
static bool is_from_cobrapy(const bl_model *model, const half *halves, bool joined)
{
    size_t paired = 0;
    for (size_t j = 0; j < model->variables.count; j++) {
        if (halves[j].paired && !halves[j].renamed) {
            return true;
        }
        paired += halves[j].paired;
    }
    return model->from_glpk && joined && 2 * paired > model->variables.count;
}

static void merge(bl_model *model, bl_model_item *forward, bl_model_item *reverse)
{
    if (forward->cost != -reverse->cost && !is_shut(reverse)) {
        if (!is_shut(forward)) {
            model->remarks.why_no_objective = "the objective is not linear in the net fluxes";
        }
        forward->cost = -reverse->cost;
    }
    forward->lower -= reverse->upper;
    forward->upper -= reverse->lower;
    reverse->dropped = true;
}

billiard_status bl_model_merge_reactions(bl_model *model)
{
    half *halves = BL_NEW(model->pool, half, model->variables.count);
    numbered_column *columns = BL_NEW(model->pool, numbered_column, model->variables.count);
    if (model->pool->failed) {
        return BL_NO_MEMORY(model->text.error);
    }
    pair_by_name(model, halves);
    pair_by_number(model, halves, columns);
    if (!is_from_cobrapy(model, halves, keep_opposite_pairs(model, halves))) {
        return BILLIARD_OK;
    }
    size_t merged = 0, renamed = 0;
    for (size_t j = 0; j < model->variables.count; j++) {
        if (halves[j].reverse) {
            merge(model, &model->variables.items[halves[j].partner], &model->variables.items[j]);
            merged++;
            renamed += halves[j].renamed;
        }
    }
    bl_add_note(model->pool, &model->remarks,
                "reactions were merged from cobrapy's forward and reverse halves: %zu, of which "
                "GLPK had renamed %zu",
                merged, renamed);
    /* Flux models mostly maximise, so the format's default would turn them upside down. */
    if (!model->has_sense) {
        model->remarks.why_no_objective = "the file does not say whether to maximise its "
                                          "objective: add the line 'OBJSENSE MAX' or 'OBJSENSE "
                                          "MIN' before ROWS";
    }
    return bl_model_remove_dropped(model);
}
