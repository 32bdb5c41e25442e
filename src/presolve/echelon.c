#include "presolve/echelon.h"
#include "core/order.h"
#include <math.h>

#define PIVOT_SHARE 0.25 /* Of the largest entry: a smaller pivot may spare fill-in. */
#define SPARSE_ROW 16    /* Variables for each entry, from which a row is sparse. */
#define MUCH_FILL 64     /* Times its own entries: a row that grows to more waits for the others. */
#define POSTPONEMENT                                                                               \
    1e-2 /* The factor by which each sweep lowers the accuracy that it asks for.                   \
          */

/* The most noise, over its own size, in a coefficient of a short pivot. Substituting a noisy one
 * early would spread its noise to terms in which it later cancels. */
#define SOUND 64

static void mark_due(const bl_echelon *echelon, const bl_form *form, size_t place)
{
    size_t k = place < echelon->variables ? echelon->pivot_of[place] : BL_FREE;
    if (k != BL_FREE) {
        form->due[k / 64] |= (uint64_t)1 << k % 64;
        form->due_words[k / 4096] |= (uint64_t)1 << k / 64 % 64;
    }
}

static void subtract(const bl_terms *pivot, bl_form *form)
{
    size_t column = pivot->columns[0];
    double factor = form->value[column] / pivot->values[0];
    double factor_noise =
        bl_larger(form->noise[column], fabs(factor) * pivot->noise[0]) / fabs(pivot->values[0]);
    form->value[column] = 0;
    form->noise[column] = 0;
    form->work += (double)pivot->count;
    for (size_t k = 1; k < pivot->count && factor != 0; k++) {
        size_t j = pivot->columns[k];
        if (!form->listed[j]) {
            form->listed[j] = true;
            form->places[form->count++] = j;
        }
        double value = form->value[j] - factor * pivot->values[k];
        double noise = bl_larger(form->noise[j], bl_larger(fabs(factor) * pivot->noise[k],
                                                           factor_noise * fabs(pivot->values[k])));
        bool cancelled = fabs(value) <= BL_CANCELLED * noise;
        form->value[j] = cancelled ? 0 : value;
        form->noise[j] = cancelled ? 0 : noise;
    }
}

/* A pivot's row holds only the variables of later pivots, so one rising pass is enough. */
void bl_echelon_reduce(const bl_echelon *echelon, bl_form *form)
{
    size_t marked = 0;
    for (size_t top = 0; 4096 * top < echelon->rank;) {
        while (marked < form->count) {
            mark_due(echelon, form, form->places[marked++]);
        }
        if (form->due_words[top] == 0) {
            top++;
            continue;
        }
        size_t word = 64 * top + (size_t)__builtin_ctzll(form->due_words[top]);
        size_t k = 64 * word + (size_t)__builtin_ctzll(form->due[word]);
        form->due[word] &= form->due[word] - 1;
        if (form->due[word] == 0) {
            form->due_words[top] &= form->due_words[top] - 1;
        }
        subtract(&echelon->pivots[k], form);
    }
}

bool bl_echelon_is_short(const bl_echelon *echelon, size_t variable)
{
    if (variable == echelon->variables || echelon->pivot_of[variable] == BL_FREE) {
        return false;
    }
    const bl_terms *pivot = &echelon->pivots[echelon->pivot_of[variable]];
    if (pivot->count > 3) {
        return false;
    }
    size_t others = 0;
    bool sound = pivot->noise[0] <= SOUND * fabs(pivot->values[0]);
    for (size_t e = 1; e < pivot->count; e++) {
        if (pivot->columns[e] < echelon->variables) {
            others++;
            sound &= pivot->noise[e] <= SOUND * fabs(pivot->values[e]);
        }
    }
    return others == 0 || (others == 1 && sound);
}

static void shorten_from(const bl_echelon *echelon, size_t first, bl_form *form)
{
    for (size_t k = first; k < form->count && echelon->rank > 0; k++) {
        if (bl_echelon_is_short(echelon, form->places[k])) {
            subtract(&echelon->pivots[echelon->pivot_of[form->places[k]]], form);
        }
    }
}

void bl_echelon_shorten(const bl_echelon *echelon, bl_form *form)
{
    shorten_from(echelon, 0, form);
}

void bl_echelon_solve(const bl_echelon *echelon, double constant, double *x)
{
    for (size_t k = echelon->rank; k-- > 0;) {
        const bl_terms *pivot = &echelon->pivots[k];
        double sum = 0;
        for (size_t e = 1; e < pivot->count; e++) {
            size_t j = pivot->columns[e];
            sum += pivot->values[e] * (j < echelon->variables ? x[j] : constant);
        }
        x[pivot->columns[0]] = sum == 0 ? 0 : -sum / pivot->values[0];
    }
}

typedef struct elimination {
    const bl_system *system;
    const bl_progress *progress;
    bl_echelon *echelon;
    bl_term_store store;
    bl_form form;
    bl_keyed *waiting; /* Equations, sparsest first. */
    size_t waiting_count;
    size_t *uses; /* Waiting equations in which each variable appears. */
} elimination;

