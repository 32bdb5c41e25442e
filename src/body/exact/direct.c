#include "body/exact/direct.h"
#include "body/exact/rates.h"
#include "core/guard.h"
#include "kernel/kernels.h"
#include <math.h>
#include <string.h>

#define UNIFORM_CYCLES 3
#define GAUSSIAN_CYCLES 6

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

/* In a product, any factor may be asked for a point inside or for one on its boundary. */
static size_t count_for(const bl_direct *self, const size_t by_domain[2])
{
    size_t on = self->on_boundary ? by_domain[BILLIARD_BOUNDARY] : 0;
    bool inside = !self->on_boundary || self->formula->count > 1;
    return larger(on, inside ? by_domain[BILLIARD_INTERIOR] : 0);
}

/* The numbers that choose a patch come first, and then the one that decides whether to keep it. */
static size_t leading_uniforms(const bl_direct *self)
{
    return (self->patches.count > 1 ? BL_ALIAS_UNIFORMS : 0U) + (self->ceilings != NULL);
}

/* The scratch holds a point and a normal of the product and a normal of the body, if there is a
 * map, and then the solids' own. */
static size_t leading_work(const bl_direct *self)
{
    const bl_formula *formula = self->formula;
    return formula->origin != NULL ? 2 * formula->inputs + formula->axes.columns : 0;
}

static void count_needs(bl_direct *self)
{
    const bl_formula *formula = self->formula;
    self->uniforms = leading_uniforms(self);
    for (size_t k = 0; k < formula->count; k++) {
        const bl_solid *solid = formula->factors[k].solid;
        self->uniforms += count_for(self, solid->uniforms);
        self->gaussians += count_for(self, solid->gaussians);
        self->work = larger(self->work, solid->work);
        self->cost += solid->cost;
    }
    self->work += leading_work(self);
    self->cost += (double)(UNIFORM_CYCLES * self->uniforms + GAUSSIAN_CYCLES * self->gaussians);
    self->cost += formula->origin != NULL ? 30 + 0.2 * (double)bl_stored(&formula->axes) : 0;
    self->cost *= self->attempts;
}

