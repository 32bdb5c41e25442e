/* Each end becomes a slack that is linear in (v, tau), on A v = b tau, and tau >= 0 is one more.
 * For each of them, either some (v, tau) makes it positive and none negative, or it has a positive
 * weight in a sum of slacks that vanishes (Goldman and Tucker). The homogeneous self-dual
 * interior-point method tends to both answers at once, whatever the coordinates. It only proposes:
 * a point counts when its slacks stand above their noise, and a sum when it is proved to cancel. */
#include "presolve/interior.h"
#include "core/order.h"
#include "presolve/proof.h"
#include <math.h>
#include <string.h>

#define MOST_STEPS 200
#define STEP_SHARE 0.95              /* Of the way to the first zero. */
#define LEAST_CENTRING 0.02          /* The least share of the gap that a step aims for. */
#define POSITIVE (BL_CANCELLED / 16) /* Of the noise of a slack's terms. */
#define FIRST_PROOF 1e-3             /* The gap at which a sum is first tried. */
#define NEXT_PROOF 0.05              /* The factor in the gap between tries. */
#define SPARSE_LAST_GAP 1e-18        /* Past this the sparse way has no digits left. */
#define USEFUL_GUESS 1e-12           /* Of its terms: a smaller slack at the guess says nothing. */

typedef struct search {
    bl_projector *projector;
    const bl_standard_form *form;
    size_t count; /* Of the ends; tau comes after them. */
    size_t *ends;
    double *slack, *dual;
    double *slack_step, *dual_step; /* Relative to `slack` and `dual`. */
    /* A step is tau times `base`, the point that best meets all ends at once, plus `direction`. */
    double *base, *direction, tau;
    double *base_slack;
    double tau_weight;
    double *values;         /* The weights of a proposed sum. */
    double *weights, *pull; /* By column. */
} search;

static double slack_at(const bl_standard_form *form, size_t end, const double *point)
{
    return bl_side_sign(end) * (*bl_column_bound(form, end) - point[end / 2]);
}

/* The farthest end that cuts the origin off, or else the nearest: loose bounds do not count. */
double bl_guess_reach(const bl_projector *projector)
{
    const bl_standard_form *form = &projector->reduced->form;
    double farthest = 0;
    double nearest = INFINITY;
    for (size_t end = 0; end < 2 * form->a.columns; end++) {
        double slack = slack_at(form, end, projector->origin) / projector->lengths[end / 2];
        farthest = bl_larger(-slack, farthest);
        nearest = slack > 0 ? bl_smaller(nearest, slack) : nearest;
    }
    for (size_t i = 0; i < form->a.rows && !projector->dense; i++) {
        farthest = bl_larger(farthest, fabs(form->b[i]));
    }
    if (farthest > 0) {
        return farthest;
    }
    return isfinite(nearest) ? nearest : 1;
}

static void choose_start(search *s, const double *guess)
{
    const bl_projector *projector = s->projector;
    double reach = bl_guess_reach(projector);
    for (size_t end = 0; end < 2 * s->form->a.columns; end++) {
        double bound = *bl_column_bound(s->form, end);
        if (isfinite(bound)) {
            double slack = guess != NULL ? fabs(slack_at(s->form, end, guess)) : 0;
            if (!(slack > USEFUL_GUESS * projector->reduced->noise[end])) {
                slack =
                    reach * projector->lengths[end / 2] + fabs(bound - projector->origin[end / 2]);
            }
            s->slack[s->count] = slack;
            s->dual[s->count] = 1 / slack;
            s->ends[s->count++] = end;
        }
    }
    s->slack[s->count] = s->dual[s->count] = 1;
}

static bool start(bl_pool *pool, bl_projector *projector, const double *guess, search *s)
{
    size_t columns = projector->columns;
    *s = (search){.projector = projector, .form = &projector->reduced->form};
    double **vectors[] = {&s->slack,  &s->dual, &s->slack_step, &s->dual_step, &s->base_slack,
                          &s->values, &s->base, &s->direction,  &s->weights,   &s->pull};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = BL_NEW(pool, double, 2 * columns + 1);
    }
    s->ends = BL_NEW(pool, size_t, 2 * columns);
    if (!pool->failed) {
        choose_start(s, guess);
    }
    return !pool->failed;
}

static bool is_inside(const search *s, double *point)
{
    for (size_t i = 0; i < s->count; i++) {
        if (!(slack_at(s->form, s->ends[i], point) > 0)) {
            return false;
        }
    }
    double *noise = s->pull;
    bool inside = bl_projector_settle(s->projector, point, noise);
    for (size_t i = 0; i < s->count && inside; i++) {
        size_t end = s->ends[i];
        inside = slack_at(s->form, end, point) >
                 POSITIVE * (noise[end / 2] + s->projector->reduced->noise[end]);
    }
    return inside;
}

static billiard_status fit(search *s, billiard_error *error)
{
    size_t columns = s->form->a.columns;
    memset(s->weights, 0, columns * sizeof *s->weights);
    for (size_t i = 0; i < s->count; i++) {
        s->weights[s->ends[i] / 2] += s->dual[i] / s->slack[i];
    }
    BL_TRY(bl_projector_fit(s->projector, s->weights, error));
    memcpy(s->base, s->projector->origin, columns * sizeof *s->base);
    /* The origin may be far away, so a second step mends the first. */
    for (int pass = 0; pass < 2; pass++) {
        memset(s->pull, 0, columns * sizeof *s->pull);
        for (size_t i = 0; i < s->count; i++) {
            size_t end = s->ends[i];
            s->pull[end / 2] +=
                s->dual[i] / s->slack[i] * (*bl_column_bound(s->form, end) - s->base[end / 2]);
        }
        bl_projector_step(s->projector, s->pull, s->base, s->direction);
        bl_along(columns, s->base, 1, s->direction, s->base);
    }
    s->tau_weight = s->dual[s->count] / s->slack[s->count];
    for (size_t i = 0; i < s->count; i++) {
        s->base_slack[i] = slack_at(s->form, s->ends[i], s->base);
        s->tau_weight += s->dual[i] / s->slack[i] * s->base_slack[i] * s->base_slack[i];
    }
    s->base_slack[s->count] = 1;
    return BILLIARD_OK;
}

