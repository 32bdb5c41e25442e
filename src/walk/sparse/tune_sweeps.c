#include "walk/sparse/tune_sweeps.h"

#include "walk/costs.h"
#include "walk/sparse/choose_lines.h"
#include "walk/sparse/visits.h"

#include <math.h>

/* In fewer dimensions a dense step costs no more than a sparse one. */
#define LEAST_DIMENSION 16

/* Rows are sparse if a column has at most this many entries on average. */
#define MOST_ENTRIES_PER_COLUMN 12

/* Past this dimension the dense walks take minutes to prepare, so any rows are worth a try. */
#define LARGE_DIMENSION 2000

/* The operations that the search for lines may take: for each entry of the rows and each column,
 * and in all. Past the second, the lines would fill gigabytes. */
#define SEARCH_PER_ENTRY 1000
#define MOST_SEARCH 1e8

/* A tuned dense walk costs about this many times the least flight, so dearer sweeps are given up.
 * A density, or the boundary, makes flights dearer. */
#define USUAL_FLIGHT 8
#define USUAL_OTHER_FLIGHT 32

/* Sweeps that cost less than this many least flights leave no other walk worth preparing. */
#define CLEAR_WIN 2
#define CLEAR_WIN_WITH_DENSITY 8

/* Up to this dimension the dense walks take only milliseconds to try, and sometimes win. */
#define SMALL_DIMENSION 128

/* A survey costs at most this much work for each of its draws. */
#define MOST_SURVEY_WORK 2e7

/* The trials after which slow variables are favoured, if they do not mix. */
#define ADAPTING_TRIALS 3
#define MOST_ADAPTING_WORK 2e7

/* Favouring makes up part of a shortfall. A draw's cost grows by this power of it, up to a limit.
 */
#define COST_SHARE 0.7
#define MOST_GROWTH 4

/* The thinning is doubled at most this often while the pilots stay too near the origin. */
#define MOST_DOUBLINGS 3

/* A sweep that needs more steps for each line does not mix. */
#define MOST_STEPS_PER_LINE 1e5

typedef struct tuner {
    bl_sparse_pilots pilots;
    bl_sparse_model model;
    bl_thinning_search search;
    double *demands;
    double cost; /* Of a draw, in the units of bl_line_cost(). */
    size_t thin;
} tuner;

bool bl_suits_sparse_walks(const bl_request *request)
{
    const bl_standard_form *form = request->body->standard_form;
    size_t dimension = request->body->info.dimension;
    return form != NULL && !request->options->no_rounding && dimension >= LEAST_DIMENSION &&
           (bl_sparse_entries(&form->a) <= MOST_ENTRIES_PER_COLUMN * form->a.columns ||
            dimension > LARGE_DIMENSION) &&
           bl_sparse_target_takes(request->density);
}

/* INFINITY if the body is too large for the dense walks to be worth preparing. */
static double least_dense_work(const bl_request *request)
{
    const billiard_info *info = &request->body->info;
    const bl_standard_form *form = request->body->standard_form;
    size_t walls = 0;
    for (size_t j = 0; j < form->a.columns; j++) {
        walls += isfinite(form->lower[j]) || isfinite(form->upper[j]);
    }
    double flight = bl_least_flight_work(walls, info->dimension) +
                    bl_dense_product_work(info->dimension, info->variables);
    return info->dimension > LARGE_DIMENSION ? INFINITY : flight;
}

static double usual_dense_work(const bl_request *request)
{
    bool is_plain = request->density == NULL && request->domain == BILLIARD_INTERIOR;
    return (is_plain ? USUAL_FLIGHT : USUAL_OTHER_FLIGHT) * least_dense_work(request);
}

