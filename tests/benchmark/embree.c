#include "embree.h"
#include "timing.h"

#include <embree3/rtcore.h>
#include <math.h>
#include <stdlib.h>

#define NEAREST 1e-5F /* A ray ignores the triangle that it starts on. */

struct embree {
    RTCDevice device;
    RTCScene scene;
    gsl_rng *rng;
    float (*normals)[3];
    float x[EMBREE_RAYS][3], v[EMBREE_RAYS][3], distances[EMBREE_RAYS];
    unsigned triangles[EMBREE_RAYS];
};

embree *embree_new(const soup *mesh, gsl_rng *rng)
{
    embree *self = (embree *)new_doubles(sizeof *self / sizeof(double) + 1);
    self->rng = rng;
    self->normals = (float(*)[3])new_doubles(2 * mesh->count);
    self->device = rtcNewDevice("threads=1");
    self->scene = rtcNewScene(self->device);
    rtcSetSceneBuildQuality(self->scene, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry geometry = rtcNewGeometry(self->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *vertices = rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 3 * sizeof(float), 3 * mesh->count);
    unsigned *corners = rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), mesh->count);
    for (unsigned k = 0; k < 3 * mesh->count; k++) {
        double outward[3];
        area_normal(mesh, k / 3, (const double[]){0, 0, 0}, outward);
        self->normals[k / 3][k % 3] =
            (float)(-outward[k % 3] / hypot(outward[0], hypot(outward[1], outward[2])));
        corners[k] = k;
        for (size_t j = 0; j < 3; j++) {
            vertices[3 * k + j] = (float)mesh->corners[k / 3][k % 3][j];
        }
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(self->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(self->scene);
    for (size_t k = 0; k < 3 * EMBREE_RAYS; k++) {
        self->v[k / 3][k % 3] = (float)(gsl_rng_uniform(rng) - 0.5);
    }
    embree_trace(self, ONE_RAY, true);
    return self;
}

void embree_free(embree *self)
{
    rtcReleaseScene(self->scene);
    rtcReleaseDevice(self->device);
    free(self->normals);
    free(self);
}

/* The normal plus a point of the unit sphere, by Marsaglia's method, has the cosine law. */
static void bounce_ray(embree *self, size_t from, size_t to)
{
    if (self->triangles[from] == RTC_INVALID_GEOMETRY_ID) {
        self->x[to][0] = self->x[to][1] = self->x[to][2] = 0;
        return;
    }
    float a, b, square;
    do {
        a = 2 * (float)gsl_rng_uniform(self->rng) - 1;
        b = 2 * (float)gsl_rng_uniform(self->rng) - 1;
        square = a * a + b * b;
    } while (square >= 1);
    const float *normal = self->normals[self->triangles[from]];
    float root = 2 * sqrtf(1 - square);
    float w[3] = {normal[0] + a * root, normal[1] + b * root, normal[2] + 1 - 2 * square};
    float scale = 1 / sqrtf(w[0] * w[0] + w[1] * w[1] + w[2] * w[2] + 1e-20F);
    for (size_t j = 0; j < 3; j++) {
        self->x[to][j] = self->x[from][j] + self->distances[from] * self->v[from][j];
        self->v[to][j] = scale * w[j];
    }
}

/* `LANE` is empty for a single ray, and an index for a packet. */
#define AIM(query, LANE, r)                                                                        \
    ((query).ray.org_x LANE = self->x[r][0], (query).ray.org_y LANE = self->x[r][1],               \
     (query).ray.org_z LANE = self->x[r][2], (query).ray.dir_x LANE = self->v[r][0],               \
     (query).ray.dir_y LANE = self->v[r][1], (query).ray.dir_z LANE = self->v[r][2],               \
     (query).ray.tnear LANE = NEAREST, (query).ray.tfar LANE = INFINITY,                           \
     (query).ray.time LANE = 0, (query).ray.mask LANE = ~0U, (query).ray.flags LANE = 0,           \
     (query).hit.geomID LANE = (query).hit.primID LANE = RTC_INVALID_GEOMETRY_ID)
#define READ(query, LANE, r)                                                                       \
    (self->distances[r] = (query).ray.tfar LANE, self->triangles[r] = (query).hit.primID LANE)

#define TRACE_PACKETS(width)                                                                       \
    static void trace_by_##width(embree *self, struct RTCIntersectContext *context)                \
    {                                                                                              \
        _Alignas(64) int valid[width];                                                             \
        for (size_t first = 0; first < EMBREE_RAYS; first += (width)) {                            \
            struct RTCRayHit##width query;                                                         \
            for (size_t lane = 0; lane < (width); lane++) {                                        \
                AIM(query, [lane], first + lane);                                                  \
                valid[lane] = -1;                                                                  \
            }                                                                                      \
            rtcIntersect##width(valid, self->scene, context, &query);                              \
            for (size_t lane = 0; lane < (width); lane++) {                                        \
                READ(query, [lane], first + lane);                                                 \
            }                                                                                      \
        }                                                                                          \
    }
TRACE_PACKETS(8)
TRACE_PACKETS(16)

static void trace_stream(embree *self, struct RTCIntersectContext *context)
{
    static struct RTCRayHit queries[EMBREE_RAYS];
    for (size_t r = 0; r < EMBREE_RAYS; r++) {
        AIM(queries[r], , r);
    }
    rtcIntersect1M(self->scene, context, queries, EMBREE_RAYS, sizeof *queries);
    for (size_t r = 0; r < EMBREE_RAYS; r++) {
        READ(queries[r], , r);
    }
}

/* Single bounces follow one particle, as those of the library's three calls do. */
void embree_trace(embree *self, embree_mode mode, bool bounce)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (size_t r = 0; mode == ONE_RAY && r < EMBREE_RAYS; r++) {
        struct RTCRayHit query;
        AIM(query, , r);
        rtcIntersect1(self->scene, &context, &query);
        READ(query, , r);
        if (bounce) {
            bounce_ray(self, r, (r + 1) % EMBREE_RAYS);
        }
    }
    if (mode != ONE_RAY) {
        (mode == STREAM         ? trace_stream
         : mode == PACKETS_OF_8 ? trace_by_8
                                : trace_by_16)(self, &context);
        for (size_t r = 0; bounce && r < EMBREE_RAYS; r++) {
            bounce_ray(self, r, r);
        }
    }
}
