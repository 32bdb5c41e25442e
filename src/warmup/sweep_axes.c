#include "warmup/sweep_axes.h"

#include "body/polytope/polytope.h"
#include "rounding/edges.h"

/* Past this many rows for each dimension, a basis saves too little. */
#define MOST_ROWS 2

typedef enum chart_kind { AS_IT_IS, UNROUNDED, EDGES, KINDS } chart_kind;

static bool is_sparse(size_t entries, size_t rows, size_t columns)
{
    return 8 * entries <= rows * columns;
}

static bool is_promising(const bl_pilots *pilots, chart_kind kind)
{
    const bl_matrix *normals = &pilots->problem->rounded.region.slabs.normals;
    const bl_polytope *given = pilots->body->polytope;
    if (kind == EDGES) {
        return normals->rows <= MOST_ROWS * normals->columns;
    }
    if (is_sparse(bl_count_entries(normals), normals->rows, normals->columns)) {
        return kind == AS_IT_IS;
    }
    return kind == UNROUNDED && given != NULL && given->rows.variables == normals->columns &&
           is_sparse(bl_rows_entries(&given->rows), given->rows.count, given->rows.variables);
}

static billiard_status turn_to_edges(bl_pilots *pilots, billiard_error *error)
{
    bl_pool scratch = {0};
    bl_matrix axes;
    double *centre = BL_NEW(&scratch, double, pilots->chains.dimension);
    billiard_status status =
        bl_find_edges(&scratch, &pilots->problem->rounded.region.slabs, &axes, error);
    if (status == BILLIARD_OK) {
        status = bl_pilots_refine(pilots, centre, &axes, true, error);
    }
    bl_pool_free(&scratch);
    return status;
}

/* The pilots start together at the centre, so a slow direction shows as a drift. */
static billiard_status try_chart(bl_candidate *trial, chart_kind kind, double rival,
                                 billiard_error *error)
{
    bl_pilots *pilots = &trial->pilots;
    BL_TRY(kind == UNROUNDED ? bl_pilots_unround(pilots, error) : BILLIARD_OK);
    BL_TRY(kind == EDGES ? turn_to_edges(pilots, error) : BILLIARD_OK);
    bl_rounded_transition guess =
        bl_guess_transition(pilots, &bl_coordinate_hit_and_run, false, &(bl_flight_scales){0});
    BL_TRY(bl_pilots_try(pilots, &guess, 8, 1, error));
    return bl_tune(pilots, &guess, rival, &trial->tuned, error);
}

billiard_status bl_try_sparse_sweeps(bl_pilots *pilots, double rival, bl_candidate *best,
                                     billiard_error *error)
{
    for (chart_kind kind = AS_IT_IS; kind < KINDS; kind++) {
        /* Nothing beats one sweep for each draw by much. */
        bool ideal =
            best->tuned.mixes && best->tuned.transition.tuning.thin <= 2 * pilots->chains.dimension;
        if (ideal || !is_promising(pilots, kind)) {
            continue;
        }
        bl_candidate trial = {0};
        billiard_status status =
            bl_pilots_init(&trial.pilots, pilots->body, pilots->options, error);
        trial.pilots.step = pilots->step;
        if (status == BILLIARD_OK) {
            status = try_chart(&trial, kind, rival, error);
        }
        pilots->step = trial.pilots.step;
        bool wins = status == BILLIARD_OK && trial.tuned.mixes && trial.tuned.work_per_ess < rival;
        bl_pilots_free(wins ? &best->pilots : &trial.pilots);
        BL_TRY(status);
        if (wins) {
            *best = trial;
            rival = trial.tuned.work_per_ess;
        }
    }
    return BILLIARD_OK;
}