static billiard_status plan_visits(tuner *t, double cost, billiard_error *error)
{
    bl_sparse_transition *transition = t->pilots.transition;
    t->cost = cost;
    t->thin = bl_plan_visits(&transition->base.pool, &transition->table, t->demands, cost);
    return transition->base.pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static double draw_work(const tuner *t)
{
    return (double)t->thin * bl_sparse_step_work(t->pilots.transition);
}

/* Leaves `demands` NULL if it finds none. */
static billiard_status choose_lines(tuner *t, billiard_error *error)
{
    bl_sparse_transition *transition = t->pilots.transition;
    bl_pool *pool = &transition->base.pool;
    const bl_sparse *a = &transition->target.form.a;
    double size = (double)(bl_sparse_entries(a) + a->columns);
    bl_stream stream = bl_sparse_pilots_stream(&t->pilots);
    bl_line_choice choice;
    BL_TRY(bl_choose_lines(pool, &t->model, fmin(SEARCH_PER_ENTRY * size, MOST_SEARCH), &stream,
                           &choice, error));
    if (!choice.found) {
        return BILLIARD_OK;
    }
    transition->table = bl_line_table_new(pool, &transition->target, &choice.directions);
    t->demands = choice.spreads;
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

/* The model's demands come from steps of 1, which are too short, and so their cost is about that of
 * a real draw. Those of the pilots share that cost out better. */
static billiard_status survey(tuner *t, billiard_error *error)
{
    const bl_sparse_transition *transition = t->pilots.transition;
    const bl_line_table *table = &transition->table;
    bl_sparse_pilots_init(&t->pilots, transition->target.form.first_slack);
    if (t->pilots.pool.failed) {
        return BL_NO_MEMORY(error);
    }
    double share = fmin(1, MOST_SURVEY_WORK / draw_work(t));
    size_t thin = (size_t)fmax(share * (double)t->thin, (double)table->lines.turns);
    BL_TRY(bl_sparse_survey(&t->pilots, thin, error));
    bl_measure_demands(&t->pilots, t->demands);
    bl_set_shifts(table, t->demands);
    return plan_visits(t, fmax(t->cost, bl_cost_of_demands(table, t->demands)), error);
}

static billiard_status thin_out(tuner *t, bl_tuned *tuned, billiard_error *error)
{
    bl_trial trial;
    BL_TRY(bl_sparse_trial(&t->pilots, t->thin, 0, &trial, error));
    for (int i = 0; i < ADAPTING_TRIALS && trial.mixing.draws_per_ess > BL_GOOD_MIXING &&
                    trial.work < fmin(t->search.rival, MOST_ADAPTING_WORK);
         i++) {
        if (i == 0) {
            bl_measure_demands(&t->pilots, t->demands);
        }
        bl_favour_slow_variables(&t->pilots, t->demands);
        BL_TRY(plan_visits(t, t->cost * fmin(pow(bl_shortfall(&trial), COST_SHARE), MOST_GROWTH),
                           error));
        BL_TRY(bl_sparse_trial(&t->pilots, t->thin, 0, &trial, error));
    }
    tuned->thin = t->thin;
    return bl_find_thinning(&t->search, trial, tuned, error);
}

/* Chains that have not left the origin can look well mixed, and so can those of a trial that was
 * shorter than the thinning that it led to. */
static billiard_status disperse(bl_sparse_pilots *pilots, bl_tuned *tuned, billiard_error *error)
{
    bool is_uniform = pilots->warmup->request.density == NULL;
    if (pilots->thin < tuned->thin) {
        BL_TRY(bl_sparse_survey(pilots, tuned->thin, error));
    }
    for (int doublings = 0; is_uniform && !bl_sparse_pilots_are_dispersed(pilots); doublings++) {
        if (doublings == MOST_DOUBLINGS || tuned->thin > BILLIARD_MAX_THIN / 2) {
            tuned->mixes = false;
            break;
        }
        tuned->thin *= 2;
        tuned->work *= 2;
        tuned->work_per_ess *= 2;
        BL_TRY(bl_sparse_survey(pilots, tuned->thin, error));
    }
    return BILLIARD_OK;
}

/* A variable is scaled by its spread inside, since on the boundary it may seldom vary. */
static billiard_status hand_over(const bl_sparse_pilots *pilots, bl_tuned *tuned,
                                 billiard_error *error)
{
    bl_transition *base = &pilots->transition->base;
    const bl_standard_form *form = &pilots->transition->target.form;
    bl_tally tallies[BL_PILOTS];
    tuned->starts = bl_chains_new(&base->pool, BL_PILOTS, base->state_size);
    tuned->centre = BL_COPY(&base->pool, double, form->offset, form->variables);
    tuned->weight = BL_NEW(&base->pool, double, form->variables);
    if (base->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    bl_sparse_batch_ops.store(pilots->batch, tuned->starts.states, tallies);
    for (size_t j = 0; j < form->variables; j++) {
        size_t column = form->column[j];
        if (column != BL_NO_COLUMN) {
            double spread = fabs(form->factor[j]) * sqrt(bl_lane_variance(&pilots->values, column));
            tuned->centre[j] +=
                form->factor[j] * (form->centre[column] + bl_lane_mean(&pilots->values, column));
            tuned->weight[j] = isfinite(1 / spread) ? 1 / spread : 0;
        }
    }
    return BILLIARD_OK;
}

/* Makes the sweep that the model suggests, unless it finds no lines or they look too dear. */
static billiard_status make_sweep(tuner *t, bool *is_made, billiard_error *error)
{
    const bl_request *request = &t->pilots.warmup->request;
    const billiard_body *body = request->body;
    bl_sparse_transition *transition = t->pilots.transition;
    transition->target =
        bl_sparse_target_new(&transition->base.pool, body->standard_form, request->density);
    BL_TRY(transition->base.pool.failed
               ? BL_NO_MEMORY(error)
               : bl_sparse_model_init(&t->model, &transition->target, &t->pilots.progress, error));
    if (transition->target.has_unfit_powers || (request->density != NULL && !t->model.has_factor)) {
        return BILLIARD_OK;
    }
    if (request->density != NULL) {
        BL_TRY(bl_sparse_model_centre(&t->model, body->defect.status == BILLIARD_OK, error));
    }
    BL_TRY(choose_lines(t, error));
    bl_pool_free(&t->model.pool);
    if (t->demands != NULL) {
        bl_set_shifts(&transition->table, t->demands);
        BL_TRY(plan_visits(t, bl_cost_of_demands(&transition->table, t->demands), error));
        *is_made = draw_work(t) <= t->search.rival;
    }
    return BILLIARD_OK;
}

static billiard_status tune(tuner *t, bl_go_on_fn go_on, bl_tuned *tuned, billiard_error *error)
{
    const bl_request *request = &t->pilots.warmup->request;
    bool is_made = false;
    BL_TRY(make_sweep(t, &is_made, error));
    if (!is_made) {
        bl_transition_free(tuned->transition);
        tuned->transition = NULL;
        return BILLIARD_OK;
    }
    BL_TRY(survey(t, error));
    t->search.output_work = bl_delivery_work(2 * request->body->info.variables);
    BL_TRY(thin_out(t, tuned, error));
    BL_TRY(tuned->mixes ? disperse(&t->pilots, tuned, error) : BILLIARD_OK);
    BL_TRY(go_on != NULL ? go_on(&t->pilots, &t->search, tuned, error) : BILLIARD_OK);
    double flights = request->density != NULL ? CLEAR_WIN_WITH_DENSITY : CLEAR_WIN;
    tuned->decisive = tuned->mixes && request->body->info.dimension > SMALL_DIMENSION &&
                      tuned->work_per_ess < flights * least_dense_work(request);
    return hand_over(&t->pilots, tuned, error);
}

billiard_status bl_tune_sparse_walk(const bl_walk *walk, bl_go_on_fn go_on, bl_warmup *warmup,
                                    double rival, bl_tuned *tuned, billiard_error *error)
{
    const bl_request *request = &warmup->request;
    const billiard_options *options = request->options;
    tuner t = {
        .pilots = {.warmup = warmup,
                   .progress = {options->progress, options->progress_data, BILLIARD_WARMING_UP},
                   .transition = bl_sparse_transition_new(walk, request->body)},
        .search = {.run_trial = bl_sparse_trial,
                   .data = &t.pilots,
                   .unit = 1,
                   .most = fmin(MOST_STEPS_PER_LINE * (double)request->body->info.dimension,
                                BILLIARD_MAX_THIN),
                   .rival = options->walk == walk->number && !walk->is_variant
                                ? INFINITY
                                : fmin(rival, usual_dense_work(request))}};
    if (t.pilots.transition == NULL) {
        return BL_NO_MEMORY(error);
    }
    tuned->transition = &t.pilots.transition->base;
    billiard_status status = tune(&t, go_on, tuned, error);
    bl_pool_free(&t.pilots.pool);
    bl_pool_free(&t.model.pool);
    return status;
}
