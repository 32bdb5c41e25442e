#include "walk/modes/search.h"

#include <math.h>
#include <string.h>

/* A mode with less than this share of the mass is left out. */
#define NEGLIGIBLE 1e-7

/* The search ends after this many scouts in a row have led to nothing. */
#define MOST_DEAD_ENDS 6

/* If a mode had fewer finders than this, others like it may have had none: another wave sets out.
 */
#define ENOUGH_FINDERS 8

typedef struct hunt {
    bl_pool *pool;
    bl_search *search;
    bl_probe probe;
    size_t dimension;
    double *widths; /* The body's, along each axis. */
    bl_scout *spare;
    bl_mode_sample sample;
} hunt;

bool bl_mass_matters(const bl_search *search, double log_mass)
{
    return !(log_mass < search->log_mass + log(NEGLIGIBLE));
}

static void measure_body(hunt *h, double *mean)
{
    const bl_matrix *starts = &h->search->starts;
    for (size_t i = 0; i < starts->rows; i++) {
        bl_along(h->dimension, mean, 1 / (double)starts->rows, bl_row(starts, i), mean);
    }
    for (size_t j = 0; j < h->dimension; j++) {
        for (size_t i = 0; i < starts->rows; i++) {
            double deviation = bl_row(starts, i)[j] - mean[j];
            h->widths[j] += deviation * deviation / (double)starts->rows;
        }
        h->widths[j] = sqrt(h->widths[j]);
    }
    bl_component_set(&h->search->whole, mean, h->widths);
}

/* A scout that ends where the density is zero is not kept. */
static billiard_status send(hunt *h, const double *centre, const double *start,
                            billiard_error *error)
{
    bl_scout *scout = &h->search->scouts[h->search->scout_count];
    BL_TRY(bl_scout_place(h->probe, centre, start, h->widths, scout, error));
    if (h->probe.chain->rejected) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_scout_settle(h->probe, h->widths, scout, error));
    h->search->scout_count += scout->position.energy < INFINITY;
    return BILLIARD_OK;
}

static void dismiss(hunt *h, size_t i)
{
    bl_search *search = h->search;
    bl_scout gone = search->scouts[i];
    search->scouts[i] = search->scouts[--search->scout_count];
    search->scouts[search->scout_count] = gone;
}

/* Dismisses the scouts that the modes from `first` on account for. */
static void dismiss_covered(hunt *h, size_t first)
{
    bl_search *search = h->search;
    size_t count = search->mode_count - first;
    for (size_t i = search->scout_count; i-- > 0;) {
        size_t k = bl_covering_mode(&search->mover, search->modes + first, count,
                                    &search->scouts[i].position);
        if (k < count) {
            search->modes[first + k].finders++;
            dismiss(h, i);
        }
    }
}

/* No mode is wider than the body, so this bounds the mass of the one that a scout is typical of. */
static double most_log_mass(hunt *h, const bl_scout *scout)
{
    bl_search *search = h->search;
    double size = search->whole.log_size + (double)h->dimension / 2;
    return size - scout->position.energy +
           (h->probe.batch->on_boundary ? log((double)h->dimension * scout->position.weight /
                                              bl_length(h->dimension, scout->position.point))
                                        : 0);
}

/* The scout with the least energy or, for a broad mode behind many narrow ones, the scout that the
 * heaviest mode leaves least explained. */
static size_t choose(hunt *h, bool by_energy)
{
    bl_search *search = h->search;
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < search->scout_count; i++) {
        const bl_scout *scout = &search->scouts[i];
        double merit = -scout->position.energy;
        if (!by_energy && bl_mass_matters(search, most_log_mass(h, scout))) {
            merit = INFINITY;
            for (size_t k = 0; k < search->mode_count; k++) {
                merit = fmin(merit,
                             bl_log_ratio(&search->modes[k].component, h->probe.batch->on_boundary,
                                          &scout->position, &search->mover.view) -
                                 search->modes[k].log_mass);
            }
        } else if (!by_energy) {
            merit = -INFINITY;
        }
        best = merit > most ? i : best;
        most = fmax(most, merit);
    }
    return best;
}

/* Dismisses a leader, which is left in `spare`, and the scouts that share its mode. A peak that
 * stands out of that mode takes the leader's place. */
