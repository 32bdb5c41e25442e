/* The LP format has no row with two sides, so solvers write `a <= sum <= b` as an equation with a
 * bounded slack. Taken for a coordinate, the slack would tilt the body into one more variable, and
 * change its volume, its area and the law on its boundary. */
#include "io/linear_model.h"
#include <math.h>

/* GLPK writes ~r_ and the row's number; CPLEX and Gurobi write Rg and the row's name. */
static bool is_named_as_slack(bl_span name, bl_span row)
{
    size_t number;
    if (bl_span_is_numbered(name, "~r_", &number)) {
        return true;
    }
    return row.length > 0 && bl_span_equal(bl_span_take(&name, 2), (bl_span){"Rg", 2}) &&
           bl_span_equal(name, row);
}

/* Crossed bounds make the body empty, and are better reported under the slack's own name. */
static bool is_slack(const bl_model *model, const bl_model_entry *entry)
{
    const bl_model_item *row = &model->rows.items[entry->row];
    const bl_model_item *variable = &model->variables.items[entry->column];
    return fabs(entry->value) == 1 && row->lower == row->upper && variable->cost == 0 &&
           variable->lower <= variable->upper && is_named_as_slack(variable->name, row->name);
}

billiard_status bl_model_fold_slacks(bl_model *model)
{
    size_t *uses = BL_NEW(model->pool, size_t, model->variables.count);
    if (uses == NULL) {
        return BL_NO_MEMORY(model->text.error);
    }
    for (size_t k = 0; k < model->entries.count; k++) {
        uses[model->entries.items[k].column]++;
    }
    size_t folded = 0;
    bl_span example = {0};
    for (size_t k = 0; k < model->entries.count && folded + 1 < model->variables.count; k++) {
        const bl_model_entry *entry = &model->entries.items[k];
        if (uses[entry->column] == 1 && is_slack(model, entry)) {
            bl_model_item *row = &model->rows.items[entry->row];
            bl_model_item *slack = &model->variables.items[entry->column];
            row->lower -= entry->value > 0 ? slack->upper : -slack->lower;
            row->upper -= entry->value > 0 ? slack->lower : -slack->upper;
            slack->dropped = true;
            example = folded++ == 0 ? slack->name : example;
        }
    }
    if (folded > 0) {
        bl_add_note(model->pool, &model->remarks,
                    "slack variables of ranged rows were folded into their rows: %zu, such as %.*s",
                    folded, BL_QUOTE(example));
    }
    return bl_model_remove_dropped(model);
}
