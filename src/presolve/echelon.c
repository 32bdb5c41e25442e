#include "presolve/echelon.h"
#include "core/order.h"
#include <math.h>

#define PIVOT_SHARE 0.25 /* Of the largest entry: a smaller pivot may spare fill-in. */
#define POSTPONEMENT 1e-2

bl_form bl_form_new(bl_pool *pool, size_t variables)
{
    bl_form form = {.variables = variables};
    form.value = BL_NEW(pool, double, variables + 1);
    form.noise = BL_NEW(pool, double, variables + 1);
    form.places = BL_NEW(pool, size_t, variables + 1);
    form.listed = BL_NEW(pool, bool, variables + 1);
    form.due = BL_NEW(pool, uint64_t, variables / 64 + 1);
    return form;
}

void bl_form_clear(bl_form *form)
{
    for (size_t k = 0; k < form->count; k++) {
        size_t j = form->places[k];
        form->value[j] = form->noise[j] = 0;
        form->listed[j] = false;
    }
    form->count = 0;
}

static void list(bl_form *form, size_t place)
{
    form->listed[place] = true;
    form->places[form->count++] = place;
}

void bl_form_set(bl_form *form, size_t place, double value, double noise)
{
    if (value == 0 && noise == 0) {
        return;
    }
    form->value[place] = value;
    form->noise[place] = noise;
    list(form, place);
}

/* The coefficient at the form's k-th place, and 0 for the constant. */
static double coefficient(const bl_form *form, size_t k)
{
    return form->places[k] < form->variables ? form->value[form->places[k]] : 0;
}

double bl_form_largest(const bl_form *form)
{
    double largest = 0;
    for (size_t k = 0; k < form->count; k++) {
        largest = bl_larger(largest, fabs(coefficient(form, k)));
    }
    return largest;
}

static void mark_due(const bl_echelon *echelon, const bl_form *form, size_t place)
{
    size_t k = place < echelon->variables ? echelon->pivot_of[place] : BL_FREE;
    if (k != BL_FREE) {
        form->due[k / 64] |= (uint64_t)1 << k % 64;
    }
}

static void subtract(const bl_echelon *echelon, const bl_pivot *pivot, bl_form *form)
{
    size_t column = pivot->columns[0];
    double factor = form->value[column] / pivot->values[0];
    double factor_noise =
        bl_larger(form->noise[column], fabs(factor) * pivot->noise[0]) / fabs(pivot->values[0]);
    form->value[column] = 0;
    form->noise[column] = 0;
    for (size_t k = 1; k < pivot->count && factor != 0; k++) {
        size_t j = pivot->columns[k];
        if (!form->listed[j]) {
            list(form, j);
            mark_due(echelon, form, j);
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
    for (size_t k = 0; k < form->count; k++) {
        mark_due(echelon, form, form->places[k]);
    }
    for (size_t word = 0; 64 * word < echelon->rank; word++) {
        while (form->due[word] != 0) {
            size_t k = 64 * word + (size_t)__builtin_ctzll(form->due[word]);
            form->due[word] &= form->due[word] - 1;
            subtract(echelon, &echelon->pivots[k], form);
        }
    }
}

void bl_echelon_solve(const bl_echelon *echelon, double constant, double *x)
{
    for (size_t k = echelon->rank; k-- > 0;) {
        const bl_pivot *pivot = &echelon->pivots[k];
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
    bl_form form;
    bl_keyed *waiting; /* Equations, sparsest first. */
    size_t waiting_count;
    size_t *uses; /* Equations in which each variable appears. */
} elimination;

static void load(elimination *e, size_t i)
{
    bl_form_clear(&e->form);
    e->system->load(e->system->source, i, &e->form);
}

static void survey(elimination *e)
{
    for (size_t i = 0; i < e->system->count; i++) {
        load(e, i);
        size_t entries = 0;
        for (size_t k = 0; k < e->form.count; k++) {
            if (coefficient(&e->form, k) != 0) {
                entries++;
                e->uses[e->form.places[k]]++;
            }
        }
        if (entries > 0) {
            e->waiting[e->waiting_count++] = (bl_keyed){(double)entries, i};
        }
    }
    bl_sort_keyed(e->waiting, e->waiting_count);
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
    size_t best = n;
    for (size_t k = 0; k < e->form.count; k++) {
        size_t j = e->form.places[k];
        if (coefficient(&e->form, k) != 0 && weight(e, j) >= PIVOT_SHARE * largest &&
            (best == n || e->uses[j] < e->uses[best] ||
             (e->uses[j] == e->uses[best] && weight(e, j) > weight(e, best)))) {
            best = j;
        }
    }
    return best;
}

static void add_pivot(bl_pool *pool, bl_echelon *echelon, const bl_form *form, size_t column)
{
    bl_pivot pivot = {0};
    for (size_t p = 0; p < form->count; p++) {
        pivot.count += form->value[form->places[p]] != 0;
    }
    pivot.columns = BL_NEW(pool, size_t, pivot.count);
    pivot.values = BL_NEW(pool, double, 2 * pivot.count);
    if (pool->failed) {
        return;
    }
    pivot.noise = pivot.values + pivot.count;
    size_t next = 1;
    for (size_t p = 0; p < form->count; p++) {
        size_t j = form->places[p];
        if (form->value[j] != 0) {
            size_t k = j == column ? 0 : next++;
            pivot.columns[k] = j;
            pivot.values[k] = form->value[j];
            pivot.noise[k] = form->noise[j];
        }
    }
    echelon->pivot_of[column] = echelon->rank;
    echelon->pivots[echelon->rank++] = pivot;
}

/* A pivot that has lost digits spreads its noise, so it waits for those that have lost fewer. */
static void sweep(bl_pool *pool, bl_echelon *echelon, elimination *e, double accuracy)
{
    size_t postponed = 0;
    for (size_t k = 0; k < e->waiting_count && echelon->rank < echelon->variables; k++) {
        load(e, e->waiting[k].index);
        bl_echelon_reduce(echelon, &e->form);
        size_t column = choose_pivot(e);
        if (column == echelon->variables) {
            continue;
        }
        if (fabs(e->form.value[column]) < accuracy * e->form.noise[column]) {
            e->waiting[postponed++] = e->waiting[k];
        } else {
            add_pivot(pool, echelon, &e->form, column);
        }
    }
    e->waiting_count = postponed;
}

bl_echelon bl_echelon_new(bl_pool *pool, const bl_system *system)
{
    size_t n = system->variables;
    bl_echelon echelon = {.variables = n};
    echelon.pivots = BL_NEW(pool, bl_pivot, system->count < n ? system->count : n);
    echelon.pivot_of = BL_NEW(pool, size_t, n);
    bl_pool work = {0};
    elimination e = {.system = system, .form = bl_form_new(&work, n)};
    e.waiting = BL_NEW(&work, bl_keyed, system->count);
    e.uses = BL_NEW(&work, size_t, n);
    pool->failed |= work.failed;
    if (!pool->failed) {
        for (size_t j = 0; j < n; j++) {
            echelon.pivot_of[j] = BL_FREE;
        }
        survey(&e);
        double accuracy = 1;
        while (e.waiting_count > 0 && !pool->failed) {
            accuracy *= POSTPONEMENT;
            sweep(pool, &echelon, &e, accuracy);
        }
    }
    bl_pool_free(&work);
    return echelon;
}