/* Loads an equation, adds `change` to the uses of its variables, and counts them. */
static size_t load(elimination *e, size_t i, int change)
{
    bl_form_clear(&e->form);
    e->system->load(e->system->source, i, &e->form);
    size_t entries = 0;
    for (size_t k = 0; k < e->form.count; k++) {
        if (bl_form_coefficient(&e->form, k) != 0) {
            entries++;
            e->uses[e->form.places[k]] += (size_t)change;
        }
    }
    return entries;
}

static double weight(const elimination *e, size_t j)
{
    bool scaled = e->system->scales != NULL;
    return j < e->form.variables ? fabs(e->form.value[j]) * (scaled ? e->system->scales[j] : 1) : 0;
}

/* The least used of the large entries, or the constant's place if there is no entry. */
static size_t choose_pivot(const elimination *e)
{
    size_t n = e->form.variables;
    double largest = 0;
    for (size_t k = 0; k < e->form.count; k++) {
        largest = bl_larger(largest, weight(e, e->form.places[k]));
    }
    /* Near ties in a sparse row go to its first entry, so that like rows pivot in like places. */
    double gain = SPARSE_ROW * e->form.count < n ? 1 / PIVOT_SHARE : 1;
    size_t best = n;
    for (size_t k = 0; k < e->form.count; k++) {
        size_t j = e->form.places[k];
        if (bl_form_coefficient(&e->form, k) != 0 && weight(e, j) >= PIVOT_SHARE * largest &&
            (best == n || e->uses[j] < e->uses[best] ||
             (e->uses[j] == e->uses[best] && weight(e, j) > gain * weight(e, best)))) {
            best = j;
        }
    }
    return best;
}

/* A pivot that has lost digits spreads its noise, so it waits for those that have lost fewer. */
static billiard_status sweep(elimination *e, double accuracy, billiard_error *error)
{
    bl_echelon *echelon = e->echelon;
    size_t postponed = 0;
    for (size_t k = 0; k < e->waiting_count && echelon->rank < echelon->variables; k++) {
        BL_TRY(bl_form_tick(&e->form, e->progress, error));
        size_t entries = load(e, e->waiting[k].index, -1);
        bl_echelon_reduce(echelon, &e->form);
        size_t column = choose_pivot(e);
        if (column == echelon->variables) {
            continue;
        }
        bool fills = accuracy == POSTPONEMENT && e->form.count > MUCH_FILL * entries;
        if (fills || fabs(e->form.value[column]) < accuracy * e->form.noise[column]) {
            load(e, e->waiting[k].index, 1);
            e->waiting[postponed++] = e->waiting[k];
            continue;
        }
        BL_TRY(bl_form_save(&e->store, &e->form, column, &echelon->pivots[echelon->rank], error));
        echelon->sources[echelon->rank] = e->waiting[k].index;
        echelon->pivot_of[column] = echelon->rank++;
    }
    e->waiting_count = postponed;
    return BILLIARD_OK;
}

static billiard_status shorten_pivots(elimination *e, billiard_error *error)
{
    for (size_t k = e->echelon->rank; k-- > 0;) {
        bl_terms *pivot = &e->echelon->pivots[k];
        bool any = false;
        for (size_t t = 1; t < pivot->count && !any; t++) {
            any = bl_echelon_is_short(e->echelon, pivot->columns[t]);
        }
        if (any) {
            bl_form_clear(&e->form);
            for (size_t t = 0; t < pivot->count; t++) {
                bl_form_set(&e->form, pivot->columns[t], pivot->values[t], pivot->noise[t]);
            }
            shorten_from(e->echelon, 1, &e->form);
            BL_TRY(bl_form_save(&e->store, &e->form, pivot->columns[0], pivot, error));
        }
    }
    return BILLIARD_OK;
}

static billiard_status eliminate(elimination *e, billiard_error *error)
{
    for (size_t j = 0; j < e->system->variables; j++) {
        e->echelon->pivot_of[j] = BL_FREE;
    }
    for (size_t i = 0; i < e->system->count; i++) {
        size_t entries = load(e, i, 1);
        if (entries > 0) {
            e->waiting[e->waiting_count++] = (bl_keyed){(double)entries, i};
        }
    }
    bl_sort_keyed(e->waiting, e->waiting_count);
    double accuracy = 1;
    while (e->waiting_count > 0) {
        accuracy *= POSTPONEMENT;
        BL_TRY(sweep(e, accuracy, error));
    }
    return shorten_pivots(e, error);
}

billiard_status bl_echelon_new(bl_pool *pool, const bl_system *system, const bl_progress *progress,
                               bl_echelon *echelon, billiard_error *error)
{
    size_t n = system->variables;
    size_t most = system->count < n ? system->count : n;
    *echelon = (bl_echelon){.variables = n};
    echelon->pivots = BL_NEW(pool, bl_terms, most);
    echelon->sources = BL_NEW(pool, size_t, most);
    echelon->pivot_of = BL_NEW(pool, size_t, n);
    bl_pool work = {0};
    elimination e = {.system = system, .progress = progress, .echelon = echelon};
    e.store.pool = pool;
    e.form = bl_form_new(&work, n);
    e.waiting = BL_NEW(&work, bl_keyed, system->count);
    e.uses = BL_NEW(&work, size_t, n);
    billiard_status status =
        pool->failed || work.failed ? BL_NO_MEMORY(error) : eliminate(&e, error);
    bl_pool_free(&work);
    return status;
}
