#include "walk/rounded/problem.h"

bl_problem *bl_problem_new(void)
{
    bl_pool pool = {0};
    bl_problem *problem = BL_NEW(&pool, bl_problem, 1);
    if (problem != NULL) {
        problem->pool = pool;
        problem->references = 1;
    }
    return problem;
}

void bl_problem_free(bl_problem *problem)
{
    if (problem != NULL && --problem->references == 0) {
        bl_pool_free(&problem->pool);
    }
}

billiard_status bl_problem_complete(bl_problem *problem, const billiard_body *body,
                                    const bl_density *density, billiard_error *error)
{
    const bl_frame *frame = &problem->rounded.frame;
    BL_TRY(bl_tables_new(&problem->pool, &problem->rounded, &problem->tables, error));
    problem->uniform = bl_target_of_general(body, frame, NULL);
    return bl_target_new(&problem->pool, body, frame, density, &problem->target, error);
}
