/* The boundary of a sparse polytope, by the method of sparse/chord_ends.h. */
#include "walk/sparse/slopes.h"
#include "walk/sparse/tune_sweeps.h"

#include <math.h>

/* A draw starts as this many Metropolis moves, so that few draws follow only refusals. */
#define FIRST_MOVES 3

/* A walk that needs more moves to a draw does not mix. */
#define MOST_MOVES 10000

extern const bl_walk bl_chord_ends_walk;

static bool applies(const bl_request *request)
{
    const billiard_body *body = request->body;
    bool is_wanted = request->options->walk == BILLIARD_CHORD_ENDS && body->standard_form != NULL &&
                     body->info.dimension > 0;
    return request->density == NULL && (is_wanted || bl_suits_sparse_walks(request));
}

static billiard_status go_to_boundary(bl_sparse_pilots *pilots, bl_thinning_search *search,
                                      bl_tuned *tuned, billiard_error *error)
{
    bl_sparse_transition *transition = pilots->transition;
    double *weights =
        BL_NEW(&transition->base.pool, double, bl_target_columns(&transition->target));
    BL_TRY(weights == NULL ? BL_NO_MEMORY(error)
                           : bl_find_slopes(transition->body->standard_form, &pilots->progress,
                                            weights, error));
    bl_weigh_chord_ends(&transition->table, weights);
    size_t stretch = tuned->thin / (2 * FIRST_MOVES);
    size_t least = transition->table.lines.count;
    transition->ends = (bl_chord_ends){weights, stretch > least ? stretch : least};
    tuned->thin = FIRST_MOVES;
    if (!tuned->mixes) {
        return BILLIARD_OK;
    }
    bl_trial first;
    search->most = MOST_MOVES;
    search->output_work += 2 * bl_sparse_pass_work(transition);
    BL_TRY(bl_sparse_trial(pilots, tuned->thin, 0, &first, error));
    return bl_find_thinning(search, first, tuned, error);
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    return bl_tune_sparse_walk(&bl_chord_ends_walk, go_to_boundary, warmup, rival, tuned, error);
}

const bl_walk bl_chord_ends_walk = {.name = "chord-ends",
                                    .number = BILLIARD_CHORD_ENDS,
                                    .on_boundary = true,
                                    .applies = applies,
                                    .tune = tune,
                                    .batch = &bl_sparse_batch_ops,
                                    .advance = bl_sparse_advance,
                                    .save = bl_sparse_save,
                                    .load = bl_sparse_load};
