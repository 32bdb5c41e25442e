/* A side that follows from a sum of others is no facet unless they are all parallel to it, since
 * each would have to be tight on it. That holds whether or not the others are facets themselves. */
#include "presolve/needless.h"
#include "core/numbers.h"
#include "core/order.h"

/* Times the rounding error of a sum: a term that ranges over less may as well be absent. */
#define NOTICEABLE 1e6

typedef struct extreme {
    double sum, size;
} extreme;

/* The end of its column at which `sign` times entry k is largest. */
static size_t far_end(const bl_sparse *a, size_t k, double sign)
{
    return 2 * a->indices[k] + (sign * a->values[k] > 0);
}

static extreme with_term(const bl_reduced *reduced, extreme total, size_t k, double sign)
{
    const bl_standard_form *form = &reduced->form;
    double term = sign * form->a.values[k] * *bl_column_bound(form, far_end(&form->a, k, sign));
    return (extreme){total.sum + term, total.size + fabs(term)};
}

/* The range of the third widest term of row i, where parallel columns count once. */
static double third_range(const bl_reduced *reduced, size_t i)
{
    const bl_sparse *a = &reduced->form.a;
    size_t taken[2] = {BL_NO_ROW, BL_NO_ROW};
    double widest = 0;
    for (size_t pass = 0; pass < 3; pass++) {
        size_t group = BL_NO_ROW;
        widest = 0;
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            size_t leader = reduced->leaders[a->indices[k]];
            double range = fabs(a->values[k]) * reduced->form.spread[a->indices[k]];
            if (range > widest && leader != taken[0] && leader != taken[1]) {
                widest = range;
                group = leader;
            }
        }
        taken[pass % 2] = group;
    }
    return widest;
}

/* Each term is at least b less the most that the others can add up to. Those come from sums before
 * and after it, as subtracting a loose bound from the total would leave no digits. */
static void sift_row(const bl_reduced *reduced, size_t i, double sign, extreme *after, bool *facets)
{
    const bl_standard_form *form = &reduced->form;
    size_t first = form->a.starts[i];
    size_t count = form->a.starts[i + 1] - first;
    size_t unlimited = 0;
    after[count] = (extreme){-sign * form->b[i], fabs(form->b[i])};
    for (size_t k = count; k-- > 0;) {
        unlimited += isinf(*bl_column_bound(form, far_end(&form->a, first + k, sign))) != 0;
        if (unlimited > 1) {
            return;
        }
        after[k] = with_term(reduced, after[k + 1], first + k, sign);
    }
    double range = third_range(reduced, i);
    extreme before = {0, 0};
    for (size_t k = 0; k < count; k++) {
        size_t end = far_end(&form->a, first + k, -sign);
        double value = sign * form->a.values[first + k];
        double margin = -(before.sum + after[k + 1].sum) - value * *bl_column_bound(form, end);
        double noise =
            BL_ROUNDING * (before.size + after[k + 1].size + fabs(value) * reduced->noise[end]);
        double least = bl_smaller(range, fabs(value) * form->spread[end / 2]);
        if (reduced->sides[end] != BL_NO_SIDE &&
            margin >= (least > NOTICEABLE * noise ? -noise : NOTICEABLE * noise + DBL_MIN) &&
            isfinite(noise)) {
            facets[reduced->sides[end]] = false;
        }
        before = with_term(reduced, before, first + k, sign);
    }
}

billiard_status bl_drop_needless(const bl_reduced *reduced, bool *facets, billiard_error *error)
{
    bl_pool work = {0};
    extreme *after = BL_NEW(&work, extreme, reduced->form.first_slack + 2);
    for (size_t i = 0; i < reduced->form.a.rows && after != NULL; i++) {
        sift_row(reduced, i, 1, after, facets);
        sift_row(reduced, i, -1, after, facets);
    }
    bl_pool_free(&work);
    return after != NULL ? BILLIARD_OK : BL_NO_MEMORY(error);
}
