#include "presolve/proof.h"
#include "core/order.h"
#include <math.h>

#define MOST_TRIMS 8
#define KEPT_SHARE 0.05 /* Of its proposal: a weight that is corrected to less is given up. */

typedef struct sum {
    size_t count;    /* Members at first. */
    size_t *members; /* Each one's place among the weights. */
    double *weights; /* By member: the proposal, or 0 once it is given up. */
    double *corrected;
    /* For each free variable, and the constant, the members' terms in it. */
    size_t places, *starts;
    bl_terms terms;
} sum;

static void load_slack(const bl_reduced *reduced, size_t end, bl_form *form)
{
    size_t n = form->variables;
    bl_reduce_column(reduced, end / 2, form);
    double gap = form->value[n] - *bl_column_bound(&reduced->form, end);
    double noise = bl_larger(form->noise[n], reduced->noise[end]);
    if (!form->listed[n]) {
        bl_form_set(form, n, gap, noise);
    }
    form->value[n] = gap;
    form->noise[n] = noise;
    for (size_t k = 0; k < form->count; k++) {
        form->value[form->places[k]] *= -bl_side_sign(end);
    }
}

static bool transpose(bl_pool *pool, const bl_terms *slacks, sum *s)
{
    s->starts = BL_NEW(pool, size_t, s->places + 2);
    size_t entries = 0;
    for (size_t m = 0; m < s->count && !pool->failed; m++) {
        entries += slacks[m].count;
        for (size_t k = 0; k < slacks[m].count; k++) {
            s->starts[slacks[m].columns[k] + 2]++;
        }
    }
    s->terms = (bl_terms){entries, BL_NEW(pool, size_t, entries), BL_NEW(pool, double, entries),
                          BL_NEW(pool, double, entries)};
    if (pool->failed) {
        return false;
    }
    for (size_t j = 2; j <= s->places; j++) {
        s->starts[j] += s->starts[j - 1];
    }
    for (size_t m = 0; m < s->count; m++) {
        for (size_t k = 0; k < slacks[m].count; k++) {
            size_t entry = s->starts[slacks[m].columns[k] + 1]++;
            s->terms.columns[entry] = m;
            s->terms.values[entry] = slacks[m].values[k];
            s->terms.noise[entry] = slacks[m].noise[k];
        }
    }
    return true;
}

static void load_place(const void *source, size_t j, bl_form *form)
{
    const sum *s = source;
    for (size_t k = s->starts[j]; k < s->starts[j + 1]; k++) {
        if (s->weights[s->terms.columns[k]] > 0) {
            bl_form_set(form, s->terms.columns[k], s->terms.values[k], s->terms.noise[k]);
        }
    }
}

/* Corrects the weights so that the sum cancels, and gives up the members that this nearly wipes
 * out. If there are none, the sum is proved. */
static billiard_status trim(const sum *s, const bl_progress *progress, bool *proved,
                            billiard_error *error)
{
    bl_pool work = {0};
    bl_echelon echelon;
    billiard_status status =
        bl_echelon_new(&work, &(bl_system){s->count, s->places, load_place, s, s->weights},
                       progress, &echelon, error);
    if (status == BILLIARD_OK) {
        for (size_t m = 0; m < s->count; m++) {
            s->corrected[m] = s->weights[m];
        }
        bl_echelon_solve(&echelon, 0, s->corrected);
        *proved = true;
        for (size_t m = 0; m < s->count; m++) {
            if (s->weights[m] > 0 && !(s->corrected[m] > KEPT_SHARE * s->weights[m])) {
                s->weights[m] = 0;
                *proved = false;
            }
        }
    }
    bl_pool_free(&work);
    return status;
}

static billiard_status prove(bl_pool *work, const bl_reduced *reduced, size_t count,
                             const size_t *ends, double *weights, const bl_progress *progress,
                             billiard_error *error)
{
    size_t n = reduced->form.variables;
    sum s = {.places = n + 1, .members = BL_NEW(work, size_t, count + 1)};
    s.weights = BL_NEW(work, double, count + 1);
    s.corrected = BL_NEW(work, double, count + 1);
    bl_terms *slacks = BL_NEW(work, bl_terms, count + 1);
    bl_form form = bl_form_new(work, n);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_term_store store = {.pool = work};
    for (size_t i = 0; i <= count; i++) {
        if (!(weights[i] > 0)) {
            continue;
        }
        BL_TRY(bl_form_tick(&form, progress, error));
        if (i < count) {
            load_slack(reduced, ends[i], &form);
        } else {
            bl_form_clear(&form);
            bl_form_set(&form, n, 1, 1);
        }
        BL_TRY(bl_form_save(&store, &form, BL_FREE, &slacks[s.count], error));
        s.weights[s.count] = weights[i];
        s.members[s.count++] = i;
    }
    if (!transpose(work, slacks, &s)) {
        return BL_NO_MEMORY(error);
    }
    bool proved = false;
    for (int k = 0; k < MOST_TRIMS && !proved; k++) {
        BL_TRY(trim(&s, progress, &proved, error));
    }
    for (size_t m = 0; m < s.count; m++) {
        weights[s.members[m]] = proved ? s.corrected[m] : 0;
    }
    return BILLIARD_OK;
}

billiard_status bl_prove_sum(const bl_reduced *reduced, size_t count, const size_t *ends,
                             double *weights, const bl_progress *progress, billiard_error *error)
{
    bl_pool work = {0};
    billiard_status status = prove(&work, reduced, count, ends, weights, progress, error);
    bl_pool_free(&work);
    return status;
}
