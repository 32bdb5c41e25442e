#include "usage.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

#define DRAWS 64
#define MOST_FACETS 64

const billiard_walk chain_walks[] = {BILLIARD_STOCHASTIC_BILLIARD, BILLIARD_COORDINATE_HIT_AND_RUN,
                                     BILLIARD_HIT_AND_RUN};
const billiard_walk sampler_walks[] = {BILLIARD_STOCHASTIC_BILLIARD, BILLIARD_SPECULAR_BILLIARD,
                                       BILLIARD_COORDINATE_HIT_AND_RUN, BILLIARD_HIT_AND_RUN,
                                       BILLIARD_BILLIARD_WALK};

static const double ones[] = {1, 1, 1, 1};
const billiard_density densities[] = {
    {.size = sizeof(billiard_density), .rate = ones},
    {.size = sizeof(billiard_density), .mean = ones, .deviations = ones},
    {.size = sizeof(billiard_density), .log_density = first_coordinate}};

billiard_domain domain_of(billiard_walk walk)
{
    bool on_boundary = walk == BILLIARD_STOCHASTIC_BILLIARD || walk == BILLIARD_SPECULAR_BILLIARD ||
                       walk == BILLIARD_CHORD_ENDS;
    return on_boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR;
}

static billiard_status fly(tracer *self, const double *direction, billiard_error *error)
{
    billiard_hit hit;
    bool inside;
    BL_TRY(billiard_body_intersect(self->body, self->point, direction, &hit, self->point,
                                   self->workspace, error));
    BL_TRY(billiard_body_contains(self->body, self->point, &inside, self->workspace, error));
    if (!inside) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "a hit is not in the body");
    }
    self->facet = hit.facet;
    return billiard_body_normal(self->body, self->point, hit.facet, self->normal, self->workspace,
                                error);
}

billiard_status start_tracer(tracer *self, const billiard_body *body, billiard_error *error)
{
    billiard_info info;
    double basis[MOST_VARIABLES * MOST_VARIABLES];
    *self = (tracer){.body = body};
    BL_TRY(billiard_body_info(body, &info, error));
    BL_TRY(billiard_body_basis(body, basis, error));
    BL_TRY(billiard_workspace_new(&self->workspace, body, error));
    memcpy(self->point, info.interior_point, info.variables * sizeof(double));
    return fly(self, basis, error);
}

billiard_status step_tracer(tracer *self, const gsl_rng *rng, billiard_error *error)
{
    double direction[MOST_VARIABLES];
    BL_TRY(
        billiard_body_direction(self->body, rng, BILLIARD_COSINE, self->normal, direction, error));
    return fly(self, direction, error);
}

static billiard_status draw(billiard_sampler *sampler, size_t variables, billiard_domain domain,
                            billiard_error *error)
{
    double points[DRAWS * MOST_VARIABLES];
    billiard_rank_statistics statistics[MOST_VARIABLES];
    billiard_diagnostics diagnostics;
    billiard_settings settings;
    billiard_run run = {.size = sizeof run,
                        .count = DRAWS,
                        .normals = domain == BILLIARD_BOUNDARY,
                        .sink = discard};
    BL_TRY(billiard_sampler_draw(sampler, DRAWS, points, error));
    BL_TRY(billiard_sampler_run(sampler, &run, error));
    BL_TRY(billiard_sampler_settings(sampler, &settings, error));
    BL_TRY(billiard_sampler_diagnose(sampler, &diagnostics, NULL, NULL, error));
    return billiard_rank_diagnose(variables, settings.chains, DRAWS, points, statistics, error);
}

billiard_status sample(const billiard_body *body, billiard_domain domain,
                       const billiard_options *options, billiard_error *error)
{
    billiard_sampler *sampler;
    BL_TRY(billiard_sampler_new(&sampler, body, domain, options, error));
    billiard_status status = draw(sampler, billiard_body_variables(body), domain, error);
    billiard_sampler_free(sampler);
    return status;
}

typedef struct handles {
    billiard_plan *plan, *loaded_plan;
    billiard_sampler *sampler, *loaded_sampler;
    void *saved_plan, *checkpoint;
} handles;

static billiard_status pass_on(handles *h, const billiard_body *body, billiard_domain domain,
                               const billiard_options *options, billiard_error *error)
{
    size_t size;
    double point[MOST_VARIABLES];
    BL_TRY(billiard_plan_new(&h->plan, body, domain, options, error));
    BL_TRY(billiard_plan_save(h->plan, &h->saved_plan, &size, error));
    BL_TRY(billiard_plan_load(&h->loaded_plan, body, h->saved_plan, size, options, error));
    BL_TRY(billiard_sampler_from_plan(&h->sampler, h->loaded_plan, options, error));
    BL_TRY(billiard_sampler_draw(h->sampler, 1, point, error));
    BL_TRY(billiard_sampler_save(h->sampler, &h->checkpoint, &size, error));
    BL_TRY(billiard_sampler_load(&h->loaded_sampler, body, h->checkpoint, size, options, error));
    return draw(h->loaded_sampler, billiard_body_variables(body), domain, error);
}

billiard_status resume(const billiard_body *body, billiard_domain domain,
                       const billiard_options *options, billiard_error *error)
{
    handles h = {0};
    billiard_status status = pass_on(&h, body, domain, options, error);
    billiard_plan_free(h.plan);
    billiard_plan_free(h.loaded_plan);
    billiard_sampler_free(h.sampler);
    billiard_sampler_free(h.loaded_sampler);
    free(h.saved_plan);
    free(h.checkpoint);
    return status;
}

billiard_status measure(const billiard_body *body, billiard_domain domain,
                        const billiard_options *options, billiard_error *error)
{
    billiard_measures measures;
    billiard_estimate mean, shares[MOST_FACETS];
    billiard_info info;
    BL_TRY(billiard_body_info(body, &info, error));
    BL_REQUIRE(info.facet_numbers <= MOST_FACETS, error, "the test has no room for the shares");
    billiard_options own = *options;
    own.chains = 0;
    options = &own;
    BL_TRY(billiard_mean(body, domain, first_coordinate, NULL, 10, options, &mean, error));
    return domain == BILLIARD_BOUNDARY ? billiard_facet_shares(body, 0.2, options, shares, error)
                                       : billiard_measure(body, 0.5, options, &measures, error);
}
