/* The public calls for many rays, and the route that takes them one at a time. */
#include "rays/ray_batch.h"
#include "kernel/magnitudes.h"
#include "rays/keyed.h"
#include <math.h>

void bl_fail_ray(bl_ray_batch *batch, size_t ray, const billiard_error *cause)
{
    if (batch->failures++ == 0) {
        batch->first_failure = ray;
        batch->cause = *cause;
    }
    if (batch->rays.status != NULL) {
        batch->rays.status[ray] = cause->status;
    }
}

static void write_vector(double *vectors, size_t n, size_t ray, const double *vector)
{
    for (size_t j = 0; vectors != NULL && j < n; j++) {
        vectors[ray * n + j] = vector != NULL ? vector[j] : 0;
    }
}

static void write_result(const bl_ray_batch *batch, size_t ray, const bl_ray_result *result)
{
    const billiard_hits *hits = &batch->hits;
    size_t n = batch->query.tracer.body->info.variables;
    bool on_face = result->hit.facet != BILLIARD_NO_FACET;
    if (hits->distance != NULL) {
        hits->distance[ray] = result->hit.distance;
    }
    if (hits->facet != NULL) {
        hits->facet[ray] = result->hit.facet;
    }
    if (hits->exit_distance != NULL) {
        hits->exit_distance[ray] = result->exit.distance;
    }
    if (hits->exit_facet != NULL) {
        hits->exit_facet[ray] = result->exit.facet;
    }
    write_vector(hits->point, n, ray,
                 on_face ? result->point : bl_ray_vector(batch, batch->rays.x, ray));
    write_vector(hits->normal, n, ray, on_face ? result->normal : NULL);
}

void bl_write_miss(const bl_ray_batch *batch, size_t ray)
{
    const billiard_hit none = {.distance = INFINITY, .facet = BILLIARD_NO_FACET};
    write_result(batch, ray, &(bl_ray_result){.hit = none, .exit = none});
}

static billiard_status trace_ray(bl_ray_batch *batch, size_t ray, double *normal, bool *on_face,
                                 billiard_error *error)
{
    bl_query query = batch->query;
    double *x = bl_ray_vector(batch, batch->rays.x, ray);
    bl_ray_result result = {.normal = normal};
    BL_TRY(bl_take_vectors(&query.tracer, 1, &result.point, error));
    BL_TRY(bl_query_ray(query, batch->task == BL_ENTER ? bl_trace_entry : bl_trace_exit, x,
                        bl_ray_vector(batch, batch->rays.v, ray), &result, error));
    write_result(batch, ray, &result);
    *on_face = result.hit.facet != BILLIARD_NO_FACET;
    if (*on_face && batch->task == BL_BOUNCE) {
        memcpy(x, result.point, query.tracer.body->info.variables * sizeof *x);
    }
    return BILLIARD_OK;
}

static billiard_status take_normal(const bl_ray_batch *batch, size_t ray, double *normal,
                                   bool *given, billiard_error *error)
{
    size_t n = batch->query.tracer.body->info.variables;
    memcpy(normal, batch->normals + ray * n, n * sizeof *normal);
    if (bl_any_reaches(n, normal, BL_ORDINARY_POINT)) {
        BL_TRY(bl_check_finite("normal", normal, n, error));
        return BL_FAIL(error, BILLIARD_ERROR_ARGUMENT, "normal is too long");
    }
    *given = bl_normalise(n, normal) > 0;
    return BILLIARD_OK;
}

