#include "linalg/saved_matrix.h"
#include "walk/rounded/rounded_walk.h"

#include <math.h>

static void put_slabs(bl_writer *writer, const bl_slabs *slabs)
{
    size_t count = slabs->normals.rows;
    bl_put_word(writer, count);
    for (size_t i = 0; i < count; i++) {
        bl_put_numbers(writer, bl_row(&slabs->normals, i), slabs->normals.columns);
    }
    bl_put_numbers(writer, slabs->lower, count);
    bl_put_numbers(writer, slabs->upper, count);
    bl_put_indices(writer, slabs->lower_facet, count);
    bl_put_indices(writer, slabs->upper_facet, count);
}

bl_slabs bl_get_slabs(bl_reader *reader, bl_pool *pool, const billiard_body *body)
{
    size_t dimension = body->info.dimension;
    size_t count = bl_get_count(reader, 0, SIZE_MAX);
    if (!bl_reader_has(reader, count, dimension + 4)) {
        return (bl_slabs){0};
    }
    bl_slabs slabs = bl_slabs_new(pool, count, dimension);
    for (size_t i = 0; bl_reader_check_pool(reader, pool) && i < count; i++) {
        bl_get_numbers(reader, bl_row(&slabs.normals, i), dimension);
    }
    bl_get_bounds(reader, slabs.lower, count, -INFINITY);
    bl_get_numbers(reader, slabs.upper, count);
    bl_get_indices(reader, slabs.lower_facet, count, body->info.facet_numbers + 1);
    bl_get_indices(reader, slabs.upper_facet, count, body->info.facet_numbers + 1);
    return slabs;
}

void bl_rounded_save(const bl_transition *transition, bl_writer *writer)
{
    const bl_rounded_transition *self = (const bl_rounded_transition *)transition;
    const bl_frame *frame = &self->problem->rounded.frame;
    bl_put_numbers(writer, frame->origin, frame->axes.columns);
    bl_put_matrix(writer, &frame->axes);
    bl_put_matrix(writer, &frame->basis);
    bl_put_matrix(writer, &frame->inverse);
    put_slabs(writer, &self->problem->rounded.region.slabs);
    bl_put_factors(writer, self->target);
    bl_put_number(writer, self->tuning.time);
    bl_put_word(writer, self->tuning.limit);
    bl_put_word(writer, self->tuning.kicks);
    bl_put_number(writer, self->tuning.leg);
}

/* The tables come from our own kernels, so they get the bits that they had. */
static billiard_status rebuild(bl_problem *problem, billiard_error *error)
{
    bl_target target = problem->target;
    problem->rounded.region.dimension = target.body->info.dimension;
    BL_TRY(bl_rounded_link(&problem->pool, target.body, &problem->rounded, error));
    BL_TRY(bl_problem_complete(problem, target.body, NULL, error));
    problem->target = target;
    return BILLIARD_OK;
}

billiard_status bl_rounded_revive(const bl_walk *walk, bl_problem *problem, bl_tuning tuning,
                                  const bl_reader *reader, bl_transition **transition,
                                  billiard_error *error)
{
    billiard_status status = bl_reader_status(reader, error);
    status = status == BILLIARD_OK ? rebuild(problem, error) : status;
    if (status == BILLIARD_OK) {
        bl_rounded_transition revived = bl_rounded_transition_of(walk, problem);
        revived.tuning = tuning;
        *transition = (bl_transition *)bl_rounded_keep(&revived);
        status = *transition != NULL ? BILLIARD_OK : BL_NO_MEMORY(error);
    }
    bl_problem_free(problem);
    return status;
}

billiard_status bl_rounded_load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                                bl_transition **transition, billiard_error *error)
{
    const billiard_body *body = request->body;
    bl_problem *problem = bl_problem_new();
    if (problem == NULL) {
        return BL_NO_MEMORY(error);
    }
    bl_pool *pool = &problem->pool;
    bl_frame *frame = &problem->rounded.frame;
    frame->origin = bl_get_vector(reader, pool, body->info.variables);
    frame->axes = bl_get_matrix(reader, pool, body->info.dimension, body->info.variables);
    frame->basis = bl_get_matrix(reader, pool, body->info.dimension, body->info.variables);
    frame->inverse = bl_get_matrix(reader, pool, body->info.dimension, body->info.dimension);
    problem->rounded.region.slabs = bl_get_slabs(reader, pool, body);
    problem->target = bl_target_of_general(body, frame, request->density);
    bl_get_factors(reader, pool, &problem->target);
    bl_tuning tuning;
    tuning.time = bl_get_number(reader);
    tuning.limit = bl_get_count(reader, 0, SIZE_MAX);
    tuning.kicks = bl_get_count(reader, 1, BILLIARD_MAX_THIN);
    tuning.leg = bl_get_number(reader);
    return bl_rounded_revive(walk, problem, tuning, reader, transition, error);
}
