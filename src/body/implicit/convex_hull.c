/* The constructors of convex hulls and zonotopes. */
#include "body/implicit/cloud.h"
#include "core/guard.h"
#include "core/hash.h"
#include <billiard/shapes.h>

typedef struct description {
    bool is_hull;
    size_t variables, count;
    const double *centre, *vectors;
} description;

static billiard_status check(const description *given, billiard_error *error)
{
    const char *name = given->is_hull ? "points" : "generators";
    BL_TRY(bl_check_count("variables", given->variables, BILLIARD_MAX_VARIABLES, error));
    BL_TRY(bl_check_count(name, given->count, BILLIARD_MAX_ROWS, error));
    if (given->count > BILLIARD_MAX_ENTRIES / given->variables) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "%zu %s of %zu variables are past the limit of %d entries", given->count,
                       name, given->variables, BILLIARD_MAX_ENTRIES);
    }
    if (given->centre) {
        BL_TRY(bl_check_finite("centre", given->centre, given->variables, error));
    }
    return bl_check_finite(name, given->vectors, given->count * given->variables, error);
}

static uint64_t fingerprint(const description *given)
{
    uint64_t hash = bl_hash_bytes(given->variables, given->is_hull ? "hull" : "zone", 4);
    if (given->centre) {
        hash = bl_hash_doubles(hash, given->centre, given->variables);
    }
    return bl_hash_doubles(hash, given->vectors, given->count * given->variables);
}

static billiard_status fill_unlisted(const bl_cloud *cloud, billiard_body *body,
                                     billiard_error *error)
{
    double noise = bl_embedding_noise(&cloud->embedding, (double)cloud->vectors.columns);
    const bl_shape *shape = body ? bl_cloud_shape(&body->pool, cloud, noise) : NULL;
    if (!shape) {
        return BL_NO_MEMORY(error);
    }
    body->least = BL_COPY(&body->pool, double, cloud->least, body->info.variables);
    body->most = BL_COPY(&body->pool, double, cloud->most, body->info.variables);
    /* A hull in Loewner's position can still be far wider in some directions than in others. */
    body->rounded = !cloud->is_hull;
    return bl_embed(&cloud->embedding, shape, body, error);
}

static billiard_status build(bl_pool *pool, const description *given, billiard_body **out,
                             billiard_error *error)
{
    bl_cloud cloud;
    BL_TRY(bl_cloud_new(pool, given->is_hull, given->variables, given->count, given->centre,
                        given->vectors, &cloud, error));
    BL_TRY(bl_cloud_list_facets(pool, &cloud, out, error));
    if (!*out) {
        billiard_body *body = bl_body_new(given->variables);
        BL_TRY(bl_body_finish(body, fill_unlisted(&cloud, body, error), out, error));
    }
    (*out)->fingerprint = fingerprint(given);
    return BILLIARD_OK;
}

static billiard_status construct(billiard_body **body, description given, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_TRY(check(&given, error));
    bl_pool pool = {0};
    BL_GUARD_FLOATING_POINT;
    billiard_status status = build(&pool, &given, body, error);
    bl_pool_free(&pool);
    return status;
}

billiard_status billiard_body_hull(billiard_body **body, size_t variables, size_t count,
                                   const double *points, billiard_error *error)
{
    return construct(body, (description){true, variables, count, NULL, points}, error);
}

billiard_status billiard_body_zonotope(billiard_body **body, size_t variables, size_t count,
                                       const double *centre, const double *generators,
                                       billiard_error *error)
{
    return construct(body, (description){false, variables, count, centre, generators}, error);
}