static billiard_status gather(hunt *h, size_t leader, size_t *finders, billiard_error *error)
{
    bl_search *search = h->search;
    bl_scout_copy(h->dimension, &search->scouts[leader], h->spare);
    BL_TRY(bl_scout_find_peak(h->probe, h->widths, &search->scouts[leader], error));
    *finders = 0;
    for (size_t i = search->scout_count; i-- > 0;) {
        bool shared;
        BL_TRY(bl_share_a_mode(h->probe, &h->spare->position, &search->scouts[i].position, &shared,
                               error));
        BL_TRY(bl_probe_report(h->probe, error));
        if (shared) {
            dismiss(h, i);
            ++*finders;
        } else if (i == leader) {
            memcpy(search->scouts[i].steps, h->spare->steps, h->dimension * sizeof(double));
            BL_TRY(bl_scout_settle(h->probe, h->widths, &search->scouts[i], error));
        }
    }
    return BILLIARD_OK;
}

/* Fits the mode of the scout in `spare`. It is a dead end if it was known, or bound to be light. */
static billiard_status follow(hunt *h, size_t finders, bool *dead_end, billiard_error *error)
{
    bl_search *search = h->search;
    bl_mode *mode = &search->modes[search->mode_count];
    bool promising = bl_mass_matters(search, most_log_mass(h, h->spare));
    bool is_new;
    *mode = bl_mode_new(h->pool, h->dimension);
    if (h->pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_fit_mode(&search->mover, &h->sample, h->spare, search->modes, search->mode_count,
                       &is_new, error));
    *dead_end = !is_new || !(promising || bl_mass_matters(search, mode->log_mass));
    if (is_new) {
        mode->finders = finders;
        search->log_mass = fmax(search->log_mass, mode->log_mass - mode->misfit * mode->misfit / 2);
        dismiss_covered(h, search->mode_count++);
    }
    return BILLIARD_OK;
}

static billiard_status account_for_scouts(hunt *h, billiard_error *error)
{
    bl_search *search = h->search;
    size_t sent = search->scout_count;
    dismiss_covered(h, 0);
    for (int dead_ends = 0;
         search->scout_count > 0 && search->mode_count < bl_most_modes(h->dimension);) {
        size_t finders;
        bool dead_end;
        BL_TRY(gather(h, choose(h, dead_ends % 2 == 0), &finders, error));
        if (search->scout_count == 0 && search->mode_count == 0 && search->may_skip_fit) {
            search->scout_count = sent;
            break;
        }
        BL_TRY(follow(h, finders, &dead_end, error));
        dead_ends = dead_end ? dead_ends + 1 : 0;
        search->scout_count = dead_ends < MOST_DEAD_ENDS ? search->scout_count : 0;
    }
    return BILLIARD_OK;
}

static bool needs_another_wave(const bl_search *search)
{
    bool needs = search->mode_count == 0;
    for (size_t k = 0; k < search->mode_count; k++) {
        const bl_mode *mode = &search->modes[k];
        needs =
            needs || (mode->finders < ENOUGH_FINDERS && bl_mass_matters(search, mode->log_mass));
    }
    return needs && search->scout_count == 0;
}

billiard_status bl_search_modes(bl_pool *pool, bl_search *search, billiard_error *error)
{
    size_t n = search->starts.columns;
    size_t wave = search->starts.rows / BL_WAVES;
    hunt h = {pool,
              search,
              search->mover.probe,
              n,
              BL_NEW(pool, double, n),
              bl_scouts_new(pool, 1, n),
              bl_mode_sample_new(pool, bl_mode_sample_size(n), n)};
    double *mean = BL_NEW(pool, double, n);
    search->whole = bl_component_new(pool, n);
    search->modes = BL_NEW(pool, bl_mode, bl_most_modes(n) + 1);
    search->scouts = bl_scouts_new(pool, wave + search->aims.rows, n);
    search->log_mass = -INFINITY;
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    measure_body(&h, mean);
    for (size_t i = 0; i < search->aims.rows; i++) {
        BL_TRY(send(&h, NULL, bl_row(&search->aims, i), error));
    }
    for (size_t first = 0;
         first < search->starts.rows && (first == 0 || needs_another_wave(search)); first += wave) {
        for (size_t i = first; i < first + wave; i++) {
            BL_TRY(send(&h, h.probe.batch->on_boundary ? mean : NULL, bl_row(&search->starts, i),
                        error));
        }
        BL_TRY(account_for_scouts(&h, error));
    }
    if (search->mode_count == 0 && search->scout_count == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the density is zero at every point that warm-up tried");
    }
    return BILLIARD_OK;
}
