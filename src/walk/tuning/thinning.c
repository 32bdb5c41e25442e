#include "walk/tuning/thinning.h"

#include <math.h>

/* Draws for an effective draw: what the search aims at, and what it accepts at first sight. */
#define AIM 1.7
#define CLEAR 1.6

/* A trial grows longer until its work is CHEAP. Past DEAR it is replaced by extrapolation if the
 * last one decorrelated enough to allow that, and past RUINOUS in any case. */
#define CHEAP 1e6
#define DEAR 3e9
#define RUINOUS 3e10

/* A real run costs about the square of the dimension, so past this square CHEAP grows with it. */
#define SMALL_SQUARE 200

/* Fewer rounds cannot show the longest lag, and more add little precision. */
#define LEAST_ROUNDS 32
#define MOST_ROUNDS 256

/* From one trial to the next, the thinning grows by a factor between these. */
#define LEAST_GROWTH 1.25
#define MOST_GROWTH 16

/* Extrapolation is trusted up to this shortfall. It gets a margin, because slow parts hide behind
 * fast ones at short lags. */
#define TRUSTED_SHORTFALL 4
#define EXTRAPOLATION_MARGIN 1.4

/* A need of this many times the most thinning is beyond any error of extrapolation. */
#define HOPELESS 100

/* A correlation below this is noise. */
#define LEAST_CORRELATION 1e-3

double bl_shortfall(const bl_trial *trial)
{
    double correlation = fmin(fmax(trial->mixing.correlation, LEAST_CORRELATION), 1 - 1e-12);
    return fmax(log((AIM - 1) / (AIM + 1)) / log(correlation), trial->mixing.draws_per_ess / AIM);
}

size_t bl_trial_rounds(size_t dimension, double work)
{
    double size = (double)dimension;
    double rounds = CHEAP * fmax(1, size * size / SMALL_SQUARE) / (BL_PILOTS * work);
    return (size_t)fmin(fmax(rounds, LEAST_ROUNDS), MOST_ROUNDS);
}

static double least_trial_work(double draw_work) { return draw_work * LEAST_ROUNDS * BL_PILOTS; }

static size_t whole_thinning(const bl_thinning_search *search, double thin)
{
    double unit = (double)search->unit;
    return (size_t)fmin(ceil(thin / unit) * unit, BILLIARD_MAX_THIN);
}

/* A narrow pass may be luck, and the search stops at the first pass, so it has to be repeated. */
static billiard_status confirm(const bl_thinning_search *search, size_t thin, bl_trial *trial,
                               billiard_error *error)
{
    double seen = trial->mixing.draws_per_ess;
    if (seen > CLEAR && seen <= BL_GOOD_MIXING && least_trial_work(trial->work) < DEAR / 10) {
        bl_trial again;
        BL_TRY(search->run_trial(search->data, thin, trial->work, &again, error));
        *trial = again.mixing.draws_per_ess > seen ? again : *trial;
    }
    return BILLIARD_OK;
}

static billiard_status thin_out(const bl_thinning_search *search, bl_trial now, bl_tuned *tuned,
                                billiard_error *error)
{
    for (;;) {
        double thin = (double)tuned->thin;
        BL_TRY(confirm(search, tuned->thin, &now, error));
        double shortfall = bl_shortfall(&now);
        tuned->mixes = now.mixing.draws_per_ess <= BL_GOOD_MIXING;
        double needed = tuned->mixes ? thin : thin * fmax(shortfall, LEAST_GROWTH);
        tuned->work = now.work * needed / thin;
        tuned->work_per_ess = (tuned->work + search->output_work) *
                              (tuned->mixes ? fmax(1, now.mixing.draws_per_ess) : AIM);
        if (tuned->mixes || tuned->work_per_ess > search->rival || thin >= search->most) {
            return BILLIARD_OK;
        }
        size_t next = whole_thinning(search, fmin(fmin(needed, MOST_GROWTH * thin), search->most));
        double next_work = now.work * (double)next / thin;
        bool is_clear = shortfall < TRUSTED_SHORTFALL || needed > HOPELESS * search->most;
        if (least_trial_work(next_work) > (is_clear ? DEAR : RUINOUS)) {
            tuned->mixes = needed <= search->most;
            tuned->work *= EXTRAPOLATION_MARGIN;
            tuned->thin = whole_thinning(search, EXTRAPOLATION_MARGIN * needed);
            return BILLIARD_OK;
        }
        tuned->thin = next;
        BL_TRY(search->run_trial(search->data, next, next_work, &now, error));
    }
}

billiard_status bl_find_thinning(const bl_thinning_search *search, bl_trial first, bl_tuned *tuned,
                                 billiard_error *error)
{
    size_t first_thin = tuned->thin;
    BL_TRY(thin_out(search, first, tuned, error));
    if (!tuned->mixes) {
        /* The run will be refused anyway, so it may as well be quick. */
        tuned->thin = first_thin;
        tuned->work = first.work;
    }
    return BILLIARD_OK;
}
