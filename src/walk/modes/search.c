#include "walk/modes/search.h"

#include <math.h>
#include <string.h>

/* A mode with less than this share of the mass is left out. */
#define NEGLIGIBLE 1e-7

/* A mode covers the positions where the target over its Gaussian is within this many deviations of
 * the usual, plus one. Jumps serve those well. */
#define COVERED_DEVIATIONS 3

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
    double *work;
    bl_scout *leader; /* The scout whose mode is being fitted. */
    bl_mode_sample sample;

    /* Each known mode's Gaussian, weighted to lie above the target over that mode. */
    bl_mixture envelope;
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

static void dismiss_covered(hunt *h)
{
    bl_search *search = h->search;
    for (size_t i = search->scout_count; i-- > 0;) {
        size_t k = bl_covering_component(&search->mover, &h->envelope, &search->scouts[i].position);
        if (k < search->mode_count) {
            search->modes[k].finders++;
            dismiss(h, i);
        }
    }
}

/* No mode is wider than the body, so this bounds the mass of the one that a scout is typical of. */
static bool may_matter(const hunt *h, const bl_position *position)
{
    double n = (double)h->dimension;
    double log_room = h->search->whole.log_size + n / 2;
    if (h->probe.batch->on_boundary) {
        log_room += log(n * position->weight / bl_length(h->dimension, position->point));
    }
    return bl_mass_matters(h->search, log_room - position->energy);
}

/* How far the target is above the envelope of the known modes. */
static double surprise(const hunt *h, const bl_position *position)
{
    bl_mover *mover = &h->search->mover;
    return may_matter(h, position) ? bl_mixture_log_ratio(mover, &h->envelope, position)
                                   : -INFINITY;
}

/* The scout with the least energy or, for a broad mode behind many narrow ones, the most
 * surprising. */
static size_t choose_leader(const hunt *h, bool by_energy)
{
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < h->search->scout_count; i++) {
        const bl_position *position = &h->search->scouts[i].position;
        double merit = by_energy ? -position->energy : surprise(h, position);
        best = merit > most ? i : best;
        most = fmax(most, merit);
    }
    return best;
}

/* Makes a scout the leader, and dismisses those that share its mode. If a peak stands out of that
 * mode, a scout there takes its place. */
static billiard_status gather(hunt *h, size_t chosen, size_t *finders, billiard_error *error)
{
    bl_search *search = h->search;
    bl_scout_copy(h->dimension, &search->scouts[chosen], h->leader);
    if (!h->leader->has_led) {
        search->scouts[chosen].has_led = true;
        BL_TRY(bl_scout_find_peak(h->probe, h->widths, &search->scouts[chosen], error));
    }
    *finders = 0;
    for (size_t i = search->scout_count; i-- > 0;) {
        bl_scout *scout = &search->scouts[i];
        bl_way way;
        BL_TRY(bl_try_way(h->probe, &h->leader->position, &scout->position, &way, error));
        BL_TRY(bl_probe_report(h->probe, error));
        /* From high up, the way to any mode can look convex, so lower scouts stay. */
        if (way == BL_CONVEX &&
            (i == chosen || scout->position.energy >= h->leader->position.energy)) {
            dismiss(h, i);
            ++*finders;
        } else if (i == chosen) {
            memcpy(scout->steps, h->leader->steps, h->dimension * sizeof(double));
            BL_TRY(bl_scout_settle(h->probe, h->widths, scout, error));
        }
    }
    return BILLIARD_OK;
}

/* Fits the leader's mode, and adds it to the envelope. A dead end is one that was bound to be
 * light, or is only the tail of a known one. */
static billiard_status follow(hunt *h, size_t finders, bool *dead_end, billiard_error *error)
{
    bl_search *search = h->search;
    bl_mixture *envelope = &h->envelope;
    bl_mode *mode = &search->modes[search->mode_count];
    *mode = bl_mode_new(h->pool, h->dimension);
    if (h->pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t k = 0; k < search->mode_count && !mode->is_adjacent; k++) {
        bl_way way;
        BL_TRY(bl_try_way(h->probe, &h->leader->position, search->modes[k].chains, &way, error));
        mode->is_adjacent = way != BL_RIDGE && bl_mass_matters(search, search->modes[k].log_mass);
    }
    BL_TRY(bl_scout_gauge(h->probe, h->widths, h->work, h->leader, error));
    BL_TRY(bl_fit_mode(search->mover, envelope, &h->sample, h->leader, mode, error));
    bool was_promising = !h->leader->has_led && may_matter(h, &h->leader->position);
    *dead_end = mode->is_adjacent || !(was_promising || bl_mass_matters(search, mode->log_mass));
    mode->finders = finders;
    search->mode_count++;
    search->log_mass = fmax(search->log_mass, mode->log_mass - mode->misfit * mode->misfit / 2);
    envelope->components[envelope->count] = mode->component;
    envelope->components[envelope->count++].log_weight =
        mode->log_mass + COVERED_DEVIATIONS * mode->misfit + 1;
    return BILLIARD_OK;
}

