/* One call on many rays. */
#ifndef BL_RAYS_RAY_BATCH_H
#define BL_RAYS_RAY_BATCH_H

#include "rays/query.h"
#include <billiard/rays.h>

typedef enum bl_ray_task { BL_CONTAINS, BL_INTERSECT, BL_ENTER, BL_BOUNCE, BL_SCATTER } bl_ray_task;

typedef struct bl_ray_batch {
    bl_ray_task task;
    bl_query query;
    billiard_rays rays;
    size_t vector_stride, word_stride; /* In bytes, from one ray's to the next's. */
    billiard_hits hits;
    bool *inside;
    billiard_law law;
    const double *normals;

    size_t failures, first_failure;
    billiard_error cause; /* Of the first failure. */
} bl_ray_batch;

static inline double *bl_ray_vector(const bl_ray_batch *batch, double *vectors, size_t ray)
{
    return (double *)(void *)((char *)vectors + ray * batch->vector_stride);
}

static inline uint64_t *bl_ray_word(const bl_ray_batch *batch, const uint64_t *words, size_t ray)
{
    return (uint64_t *)(void *)((char *)words + ray * batch->word_stride);
}

/* Records a ray's failure. */
void bl_fail_ray(bl_ray_batch *batch, size_t ray, const billiard_error *cause);

/* Does the task for one ray, but for drawing a direction, and writes its results. Returns whether
 * it needs a direction, and then has left the normal for that in `normal`. */
bool bl_run_ray(bl_ray_batch *batch, size_t ray, double *normal);

/* Writes the results of a ray that meets no face. */
void bl_write_miss(const bl_ray_batch *batch, size_t ray);

/* Does the task for up to BL_PACKET rays in three dimensions. */
void bl_run_packet(bl_ray_batch *batch, size_t first, size_t count);

#endif
