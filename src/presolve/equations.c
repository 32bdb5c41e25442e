#include "presolve/equations.h"
#include "core/numbers.h"
#include "core/order.h"
#include "linalg/metric.h"

/* Of its noise. It is far above BL_CANCELLED, since it only says which rows get a closer look. */
#define SUSPECT 1e-9

void bl_load_row(const bl_rows *rows, size_t i, double level, bl_form *form)
{
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        bl_form_set(form, rows->columns[k], rows->values[k], fabs(rows->values[k]));
    }
    bl_form_set(form, form->variables, -level, fabs(level));
}

typedef struct tight_rows {
    const bl_rows *rows;
    const bool *tight;
    const bl_probe *constants;
} tight_rows;

static void load_tight(const void *source, size_t i, bl_form *form)
{
    const tight_rows *t = source;
    const bl_rows *rows = t->rows;
    if (i >= rows->count) {
        const bl_probe *constant = &t->constants[i - rows->count];
        if (isfinite(constant->value[0])) {
            bl_form_set(form, i - rows->count, 1, 1);
            bl_form_set(form, form->variables, -constant->value[0], constant->noise[0]);
        }
    } else if (t->tight[2 * i] || t->tight[2 * i + 1]) {
        bl_load_row(rows, i, t->tight[2 * i] ? rows->lower[i] : rows->upper[i], form);
    }
}

billiard_status bl_solve_tight(bl_pool *pool, const bl_rows *rows, const bool *tight,
                               const bl_probe *constants, const double *scales,
                               const bl_progress *progress, bl_echelon *echelon,
                               billiard_error *error)
{
    tight_rows t = {rows, tight, constants};
    size_t count = rows->count + (constants != NULL ? rows->variables : 0);
    return bl_echelon_new(pool, &(bl_system){rows->variables, count, load_tight, &t, scales},
                          progress, echelon, error);
}

static inline void add_term(bl_probe *sum, double value, double noise, const bl_probe *x)
{
    for (size_t p = 0; p < BL_PROBES; p++) {
        sum->value[p] += value * x->value[p];
        double most = bl_larger(noise * fabs(x->value[p]), fabs(value) * x->noise[p]);
        sum->noise[p] = bl_larger(sum->noise[p], most);
    }
}

static void cancel_level(bl_probe *probe)
{
    if (fabs(probe->value[0]) <= BL_CANCELLED * probe->noise[0]) {
        probe->value[0] = probe->noise[0] = 0;
    }
}

bl_probe bl_probe_row(const bl_flat *flat, const bl_rows *rows, size_t i)
{
    bl_probe sum = {0};
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        add_term(&sum, rows->values[k], 0, &flat->probes[rows->columns[k]]);
    }
    cancel_level(&sum);
    return sum;
}

bool bl_may_be_constant(const bl_probe *probe)
{
    bool moves = false;
    for (size_t p = 1; p < BL_PROBES; p++) {
        moves |= fabs(probe->value[p]) > SUSPECT * probe->noise[p];
    }
    return !moves;
}

/* Each free variable moves in inverse proportion to its coefficients, so that none drowns. */
static void probe_free_variables(const bl_rows *rows, bl_probe *probes)
{
    for (size_t j = 0; j < rows->variables; j++) {
        probes[j] = (bl_probe){0};
    }
    for (size_t i = 0; i < rows->count; i++) {
        double share = 1 / bl_rows_largest(rows, i);
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            double *size = &probes[rows->columns[k]].noise[0];
            *size = bl_larger(*size, share * fabs(rows->values[k]));
        }
    }
    for (size_t j = 0; j < rows->variables; j++) {
        double scale = probes[j].noise[0] > 0 ? 1 / bl_larger(probes[j].noise[0], 1e-100) : 1;
        probes[j].noise[0] = 0;
        for (size_t p = 1; p < BL_PROBES; p++) {
            probes[j].value[p] = scale * bl_test_entry(BL_PROBES * j + p);
            probes[j].noise[p] = fabs(probes[j].value[p]);
        }
    }
}

static void probe(const bl_rows *rows, const bl_flat *flat)
{
    const bl_probe one = {.value = {1}, .noise = {1}};
    probe_free_variables(rows, flat->probes);
    for (size_t k = flat->echelon.rank; k-- > 0;) {
        const bl_terms *pivot = &flat->echelon.pivots[k];
        double size = fabs(pivot->values[0]);
        bl_probe sum = {0};
        for (size_t e = 1; e < pivot->count; e++) {
            size_t j = pivot->columns[e];
            double value = -pivot->values[e] / pivot->values[0];
            add_term(&sum, value, bl_larger(pivot->noise[e], fabs(value) * pivot->noise[0]) / size,
                     j < rows->variables ? &flat->probes[j] : &one);
        }
        cancel_level(&sum);
        flat->probes[pivot->columns[0]] = sum;
    }
}

/* Lists the variables that are constant although their pivots mention others, if there are any. */
static billiard_status find_constants(bl_pool *work, const bl_flat *flat,
                                      const bl_progress *progress, bl_probe **constants,
                                      billiard_error *error)
{
    size_t n = flat->echelon.variables;
    bl_form form = bl_form_new(work, n);
    for (size_t k = 0; k < flat->echelon.rank && !work->failed; k++) {
        size_t j = flat->echelon.pivots[k].columns[0];
        if (flat->echelon.pivots[k].count == 1 || !bl_may_be_constant(&flat->probes[j])) {
            continue;
        }
        BL_TRY(bl_form_tick(&form, progress, error));
        bl_form_clear(&form);
        bl_form_set(&form, j, 1, 1);
        bl_echelon_shorten(&flat->echelon, &form);
        bool hidden = bl_form_largest(&form) > 0;
        bl_echelon_reduce(&flat->echelon, &form);
        if (hidden && bl_form_largest(&form) == 0) {
            if (*constants == NULL && (*constants = BL_NEW(work, bl_probe, n)) != NULL) {
                for (size_t other = 0; other < n; other++) {
                    (*constants)[other].value[0] = INFINITY;
                }
            }
            if (*constants != NULL) {
                (*constants)[j] = (bl_probe){{form.value[n]}, {form.noise[n]}};
            }
        }
    }
    return work->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_find_flat(bl_pool *pool, const bl_rows *rows, const bool *tight,
                             const double *scales, const bl_progress *progress, bl_flat *flat,
                             billiard_error *error)
{
    flat->probes = BL_NEW(pool, bl_probe, rows->variables);
    BL_TRY(bl_solve_tight(pool, rows, tight, NULL, scales, progress, &flat->echelon, error));
    probe(rows, flat);
    size_t rank = flat->echelon.rank;
    bl_probe *constants = NULL;
    if (rank > 0) {
        BL_TRY(find_constants(pool, flat, progress, &constants, error));
    }
    if (constants == NULL) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_solve_tight(pool, rows, tight, constants, scales, progress, &flat->echelon, error));
    probe(rows, flat);
    return flat->echelon.rank == rank ? BILLIARD_OK
                                      : bl_ill_conditioned(error, "find its dimension");
}
