/* Sparse linear functions that tell a small number from a cancelled one. Beside each number they
 * keep its noise: the size of the largest term that went into it. */
#ifndef BL_PRESOLVE_FORM_H
#define BL_PRESOLVE_FORM_H

#include "core/pool.h"
#include "core/progress.h"

/* A number below this share of its noise is zero. */
#define BL_CANCELLED 0x1p-43

#define BL_FREE SIZE_MAX

/* A linear function: a coefficient for each variable, and then a constant. Work on it costs only
 * its non-zeros. */
typedef struct bl_form {
    size_t variables;
    double *value, *noise;
    size_t count;
    size_t *places; /* `count` of them, among which are all the non-zeros. */
    bool *listed;   /* For each place, whether it is among them. */
    /* During a reduction: a bit for each pivot still to be subtracted, and one for each word. */
    uint64_t *due, *due_words;
    double work; /* Entries handled since the last report. */
} bl_form;

bl_form bl_form_new(bl_pool *pool, size_t variables);
void bl_form_clear(bl_form *form);

/* Sets a place that has not been set since the form was clear. */
static inline void bl_form_set(bl_form *form, size_t place, double value, double noise)
{
    if (value != 0 || noise != 0) {
        form->value[place] = value;
        form->noise[place] = noise;
        form->listed[place] = true;
        form->places[form->count++] = place;
    }
}

/* The coefficient at the form's k-th place, and 0 for the constant. */
static inline double bl_form_coefficient(const bl_form *form, size_t k)
{
    return form->places[k] < form->variables ? form->value[form->places[k]] : 0;
}

/* Of the coefficients, without the constant. */
double bl_form_largest(const bl_form *form);

/* Reports progress if much work has been done on the form since the last time. */
billiard_status bl_form_tick(bl_form *form, const bl_progress *progress, billiard_error *error);

/* The non-zeros of a form. */
typedef struct bl_terms {
    size_t count;
    size_t *columns;
    double *values, *noise;
} bl_terms;

/* Hands out room for terms from blocks of a pool. Starts as `{pool}`. */
typedef struct bl_term_store {
    bl_pool *pool;
    bl_terms spare;
    size_t entries; /* In all its blocks. */
} bl_term_store;

/* Copies a form, with the place `first` in front unless that is BL_FREE. Fails with
 * BILLIARD_ERROR_LIMIT if the store would grow too large. */
billiard_status bl_form_save(bl_term_store *store, const bl_form *form, size_t first,
                             bl_terms *terms, billiard_error *error);

#endif