bool bl_run_ray(bl_ray_batch *batch, size_t ray, double *normal)
{
    billiard_error cause;
    billiard_status status;
    bool has_normal = false;
    const bl_tracer *tracer = &batch->query.tracer;
    /* A warm start would make the last digits depend on the ray before. */
    if (tracer->scratch != NULL && tracer->body->shape != NULL) {
        memset(tracer->scratch, 0, tracer->body->shape->scratch_bytes);
    }
    if (batch->task == BL_CONTAINS) {
        batch->inside[ray] = false;
        status = bl_query_contains(batch->query, bl_ray_vector(batch, batch->rays.x, ray),
                                   &batch->inside[ray], &cause);
    } else if (batch->task == BL_SCATTER) {
        status = take_normal(batch, ray, normal, &has_normal, &cause);
    } else {
        status = trace_ray(batch, ray, normal, &has_normal, &cause);
        if (status != BILLIARD_OK) {
            bl_write_miss(batch, ray);
        }
    }
    if (status != BILLIARD_OK) {
        bl_fail_ray(batch, ray, &cause);
    }
    return has_normal && (batch->task == BL_BOUNCE || batch->task == BL_SCATTER);
}

static void draw_direction(bl_ray_batch *batch, size_t ray, const double *normal, double *room)
{
    const billiard_rays *rays = &batch->rays;
    uint64_t *bounces = bl_ray_word(batch, rays->bounces, ray);
    bl_keyed_rng keyed;
    billiard_error cause;
    bl_keyed_rng_start(&keyed, rays->seed, *bl_ray_word(batch, rays->particle, ray), *bounces);
    if (bl_query_direction(batch->query, &keyed.rng, batch->law, normal, room, &cause) !=
        BILLIARD_OK) {
        bl_fail_ray(batch, ray, &cause);
        return;
    }
    memcpy(bl_ray_vector(batch, rays->v, ray), room,
           batch->query.tracer.body->info.variables * sizeof *room);
    ++*bounces;
}

static billiard_status take_rays(bl_ray_batch *batch, const billiard_rays *given,
                                 billiard_error *error)
{
    const billiard_rays *rays = &batch->rays;
    size_t packed = batch->query.tracer.body->info.variables * sizeof(double);
    bool draws = batch->task == BL_BOUNCE || batch->task == BL_SCATTER;
    BL_REQUIRE(given != NULL, error, "rays is NULL");
    BL_TRY(bl_read_sized("rays", given, &batch->rays, sizeof batch->rays, error));
    if (rays->count == 0) {
        return BILLIARD_OK;
    }
    BL_REQUIRE(rays->x != NULL || batch->task == BL_SCATTER, error, "rays.x is NULL");
    BL_REQUIRE(rays->v != NULL || batch->task == BL_CONTAINS, error, "rays.v is NULL");
    BL_REQUIRE(!draws || rays->x != rays->v, error, "rays.x and rays.v must be different arrays");
    BL_REQUIRE(!draws || (rays->particle != NULL && rays->bounces != NULL), error,
               "random directions need rays.particle and rays.bounces");
    BL_REQUIRE(
        rays->stride == 0 || (rays->stride >= packed && rays->stride % _Alignof(double) == 0),
        error, "rays.stride is %zu, but must be 0 or the bytes from one particle to the next",
        rays->stride);
    BL_REQUIRE(batch->task != BL_CONTAINS || batch->inside != NULL, error, "inside is NULL");
    BL_REQUIRE(batch->task != BL_SCATTER || batch->normals != NULL, error, "normals is NULL");
    batch->vector_stride = rays->stride > 0 ? rays->stride : packed;
    batch->word_stride = rays->stride > 0 ? rays->stride : sizeof(uint64_t);
    return BILLIARD_OK;
}

static billiard_status take_hits(bl_ray_batch *batch, const billiard_hits *given,
                                 billiard_error *error)
{
    BL_REQUIRE(given != NULL || (batch->task != BL_INTERSECT && batch->task != BL_ENTER), error,
               "hits is NULL");
    BL_TRY(bl_read_sized("hits", given, &batch->hits, sizeof batch->hits, error));
    BL_REQUIRE(batch->task == BL_ENTER ||
                   (batch->hits.exit_distance == NULL && batch->hits.exit_facet == NULL),
               error, "only billiard_rays_enter() fills hits.exit_distance and hits.exit_facet");
    const double *x = batch->rays.x;
    const double *v = batch->rays.v;
    const double *point = batch->hits.point;
    const double *normal = batch->hits.normal;
    BL_REQUIRE((point == NULL || (point != x && point != v)) &&
                   (normal == NULL || (normal != x && normal != v)),
               error, "hits.point and hits.normal must not be the arrays of rays");
    return BILLIARD_OK;
}