static billiard_status weigh_patches(bl_pool *pool, bl_pool *work, const bool *chosen,
                                     bl_direct *self, billiard_error *error)
{
    const bl_formula *formula = self->formula;
    bl_rate *rates;
    BL_TRY(bl_find_rates(work, formula, false, &rates, error));
    double *weights = BL_NEW(work, double, formula->patches);
    double *ceilings = formula->origin != NULL ? BL_NEW(pool, double, formula->patches) : NULL;
    uint32_t *factors = formula->count > 1 ? BL_NEW(pool, uint32_t, formula->patches) : NULL;
    if (pool->failed || work->failed) {
        return BL_NO_MEMORY(error);
    }
    double tried = 0, kept = 0;
    for (size_t k = 0; k < formula->patches; k++) {
        double plain = chosen == NULL || chosen[rates[k].facet] ? rates[k].plain : 0;
        weights[k] = plain * rates[k].most;
        tried += weights[k];
        kept += plain * rates[k].mean;
        if (ceilings != NULL && rates[k].varies && plain > 0) {
            ceilings[k] = rates[k].most;
            self->ceilings = ceilings;
        }
    }
    if (!(tried > 0)) {
        return BL_FAIL(error, BILLIARD_ERROR_EMPTY, "none of the chosen faces has any area");
    }
    for (uint32_t i = 0; factors != NULL && i < formula->count; i++) {
        for (size_t k = 0; k < formula->factors[i].solid->patches; k++) {
            factors[formula->factors[i].first_patch + k] = i;
        }
    }
    self->factors = factors;
    self->attempts = tried / kept;
    self->patches = bl_alias_new(pool, formula->patches, weights);
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_direct_new(bl_pool *pool, const billiard_body *body, const bl_formula *formula,
                              billiard_domain domain, const bool *chosen, bl_direct *direct,
                              billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    *direct = (bl_direct){.body = body,
                          .formula = formula,
                          .on_boundary = domain == BILLIARD_BOUNDARY,
                          .attempts = 1};
    if (direct->on_boundary) {
        bl_pool work = {0};
        billiard_status status = weigh_patches(pool, &work, chosen, direct, error);
        bl_pool_free(&work);
        BL_TRY(status);
    }
    count_needs(direct);
    return BILLIARD_OK;
}

static inline size_t draw_solid(const bl_solid *solid, size_t patch, const bl_ingredients *from,
                                double *point, double *normal)
{
    size_t facet = solid->draw(solid, patch, from, point, normal);
    if (solid->finish != NULL) {
        solid->finish(solid, 1, point, from->work, 0);
    }
    return facet;
}

/* Draws a point of the product, on `patch` or inside, and returns its facet. */
static inline size_t draw_factors(const bl_direct *self, size_t patch, bl_ingredients *from,
                                  double *point, double *normal)
{
    const bl_formula *formula = self->formula;
    const bl_factor *factors = formula->factors;
    if (formula->count == 1) {
        return draw_solid(factors->solid, patch, from, point, normal);
    }
    size_t facet = BILLIARD_NO_FACET;
    if (normal != NULL) {
        memset(normal, 0, formula->inputs * sizeof *normal);
    }
    for (size_t i = 0; i < formula->count; i++) {
        const bl_solid *solid = factors[i].solid;
        size_t first = factors[i].first_input;
        if (patch != BL_INSIDE && self->factors[patch] == i) {
            facet =
                factors[i].first_facet + draw_solid(solid, patch - factors[i].first_patch, from,
                                                    point + first, normal ? normal + first : NULL);
        } else {
            draw_solid(solid, BL_INSIDE, from, point + first, NULL);
        }
        from->uniform += count_for(self, solid->uniforms);
        from->gaussian += count_for(self, solid->gaussians);
    }
    return facet;
}

/* Returns whether the point is kept. `chance` is a uniform number, if the patch needs one. */
static bool draw_mapped(const bl_direct *self, size_t patch, const double *chance,
                        bl_ingredients *from, double *point, size_t *facet, double *normal)
{
    const bl_formula *formula = self->formula;
    size_t n = formula->axes.columns;
    double *plain_point = from->work, *plain_normal = plain_point + formula->inputs;
    double ceiling = self->ceilings != NULL ? self->ceilings[patch] : 0;
    normal = normal == NULL && ceiling > 0 ? plain_normal + formula->inputs : normal;
    from->work += leading_work(self);
    *facet = draw_factors(self, patch, from, plain_point, normal != NULL ? plain_normal : NULL);
    if (normal != NULL) {
        bl_combine(&formula->covectors, plain_normal, normal);
        double stretch = bl_normalise(n, normal);
        if (ceiling > 0 && *chance * ceiling > stretch) {
            return false;
        }
    }
    bl_combine(&formula->axes, plain_point, point);
    bl_along(n, formula->origin, 1, point, point);
    return true;
}

/* The first `count` attempts on a body that is one solid, which finishes them together. None fails.
 */
static void draw_together(const bl_direct *direct, const bl_attempts *attempts, size_t count)
{
    const bl_solid *solid = direct->formula->factors->solid;
    size_t n = solid->variables;
    size_t facets[BL_BATCH_WIDTH];
    size_t patch = direct->on_boundary ? direct->patches.cells[0].items[0] : BL_INSIDE;
    double *normals = direct->on_boundary ? attempts->normals : NULL;
    for (size_t c = 0; c < count; c++) {
        double *uniform = attempts->uniform + c * attempts->stride;
        bl_ingredients from = {uniform + leading_uniforms(direct),
                               attempts->gaussian + c * attempts->stride,
                               attempts->work + c * direct->work};
        patch = direct->patches.count > 1 ? bl_alias_pick(&direct->patches, uniform) : patch;
        facets[c] = solid->draw(solid, patch, &from, attempts->points + c * n,
                                normals ? normals + c * n : NULL);
    }
    solid->finish(solid, count, attempts->points, attempts->work, direct->work);
    for (size_t c = 0; c < count; c++) {
        bl_settle_point(direct->body, facets[c], attempts->points + c * n);
        if (attempts->facets != NULL) {
            attempts->facets[c] = facets[c];
        }
    }
}

uint32_t bl_direct_attempt(const bl_direct *direct, const bl_attempts *attempts, uint32_t wanted)
{
    const bl_formula *formula = direct->formula;
    if (formula->count == 1 && formula->origin == NULL && formula->factors->solid->finish != NULL) {
        draw_together(direct, attempts, (size_t)__builtin_popcount(wanted));
        return 0;
    }
    const billiard_body *body = direct->body;
    size_t n = body->info.variables, leading = leading_uniforms(direct);
    bool mapped = formula->origin != NULL, has_flat_faces = body->least != NULL;
    double *normals = direct->on_boundary ? attempts->normals : NULL;
    size_t patch = direct->on_boundary ? direct->patches.cells[0].items[0] : BL_INSIDE;
    uint32_t failed = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        size_t c = (size_t)__builtin_ctz(wanted), facet;
        double *uniform = attempts->uniform + c * attempts->stride;
        bl_ingredients from = {uniform + leading, attempts->gaussian + c * attempts->stride,
                               attempts->work};
        double *point = attempts->points + c * n, *normal = normals ? normals + c * n : NULL;
        patch = direct->patches.count > 1 ? bl_alias_pick(&direct->patches, uniform) : patch;
        if (!mapped) {
            facet = draw_factors(direct, patch, &from, point, normal);
        } else if (!draw_mapped(direct, patch, uniform + leading - (leading > 0), &from, point,
                                &facet, normal)) {
            failed |= UINT32_C(1) << c;
            continue;
        }
        facet = direct->on_boundary ? facet : BILLIARD_NO_FACET;
        if (has_flat_faces) {
            bl_settle_point(body, facet, point);
        }
        if (attempts->facets != NULL) {
            attempts->facets[c] = facet;
        }
    }
    return failed;
}
