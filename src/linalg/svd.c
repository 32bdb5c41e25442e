#include "linalg/svd.h"
#include "core/pool.h"

void dgesdd_(const char *job, const int *m, const int *n, double *a, const int *lda, double *s,
             double *u, const int *ldu, double *vt, const int *ldvt, double *work, const int *lwork,
             int *iwork, int *info, size_t job_length);

billiard_status bl_principal_axes(size_t n, double *a, size_t stride, double *values,
                                  billiard_error *error)
{
    /* LAPACK sees the transpose, and writes its left vectors over it. */
    int order = (int)n;
    int leading = (int)stride;
    int room = 5 * order * order + 140 * order;
    int info = 0;
    bl_pool pool = {0};
    double *other = BL_NEW(&pool, double, (n * n));
    double *work = BL_NEW(&pool, double, (size_t)room);
    int *integers = BL_NEW(&pool, int, 8 * n);
    bool failed = pool.failed;
    if (!failed) {
        dgesdd_("O", &order, &order, a, &leading, values, other, &order, other, &order, work, &room,
                integers, &info, 1);
    }
    bl_pool_free(&pool);
    if (failed) {
        return BL_NO_MEMORY(error);
    }
    if (info != 0) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the principal axes could not be found");
    }
    return BILLIARD_OK;
}