/* Newton's step towards products `centring * gap`, with the last step's second-order term. With no
 * centring and no last step, it is the prediction of where the search is going. */
static void find_step(search *s, double centring, double gap)
{
    memset(s->pull, 0, s->form->a.columns * sizeof *s->pull);
    double tau_pull = 0;
    for (size_t i = 0; i <= s->count; i++) {
        double sum =
            centring * gap / (s->slack[i] * s->dual[i]) - 1 - s->slack_step[i] * s->dual_step[i];
        double pull = s->dual[i] * (sum + 2 * (1 - centring));
        s->dual_step[i] = sum;
        tau_pull += pull * s->base_slack[i];
        if (i < s->count) {
            s->pull[s->ends[i] / 2] -= bl_side_sign(s->ends[i]) * pull;
        }
    }
    bl_projector_step(s->projector, s->pull, NULL, s->direction);
    s->tau = tau_pull / s->tau_weight;
    for (size_t i = 0; i <= s->count; i++) {
        double value = s->tau * s->base_slack[i];
        if (i < s->count) {
            value -= bl_side_sign(s->ends[i]) * s->direction[s->ends[i] / 2];
        }
        s->slack_step[i] = value / s->slack[i] - (1 - centring);
        s->dual_step[i] -= s->slack_step[i];
    }
}

static double longest_step(const search *s, double share)
{
    double steepest = share;
    for (size_t i = 0; i <= s->count; i++) {
        steepest = bl_larger(steepest, -bl_smaller(s->slack_step[i], s->dual_step[i]));
    }
    return share / steepest;
}

/* Mehrotra's corrector, after the predictor. */
static void advance(search *s, double gap)
{
    double predicted = longest_step(s, 1);
    bl_scale(s->count + 1, predicted, s->slack_step);
    find_step(s, bl_larger(LEAST_CENTRING, (1 - predicted) * (1 - predicted)), gap);
    double length = longest_step(s, STEP_SHARE);
    for (size_t i = 0; i <= s->count; i++) {
        s->slack[i] *= 1 + length * s->slack_step[i];
        s->dual[i] *= 1 + length * s->dual_step[i];
        s->slack_step[i] = s->dual_step[i] = 0;
    }
}

/* Proposes the slacks that are predicted to fall, with their predicted duals as weights. */
static billiard_status try_proof(const search *s, bool *tight, bl_finding *finding,
                                 billiard_error *error)
{
    for (size_t i = 0; i <= s->count; i++) {
        s->values[i] = s->dual_step[i] > -0.5 ? s->dual[i] * (1 + s->dual_step[i]) : 0;
    }
    const bl_reduced *reduced = s->projector->reduced;
    BL_TRY(bl_prove_sum(reduced, s->count, s->ends, s->values, s->projector->progress, error));
    if (s->values[s->count] > 0) {
        *finding = BL_FOUND_EMPTY;
        return BILLIARD_OK;
    }
    for (size_t i = 0; i < s->count; i++) {
        if (s->values[i] > 0 && reduced->sides[s->ends[i]] != BL_NO_SIDE) {
            tight[reduced->sides[s->ends[i]]] = true;
            *finding = BL_FOUND_TIGHT;
        }
    }
    return BILLIARD_OK;
}

static billiard_status run(search *s, double *point, bool *tight, bl_finding *finding,
                           billiard_error *error)
{
    size_t columns = s->form->a.columns;
    memcpy(point, s->projector->origin, columns * sizeof *point);
    *finding = is_inside(s, point) ? BL_FOUND_INTERIOR : BL_FOUND_NOTHING;
    double proof_gap = FIRST_PROOF;
    for (int step = 0; step < MOST_STEPS && *finding == BL_FOUND_NOTHING; step++) {
        double gap = bl_dot(s->count + 1, s->slack, s->dual) / (double)(s->count + 1);
        if (!(gap > (s->projector->dense ? 0 : SPARSE_LAST_GAP))) {
            break;
        }
        BL_TRY(fit(s, error));
        find_step(s, 0, gap);
        bl_along(columns, s->base, s->tau > 0 ? 1 / s->tau : NAN, s->direction, point);
        if (is_inside(s, point)) {
            *finding = BL_FOUND_INTERIOR;
        } else if (gap < proof_gap) {
            proof_gap = NEXT_PROOF * gap;
            BL_TRY(try_proof(s, tight, finding, error));
        }
        if (*finding == BL_FOUND_NOTHING) {
            advance(s, gap);
        }
    }
    return *finding == BL_FOUND_NOTHING ? bl_ill_conditioned(error, "find its interior")
                                        : BILLIARD_OK;
}

billiard_status bl_find_interior(bl_projector *projector, bool guessed, double *point, bool *tight,
                                 bl_finding *finding, billiard_error *error)
{
    bl_pool work = {0};
    search s;
    billiard_status status = start(&work, projector, guessed ? point : NULL, &s)
                                 ? run(&s, point, tight, finding, error)
                                 : BL_NO_MEMORY(error);
    bl_pool_free(&work);
    return status;
}
