#include "io/linear_model.h"

#include <math.h>
#include <string.h>

static billiard_status check_room(const bl_model *model, size_t count, size_t limit,
                                  const char *what)
{
    if (count >= limit) {
        return BL_FAIL_AT(&model->text, BILLIARD_ERROR_LIMIT, "past the limit of %zu %s", limit,
                          what);
    }
    return BILLIARD_OK;
}

billiard_status bl_model_variable(bl_model *model, bl_span name, size_t *variable)
{
    *variable = bl_find_name(&model->variable_names, name);
    if (*variable != BL_UNKNOWN_NAME) {
        return BILLIARD_OK;
    }
    BL_TRY(check_room(model, model->variables.count, BILLIARD_MAX_VARIABLES, "variables"));
    if (!bl_add_name(model->pool, &model->variable_names, name) ||
        !BL_RESERVE(model->pool, model->variables, 1)) {
        return BL_NO_MEMORY(model->text.error);
    }
    *variable = model->variables.count++;
    model->variables.items[*variable] =
        (bl_model_item){.name = name, .upper = INFINITY, .line = model->text.line};
    return BILLIARD_OK;
}

billiard_status bl_model_add_row(bl_model *model, bl_span name)
{
    BL_TRY(check_room(model, model->rows.count, BILLIARD_MAX_ROWS, "rows"));
    if (!BL_RESERVE(model->pool, model->rows, 1)) {
        return BL_NO_MEMORY(model->text.error);
    }
    model->rows.items[model->rows.count++] = (bl_model_item){
        .name = name, .lower = -INFINITY, .upper = INFINITY, .line = model->text.line};
    return BILLIARD_OK;
}

billiard_status bl_model_add_entry(bl_model *model, size_t row, size_t variable, double value)
{
    BL_TRY(check_room(model, model->entries.count, BILLIARD_MAX_ENTRIES, "coefficients"));
    if (!BL_RESERVE(model->pool, model->entries, 1)) {
        return BL_NO_MEMORY(model->text.error);
    }
    model->entries.items[model->entries.count++] =
        (bl_model_entry){(uint32_t)row, (uint32_t)variable, value};
    return BILLIARD_OK;
}

billiard_status bl_model_refuse_variable(const bl_model *model, bl_span name, const char *kind)
{
    return BL_FAIL_AT(&model->text, BILLIARD_ERROR_UNSUPPORTED,
                      "variable %.*s is %s, and a convex body has only continuous variables",
                      BL_QUOTE(name), kind);
}

/* A polytope would drop an infinite side even where it shuts out every point. */
static billiard_status settle_infinities(bl_model *model, bl_model_item *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bl_model_item *range = &ranges[i];
        if (!(range->lower < BL_MODEL_INFINITY && range->upper > -BL_MODEL_INFINITY)) {
            model->text.line = range->line;
            return BL_MALFORMED(&model->text, "no point meets this side: 1e20 or more is infinite");
        }
        range->lower = range->lower > -BL_MODEL_INFINITY ? range->lower : -INFINITY;
        range->upper = range->upper < BL_MODEL_INFINITY ? range->upper : INFINITY;
    }
    return BILLIARD_OK;
}

/* Where each row would start among sorted entries, and where the last would end. */
static size_t *row_starts(bl_model *model)
{
    size_t *starts = BL_NEW(model->pool, size_t, model->rows.count + 1);
    if (starts == NULL) {
        return NULL;
    }
    for (size_t k = 0; k < model->entries.count; k++) {
        starts[model->entries.items[k].row + 1]++;
    }
    for (size_t i = 0; i < model->rows.count; i++) {
        starts[i + 1] += starts[i];
    }
    return starts;
}

static billiard_status sort_entries(bl_model *model)
{
    size_t *next = row_starts(model);
    bl_model_entry *sorted = BL_NEW(model->pool, bl_model_entry, model->entries.count);
    if (next == NULL || sorted == NULL) {
        return BL_NO_MEMORY(model->text.error);
    }
    for (size_t k = 0; k < model->entries.count; k++) {
        sorted[next[model->entries.items[k].row]++] = model->entries.items[k];
    }
    bl_pool_release(model->pool, model->entries.items);
    model->entries.items = sorted;
    model->entries.capacity = model->entries.count;
    return BILLIARD_OK;
}