/* The fit's chains may have left a narrow mode for a broader one beside it, so a leader that is
 * still uncovered gets a second turn. */
static billiard_status account_for_scouts(hunt *h, billiard_error *error)
{
    bl_search *search = h->search;
    size_t sent = search->scout_count;
    int dead_ends = 0;
    dismiss_covered(h);
    while (search->scout_count > 0 && search->mode_count < bl_most_modes(h->dimension)) {
        size_t finders;
        bool dead_end;
        BL_TRY(gather(h, choose_leader(h, dead_ends % 2 == 0), &finders, error));
        bool is_log_concave = search->scout_count == 0 && search->mode_count == 0;
        if (is_log_concave && search->may_skip_fit) {
            search->scout_count = sent;
            break;
        }
        BL_TRY(follow(h, finders, &dead_end, error));
        if (!is_log_concave && !h->leader->has_led && search->scout_count < sent) {
            h->leader->has_led = true;
            bl_scout_copy(h->dimension, h->leader, &search->scouts[search->scout_count++]);
        }
        dead_ends = dead_end ? dead_ends + 1 : 0;
        search->scout_count = dead_ends < MOST_DEAD_ENDS ? search->scout_count : 0;
        dismiss_covered(h);
        if (bl_is_out_of_work(h->probe)) {
            break;
        }
    }
    return BILLIARD_OK;
}

/* Whether a mode from `first` on was so hard to find that others like it may have been missed. */
static bool has_lucky_finds(const bl_search *search, size_t first)
{
    bool has = false;
    for (size_t k = first; k < search->mode_count; k++) {
        const bl_mode *mode = &search->modes[k];
        has = has || (mode->finders < ENOUGH_FINDERS && !mode->is_adjacent &&
                      bl_mass_matters(search, mode->log_mass));
    }
    return has;
}

static billiard_status send_waves(hunt *h, billiard_error *error)
{
    bl_search *search = h->search;
    size_t size = search->starts.rows / BL_WAVES;
    /* Rays from the body's middle share out the faces by their sizes. */
    const double *centre = h->probe.batch->on_boundary ? search->whole.mean : NULL;
    for (size_t i = 0; i < search->aims.rows; i++) {
        BL_TRY(send(h, NULL, bl_row(&search->aims, i), error));
    }
    for (size_t wave = 0; wave < BL_WAVES; wave++) {
        size_t known = search->mode_count;
        for (size_t i = wave * size; i < (wave + 1) * size; i++) {
            BL_TRY(send(h, centre, bl_row(&search->starts, i), error));
        }
        BL_TRY(account_for_scouts(h, error));
        search->is_complete = search->mode_count > 0 && !has_lucky_finds(search, known);
        if (search->is_complete || search->scout_count > 0) {
            return BILLIARD_OK;
        }
    }
    return search->mode_count > 0
               ? BILLIARD_OK
               : BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                         "the density is zero at every point that warm-up tried");
}

billiard_status bl_search_modes(bl_pool *pool, bl_search *search, billiard_error *error)
{
    size_t n = search->starts.columns;
    hunt h = {.pool = pool,
              .search = search,
              .probe = search->mover.probe,
              .dimension = n,
              .widths = BL_NEW(pool, double, n),
              .work = BL_NEW(pool, double, n),
              .leader = bl_scouts_new(pool, 1, n),
              .sample = bl_mode_sample_new(pool, bl_mode_sample_size(n), n),
              .envelope = {0, BL_NEW(pool, bl_component, bl_most_modes(n))}};
    search->whole = bl_component_new(pool, n);
    search->modes = BL_NEW(pool, bl_mode, bl_most_modes(n) + 1);
    search->scouts = bl_scouts_new(pool, search->starts.rows / BL_WAVES + search->aims.rows, n);
    search->log_mass = -INFINITY;
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    measure_body(&h, h.work);
    return send_waves(&h, error);
}
