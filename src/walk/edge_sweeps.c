/* Coordinate hit-and-run in a polytope, along axes on which a step touches few rows. Only the
 * tuning is its own: what it offers is a transition of that walk. */
#include "body/polytope/polytope.h"
#include "rounding/edges.h"
#include "walk/coordinate.h"
#include "walk/tuning/shared_pilots.h"

#include <math.h>

/* Past this many rows for each dimension, a basis saves too little. */
#define MOST_ROWS 2

/* A matrix is sparse if at most one entry in this many is not zero. */
#define SPARSE 8

/* A tuned flight costs about this many times the least, so dearer sweeps are given up. */
#define USUAL_FLIGHT 8

/* Nothing beats this many sweeps for each draw by much. */
#define IDEAL_SWEEPS 2

/* The pilots start together at the centre, and leave it in this many sweeps. A direction that is
 * slower shows as a drift. */
#define SKIPPED_SWEEPS 8

typedef enum axes_kind { AS_ROUNDED, UNROUNDED, EDGES } axes_kind;

static bool is_sparse(size_t entries, size_t rows, size_t columns)
{
    return SPARSE * entries <= rows * columns;
}

static bool is_promising(const billiard_body *body, axes_kind kind)
{
    const bl_matrix *normals = &body->region.slabs.normals;
    const bl_polytope *given = body->polytope;
    if (kind == EDGES) {
        return normals->rows <= MOST_ROWS * normals->columns;
    }
    if (is_sparse(bl_count_entries(normals), normals->rows, normals->columns)) {
        return kind == AS_ROUNDED;
    }
    return kind == UNROUNDED && given != NULL && given->rows.variables == normals->columns &&
           is_sparse(bl_rows_entries(&given->rows), given->rows.count, given->rows.variables);
}

static billiard_status turn_to_edges(bl_pilots *pilots, billiard_error *error)
{
    bl_pool scratch = {0};
    bl_matrix axes;
    billiard_status status =
        bl_find_edges(&scratch, &pilots->problem->rounded.region.slabs, &axes, error);
    status = status == BILLIARD_OK ? bl_pilots_turn(pilots, &axes, error) : status;
    bl_pool_free(&scratch);
    return status;
}

static billiard_status try_axes(bl_warmup *warmup, axes_kind kind, double rival, bl_pilots **pilots,
                                bl_tuned *tuned, billiard_error *error)
{
    BL_TRY(bl_pilots_new(pilots, warmup, error));
    BL_TRY(kind == UNROUNDED ? bl_pilots_unround(*pilots, error) : BILLIARD_OK);
    BL_TRY(kind == EDGES ? turn_to_edges(*pilots, error) : BILLIARD_OK);
    return bl_tune_sweeps(*pilots, SKIPPED_SWEEPS, rival, tuned, error);
}

static bool applies(const bl_request *request)
{
    return request->density == NULL && !request->options->no_rounding &&
           request->body->info.dimension > 0;
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *best, billiard_error *error)
{
    static const axes_kind kinds[] = {AS_ROUNDED, UNROUNDED, EDGES};
    const billiard_body *body = warmup->request.body;
    bool worthwhile;
    BL_TRY(bl_round_if_worthwhile(warmup, rival, &worthwhile, error));
    if (!worthwhile || body->region.curved != NULL || !body->rounded) {
        return BILLIARD_OK;
    }
    rival = fmin(rival, USUAL_FLIGHT * bl_least_flight(body) + bl_output_work(&body->frame));
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        bool ideal = best->mixes && best->thin <= IDEAL_SWEEPS * body->info.dimension;
        if (ideal || !is_promising(body, kinds[k])) {
            continue;
        }
        bl_pilots *pilots;
        bl_tuned trial = {0};
        billiard_status status = try_axes(warmup, kinds[k], rival, &pilots, &trial, error);
        bl_pilots_free(pilots);
        bool wins = status == BILLIARD_OK && trial.mixes && trial.work_per_ess < rival;
        bl_withdraw(wins ? best : &trial);
        BL_TRY(status);
        if (wins) {
            *best = trial;
            rival = trial.work_per_ess;
        }
    }
    return BILLIARD_OK;
}

const bl_walk bl_edge_sweeps = {.name = "edge-sweeps",
                                .number = BILLIARD_COORDINATE_HIT_AND_RUN,
                                .is_variant = true,
                                .inside = true,
                                .applies = applies,
                                .tune = tune};