billiard_status bl_model_remove_dropped(bl_model *model)
{
    bl_model_item *variables = model->variables.items;
    uint32_t *places = BL_NEW(model->pool, uint32_t, model->variables.count);
    if (places == NULL) {
        return BL_NO_MEMORY(model->text.error);
    }
    size_t kept = 0;
    for (size_t j = 0; j < model->variables.count; j++) {
        places[j] = variables[j].dropped ? UINT32_MAX : (uint32_t)kept;
        variables[kept] = variables[j];
        kept += places[j] != UINT32_MAX;
    }
    model->variables.count = kept;
    kept = 0;
    for (size_t k = 0; k < model->entries.count; k++) {
        bl_model_entry entry = model->entries.items[k];
        entry.column = places[entry.column];
        model->entries.items[kept] = entry;
        kept += entry.column != UINT32_MAX;
    }
    model->entries.count = kept;
    return BILLIARD_OK;
}

/* Tools write an objective of zero for a model that has none. */
static void gather_objective(bl_model *model)
{
    double *costs = BL_NEW(model->pool, double, model->variables.count);
    bool any = false, finite = isfinite(model->remarks.objective.constant);
    for (size_t j = 0; costs != NULL && j < model->variables.count; j++) {
        costs[j] = model->variables.items[j].cost;
        any |= costs[j] != 0;
        finite &= isfinite(costs[j]) != 0;
    }
    if (any && finite && model->remarks.why_no_objective == NULL) {
        model->remarks.objective.coefficients = costs;
    }
}

/* Copies sides and names into arrays, with NULL for an empty name. */
static void spread(bl_pool *pool, const bl_model_item *ranges, size_t count,
                   const double **lower_out, const double **upper_out,
                   const char *const **names_out)
{
    size_t room = 0;
    for (size_t i = 0; i < count; i++) {
        room += ranges[i].name.length + 1;
    }
    double *lower = BL_NEW(pool, double, count), *upper = BL_NEW(pool, double, count);
    const char **names = BL_NEW(pool, const char *, count);
    char *letters = BL_NEW(pool, char, room);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        lower[i] = ranges[i].lower;
        upper[i] = ranges[i].upper;
        if (ranges[i].name.length > 0) {
            names[i] = memcpy(letters, ranges[i].name.start, ranges[i].name.length);
            letters += ranges[i].name.length + 1;
        }
    }
    *lower_out = lower;
    *upper_out = upper;
    *names_out = names;
}

billiard_status bl_model_describe(bl_model *model, bl_file_contents *contents)
{
    if (model->variables.count == 0) {
        return BL_MALFORMED(&model->text, "the model has no variables");
    }
    BL_TRY(settle_infinities(model, model->rows.items, model->rows.count));
    BL_TRY(settle_infinities(model, model->variables.items, model->variables.count));
    BL_TRY(sort_entries(model));
    BL_TRY(bl_model_merge_reactions(model));
    BL_TRY(bl_model_fold_slacks(model));
    gather_objective(model);

    double *values = BL_NEW(model->pool, double, model->entries.count);
    size_t *columns = BL_NEW(model->pool, size_t, model->entries.count);
    billiard_polytope polytope = {.size = sizeof polytope,
                                  .variables = model->variables.count,
                                  .rows = model->rows.count,
                                  .values = values,
                                  .starts = row_starts(model),
                                  .columns = columns};
    spread(model->pool, model->rows.items, polytope.rows, &polytope.row_lower, &polytope.row_upper,
           &polytope.row_names);
    spread(model->pool, model->variables.items, polytope.variables, &polytope.lower,
           &polytope.upper, &polytope.variable_names);
    if (model->pool->failed) {
        return BL_NO_MEMORY(model->text.error);
    }
    for (size_t k = 0; k < model->entries.count; k++) {
        values[k] = model->entries.items[k].value;
        columns[k] = model->entries.items[k].column;
    }
    *contents = (bl_file_contents){.polytope = polytope, .remarks = model->remarks};
    return BILLIARD_OK;
}
