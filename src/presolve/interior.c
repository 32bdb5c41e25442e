/* Each side becomes a row c with slack c . (z, tau), and tau >= 0 is one more. For each row, either
 * some (z, tau) makes its slack positive and none negative, or it has a positive weight in a sum of
 * rows that vanishes (Goldman and Tucker). The homogeneous self-dual interior-point method tends to
 * both answers at once, whatever the coordinates. It only proposes: a point counts when its slacks
 * stand above their noise, and a sum when elimination finds that it cancels. */
#include "presolve/interior.h"
#include "core/order.h"
#include "linalg/metric.h"
#include <math.h>

#define MOST_STEPS 200
#define STEP_SHARE 0.95              /* Of the way to the first zero. */
#define POSITIVE (BL_CANCELLED / 16) /* Of the noise of a slack's terms. */
#define FIRST_PROOF 1e-3             /* The gap at which a sum is first tried. */
#define NEXT_PROOF 0.05              /* The factor in the gap between tries. */
#define MOST_TRIMS 8

typedef struct search {
    const bl_reduced *reduced;
    size_t count;
    size_t *ends; /* Of the slabs, for each row but the last, which is tau's. */
    bl_matrix cone;
    bl_metric metric;
    double *slack, *dual, *weights;
    double *slack_step, *dual_step; /* Relative to `slack` and `dual`. */
    double *point, *work;
    size_t *members; /* Rows proposed for the sum. */
    double *proposal, *multipliers;
} search;

static double noise_at(const search *s, size_t row, size_t column)
{
    const bl_reduced *reduced = s->reduced;
    if (row + 1 < s->count && column + 1 < s->cone.columns) {
        return bl_row(&reduced->noise, s->ends[row] / 2)[column];
    }
    size_t side = row + 1 < s->count ? *bl_end_owner(&reduced->slabs, s->ends[row]) : BL_NO_SIDE;
    return side != BL_NO_SIDE ? reduced->bound_noise[side] : fabs(bl_row(&s->cone, row)[column]);
}

static void fill_cone(search *s)
{
    const bl_slabs *slabs = &s->reduced->slabs;
    size_t d = slabs->normals.columns;
    size_t i = 0;
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        double bound = *bl_end_bound(slabs, end);
        if (isfinite(bound)) {
            double *row = bl_row(&s->cone, i);
            bl_along(d, row, -bl_side_sign(end), bl_row(&slabs->normals, end / 2), row);
            row[d] = bl_side_sign(end) * bound;
            s->slack[i] = s->reduced->reach * bl_length(d, row) + fabs(bound);
            s->dual[i] = 1 / s->slack[i];
            s->ends[i++] = end;
        }
    }
    bl_row(&s->cone, i)[d] = s->slack[i] = s->dual[i] = 1;
}

static bool start(bl_pool *pool, const bl_reduced *reduced, search *s)
{
    size_t d = reduced->slabs.normals.columns;
    *s = (search){.reduced = reduced, .count = 1};
    for (size_t end = 0; end < 2 * reduced->slabs.normals.rows; end++) {
        s->count += isfinite(*bl_end_bound(&reduced->slabs, end)) != 0;
    }
    double **vectors[] = {&s->slack,     &s->dual, &s->weights,  &s->slack_step,
                          &s->dual_step, &s->work, &s->proposal, &s->multipliers};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = BL_NEW(pool, double, s->count);
    }
    s->ends = BL_NEW(pool, size_t, s->count);
    s->members = BL_NEW(pool, size_t, s->count);
    s->point = BL_NEW(pool, double, d + 1);
    s->cone = bl_matrix_zeros(pool, s->count, d + 1);
    if (!pool->failed) {
        fill_cone(s);
        s->metric = bl_metric_new(pool, &s->cone, NULL);
    }
    return !pool->failed;
}

static bool is_inside(const search *s)
{
    bl_project(&s->cone, s->point, s->work);
    for (size_t i = 0; i < s->count; i++) {
        if (!(s->work[i] > 0)) {
            return false;
        }
    }
    for (size_t i = 0; i < s->count; i++) {
        double noise = 0;
        for (size_t j = 0; j < s->cone.columns; j++) {
            noise += noise_at(s, i, j) * fabs(s->point[j]);
        }
        if (s->work[i] <= POSITIVE * noise) {
            return false;
        }
    }
    return true;
}

/* Newton's step towards products `centring * gap`, with the last step's second-order term. With no
 * centring and no last step, the slacks of `point` are those that a full step reaches. */
static void find_step(const search *s, double centring, double gap)
{
    for (size_t i = 0; i < s->count; i++) {
        double sum =
            centring * gap / (s->slack[i] * s->dual[i]) - 1 - s->slack_step[i] * s->dual_step[i];
        s->dual_step[i] = sum;
        s->work[i] = s->dual[i] * (sum + 2 * (1 - centring));
    }
    bl_combine(&s->cone, s->work, s->point);
    bl_metric_solve(&s->metric, s->point);
    bl_project(&s->cone, s->point, s->work);
    for (size_t i = 0; i < s->count; i++) {
        s->slack_step[i] = s->work[i] / s->slack[i] - (1 - centring);
        s->dual_step[i] -= s->slack_step[i];
    }
}

