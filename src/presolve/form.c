#include "presolve/form.h"
#include "core/order.h"
#include <billiard/body.h>
#include <math.h>

#define TICK_WORK 3e6 /* Entries handled between reports. */

bl_form bl_form_new(bl_pool *pool, size_t variables)
{
    bl_form form = {.variables = variables};
    size_t words = variables / 64 + 1;
    form.value = BL_NEW(pool, double, 2 * (variables + 1));
    form.places = BL_NEW(pool, size_t, variables + 1);
    form.listed = BL_NEW(pool, bool, variables + 1);
    form.due = BL_NEW(pool, uint64_t, words + words / 64 + 1);
    if (!pool->failed) {
        form.noise = form.value + variables + 1;
        form.due_words = form.due + words;
    }
    return form;
}

void bl_form_clear(bl_form *form)
{
    for (size_t k = 0; k < form->count; k++) {
        size_t j = form->places[k];
        form->value[j] = form->noise[j] = 0;
        form->listed[j] = false;
    }
    form->work += (double)form->count + 4;
    form->count = 0;
}

double bl_form_largest(const bl_form *form)
{
    double largest = 0;
    for (size_t k = 0; k < form->count; k++) {
        largest = bl_larger(largest, fabs(bl_form_coefficient(form, k)));
    }
    return largest;
}

billiard_status bl_form_tick(bl_form *form, const bl_progress *progress, billiard_error *error)
{
    if (form->work < TICK_WORK) {
        return BILLIARD_OK;
    }
    form->work = 0;
    return bl_progress_tick(progress, error);
}

/* Blocks grow with the store, so that there are few of them and little is left unused. */
static billiard_status add_block(bl_term_store *store, size_t least, billiard_error *error)
{
    size_t count = least + store->entries / 4 + 32;
    store->entries += count;
    if (store->entries > BILLIARD_MAX_ENTRIES) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "solving the equations fills them past the limit of %d entries",
                       BILLIARD_MAX_ENTRIES);
    }
    store->spare = (bl_terms){count, BL_NEW(store->pool, size_t, count),
                              BL_NEW(store->pool, double, 2 * count), NULL};
    if (store->pool->failed) {
        return BL_NO_MEMORY(error);
    }
    store->spare.noise = store->spare.values + count;
    return BILLIARD_OK;
}

billiard_status bl_form_save(bl_term_store *store, const bl_form *form, size_t first,
                             bl_terms *terms, billiard_error *error)
{
    bl_terms *spare = &store->spare;
    if (spare->count <= form->count) {
        BL_TRY(add_block(store, form->count, error));
    }
    *terms = *spare;
    terms->count = first != BL_FREE;
    for (size_t p = 0; p < form->count; p++) {
        size_t j = form->places[p];
        /* A constant of 0 may still carry noise. */
        if (form->value[j] != 0 || (first == BL_FREE && form->noise[j] != 0)) {
            size_t k = j == first ? 0 : terms->count++;
            terms->columns[k] = j;
            terms->values[k] = form->value[j];
            terms->noise[k] = form->noise[j];
        }
    }
    *spare = (bl_terms){spare->count - terms->count, spare->columns + terms->count,
                        spare->values + terms->count, spare->noise + terms->count};
    return BILLIARD_OK;
}