static billiard_status run_all(bl_ray_batch *batch, billiard_error *error)
{
    const billiard_info *info = &batch->query.tracer.body->info;
    size_t count = batch->rays.count;
    double *room;
    BL_TRY(bl_take_vectors(&batch->query.tracer, 2, &room, error));
    for (size_t ray = 0; batch->rays.status != NULL && ray < count; ray++) {
        batch->rays.status[ray] = BILLIARD_OK;
    }
    bool spatial = info->variables == 3 && info->dimension == 3;
    for (size_t ray = 0; ray < count; ray += spatial ? BL_PACKET : 1) {
        if (spatial) {
            bl_run_packet(batch, ray, count - ray < BL_PACKET ? count - ray : BL_PACKET);
        } else if (bl_run_ray(batch, ray, room)) {
            draw_direction(batch, ray, room, room + info->variables);
        }
    }
    if (batch->failures > 0) {
        return BL_FAIL(error, batch->cause.status, "%zu of %zu rays failed, first ray %zu: %s",
                       batch->failures, count, batch->first_failure, batch->cause.message);
    }
    return BILLIARD_OK;
}

static billiard_status run(bl_ray_batch *batch, const billiard_body *body,
                           const billiard_rays *rays, const billiard_hits *hits,
                           billiard_workspace *workspace, billiard_error *error)
{
    double local[BL_LOCAL_SPARE];
    BL_TRY(bl_query_start(&batch->query, body, workspace, local, error));
    BL_TRY(take_rays(batch, rays, error));
    BL_TRY(take_hits(batch, hits, error));
    return run_all(batch, error);
}

billiard_status billiard_rays_contains(const billiard_body *body, const billiard_rays *rays,
                                       bool *inside, billiard_workspace *workspace,
                                       billiard_error *error)
{
    return run(&(bl_ray_batch){.task = BL_CONTAINS, .inside = inside}, body, rays, NULL, workspace,
               error);
}

billiard_status billiard_rays_intersect(const billiard_body *body, const billiard_rays *rays,
                                        const billiard_hits *hits, billiard_workspace *workspace,
                                        billiard_error *error)
{
    return run(&(bl_ray_batch){.task = BL_INTERSECT}, body, rays, hits, workspace, error);
}

billiard_status billiard_rays_enter(const billiard_body *body, const billiard_rays *rays,
                                    const billiard_hits *hits, billiard_workspace *workspace,
                                    billiard_error *error)
{
    return run(&(bl_ray_batch){.task = BL_ENTER}, body, rays, hits, workspace, error);
}

billiard_status billiard_rays_bounce(const billiard_body *body, const billiard_rays *rays,
                                     const billiard_hits *hits, billiard_workspace *workspace,
                                     billiard_error *error)
{
    return run(&(bl_ray_batch){.task = BL_BOUNCE, .law = BILLIARD_COSINE}, body, rays, hits,
               workspace, error);
}

billiard_status billiard_rays_scatter(const billiard_body *body, const billiard_rays *rays,
                                      billiard_law law, const double *normals,
                                      billiard_workspace *workspace, billiard_error *error)
{
    BL_REQUIRE((unsigned)law <= BILLIARD_UNIFORM_TWO_SIDED, error, "there is no law %d", (int)law);
    return run(&(bl_ray_batch){.task = BL_SCATTER, .law = law, .normals = normals}, body, rays,
               NULL, workspace, error);
}