static double longest_step(const search *s, double share)
{
    double steepest = share;
    for (size_t i = 0; i < s->count; i++) {
        steepest = bl_larger(steepest, -bl_smaller(s->slack_step[i], s->dual_step[i]));
    }
    return share / steepest;
}

/* Mehrotra's corrector, after the predictor. */
static void advance(const search *s, double gap)
{
    double predicted = longest_step(s, 1);
    for (size_t i = 0; i < s->count; i++) {
        s->slack_step[i] *= predicted;
    }
    find_step(s, bl_larger(0.02, (1 - predicted) * (1 - predicted)), gap);
    double length = longest_step(s, STEP_SHARE);
    for (size_t i = 0; i < s->count; i++) {
        s->slack[i] *= 1 + length * s->slack_step[i];
        s->dual[i] *= 1 + length * s->dual_step[i];
        s->slack_step[i] = s->dual_step[i] = 0;
    }
}

static void load_column(const void *source, size_t column, bl_form *form)
{
    const search *s = source;
    for (size_t k = 0; k < form->variables; k++) {
        bl_form_set(form, k, bl_row(&s->cone, s->members[k])[column],
                    noise_at(s, s->members[k], column));
    }
}

/* Corrects the proposed weights so that the sum cancels, and keeps the members left positive. */
static size_t trim_sum(bl_pool *pool, const search *s, size_t count)
{
    bl_pool work = {0};
    bl_echelon sum =
        bl_echelon_new(&work, &(bl_system){count, s->cone.columns, load_column, s, s->proposal});
    pool->failed |= work.failed;
    size_t kept = 0;
    if (!work.failed) {
        for (size_t k = 0; k < count; k++) {
            s->multipliers[k] = s->proposal[k];
        }
        bl_echelon_solve(&sum, 0, s->multipliers);
        for (size_t k = 0; k < count; k++) {
            if (s->multipliers[k] > 0.05 * s->proposal[k]) {
                s->proposal[kept] = s->proposal[k];
                s->members[kept++] = s->members[k];
            }
        }
    }
    bl_pool_free(&work);
    return kept;
}

/* The number of members of a vanishing sum among the rows whose slacks are predicted to fall. */
static size_t find_sum(bl_pool *pool, const search *s)
{
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++) {
        if (s->dual_step[i] > -0.5) {
            s->proposal[count] = s->dual[i] * (1 + s->dual_step[i]);
            s->members[count++] = i;
        }
    }
    for (int trim = 0; trim < MOST_TRIMS && count > 0; trim++) {
        size_t kept = trim_sum(pool, s, count);
        if (kept == count) {
            return count;
        }
        count = kept;
    }
    return 0;
}

static bl_finding try_proof(bl_pool *pool, const search *s, bool *tight)
{
    size_t count = find_sum(pool, s);
    if (count > 0 && s->members[count - 1] == s->count - 1) {
        return BL_FOUND_EMPTY;
    }
    bl_finding finding = BL_FOUND_NOTHING;
    for (size_t k = 0; k < count; k++) {
        size_t side = *bl_end_owner(&s->reduced->slabs, s->ends[s->members[k]]);
        if (side != BL_NO_SIDE) {
            tight[side] = true;
            finding = BL_FOUND_TIGHT;
        }
    }
    return finding;
}

static bl_finding run(bl_pool *pool, search *s, bool *tight)
{
    s->point[s->cone.columns - 1] = 1;
    if (is_inside(s)) {
        return BL_FOUND_INTERIOR;
    }
    double proof_gap = FIRST_PROOF;
    for (int step = 0; step < MOST_STEPS && !pool->failed; step++) {
        double gap = bl_dot(s->count, s->slack, s->dual) / (double)s->count;
        for (size_t i = 0; i < s->count; i++) {
            s->weights[i] = s->dual[i] / s->slack[i];
        }
        if (!bl_metric_fit(&s->metric, s->weights)) {
            break;
        }
        find_step(s, 0, gap);
        if (is_inside(s)) {
            return BL_FOUND_INTERIOR;
        }
        if (gap < proof_gap) {
            proof_gap = NEXT_PROOF * gap;
            bl_finding finding = try_proof(pool, s, tight);
            if (finding != BL_FOUND_NOTHING) {
                return finding;
            }
        }
        advance(s, gap);
    }
    return BL_FOUND_NOTHING;
}

billiard_status bl_find_interior(const bl_reduced *reduced, double *point, bool *tight,
                                 bl_finding *finding, billiard_error *error)
{
    bl_pool work = {0};
    search s;
    *finding = start(&work, reduced, &s) ? run(&work, &s, tight) : BL_FOUND_NOTHING;
    size_t d = reduced->slabs.normals.columns;
    for (size_t j = 0; j < d && *finding == BL_FOUND_INTERIOR; j++) {
        point[j] = s.point[j] / s.point[d];
    }
    bool failed = work.failed;
    bl_pool_free(&work);
    if (failed) {
        return BL_NO_MEMORY(error);
    }
    return *finding == BL_FOUND_NOTHING ? bl_ill_conditioned(error, "find its interior")
                                        : BILLIARD_OK;
}
