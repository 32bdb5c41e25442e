#include "body/run_qhull.h"

#define COMMAND_BYTES 64

billiard_status bl_run_qhull(const char *options, size_t dimension, size_t count,
                             const double *points, bl_hull_reader *read, void *data,
                             billiard_error *error)
{
    bl_pool pool = {0};
    qhT *qh = BL_NEW(&pool, qhT, 1);
    /* Without a stream of its own, Qhull writes to standard error. */
    FILE *messages = pool.failed ? NULL : fmemopen(NULL, 1, "w");
    if (messages == NULL) {
        bl_pool_free(&pool);
        return BL_NO_MEMORY(error);
    }
    char command[COMMAND_BYTES];
    snprintf(command, sizeof command, "qhull %s", options);
    qh_zero(qh, messages);
    /* Qhull copies points that it does not own before it changes them. */
    int code = qh_new_qhull(qh, (int)dimension, (int)count, (double *)points, False, command, NULL,
                            messages);
    billiard_status status = code == qh_ERRnone ? read(qh, data, error) : BILLIARD_OK;
    int blocks_left, bytes_left;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &blocks_left, &bytes_left);
    (void)fclose(messages);
    bl_pool_free(&pool);
    return code == qh_ERRmem ? BL_NO_MEMORY(error) : status;
}
