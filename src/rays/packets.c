/* Many rays in three dimensions. They are copied into a packet for the kernels, and those that the
 * kernels leave undecided go one at a time. Sets of rays are words with a bit for each. */
#include "kernel/ray_kernels.h"
#include "rays/keyed.h"
#include "rays/ray_batch.h"
#include "walk/law.h"
#include <string.h>

typedef struct packet_run {
    bl_packet packet;
    bl_ray_batch *batch;
    const bl_ray_kernels *kernels;
    size_t first, count;
    uint64_t all;
} packet_run;

static size_t lowest(uint64_t rays) { return (size_t)__builtin_ctzll(rays); }

/* Copies in the vectors at `from`, `stride` bytes apart, and pads with the last. */
static void gather(const packet_run *run, const double *from, size_t stride,
                   double to[3][BL_PACKET])
{
    run->kernels->gather((const char *)from + run->first * stride, stride, run->count, to);
}

/* Copies out the vectors of `rays`, unless `to` is NULL. */
static void spread(const packet_run *run, uint64_t rays, double from[3][BL_PACKET], double *to,
                   size_t stride)
{
    if (to != NULL) {
        run->kernels->spread(from, rays, (char *)to + run->first * stride, stride);
    }
}

/* False if the body has no kernel for the task. */
static bool run_kernel(packet_run *run)
{
    const bl_tracer *tracer = &run->batch->query.tracer;
    const bl_analytic *analytic = tracer->body->analytic;
    const bl_shape *shape = tracer->body->shape;
    bl_ray_task task = run->batch->task;
    if (analytic != NULL) {
        (task == BL_CONTAINS ? run->kernels->contains_packet
         : task == BL_ENTER  ? run->kernels->enter_packet
                             : run->kernels->leave_packet)(analytic, &run->packet);
        return true;
    }
    void (*oracle)(const bl_shape *, bl_packet *, void *) =
        task == BL_CONTAINS ? shape->oracles->contains_packet : shape->oracles->cast_packet;
    if (task == BL_ENTER || oracle == NULL) {
        return false;
    }
    oracle(shape, &run->packet, tracer->scratch);
    if (task != BL_CONTAINS) {
        run->kernels->settle(tracer->body->least, tracer->body->most, &run->packet);
    }
    return true;
}

/* Returns the rays that the kernels decide, and sets those of them that meet no face. */
static uint64_t trace_packet(packet_run *run, uint64_t *misses)
{
    const bl_ray_batch *batch = run->batch;
    const billiard_workspace *placed = batch->query.placed;
    bl_packet *packet = &run->packet;
    gather(run, batch->rays.x, batch->vector_stride, packet->x);
    if (batch->task == BL_CONTAINS) {
        for (size_t i = 0; i < packet->count; i++) {
            packet->v[0][i] = packet->v[1][i] = packet->v[2][i] = 1;
        }
    } else {
        gather(run, batch->rays.v, batch->vector_stride, packet->v);
    }
    uint64_t undecided = run->kernels->screen(packet);
    if (placed != NULL) {
        run->kernels->to_body(placed->motion, packet);
        undecided |= run->kernels->screen(packet);
    }
    if (!run_kernel(run)) {
        return 0;
    }
    if (placed != NULL && batch->task != BL_CONTAINS) {
        run->kernels->to_world(placed->motion, packet);
    }
    undecided |= run->kernels->undecided(packet, misses);
    *misses &= run->all & ~undecided;
    return run->all & ~undecided;
}

/* Other rays get numbers too, which their own results later replace. */
static void write_numbers(const packet_run *run, const double *distances, const uint64_t *facets,
                          double *to_distances, size_t *to_facets)
{
    if (to_distances != NULL) {
        memcpy(to_distances + run->first, distances, run->count * sizeof *distances);
    }
    if (to_facets != NULL && sizeof *to_facets == sizeof *facets) {
        memcpy(to_facets + run->first, facets, run->count * sizeof *facets);
    }
    for (size_t i = 0; to_facets != NULL && sizeof *to_facets != sizeof *facets && i < run->count;
         i++) {
        to_facets[run->first + i] = (size_t)facets[i];
    }
}

static void write_hits(packet_run *run, uint64_t rays)
{
    const bl_ray_batch *batch = run->batch;
    const billiard_hits *hits = &batch->hits;
    bl_packet *packet = &run->packet;
    write_numbers(run, packet->distance, packet->facet, hits->distance, hits->facet);
    write_numbers(run, packet->exit_distance, packet->exit_facet, hits->exit_distance,
                  hits->exit_facet);
    spread(run, rays, packet->point, hits->point, 3 * sizeof(double));
    spread(run, rays, packet->normal, hits->normal, 3 * sizeof(double));
    if (batch->task == BL_BOUNCE) {
        spread(run, rays, packet->point, batch->rays.x, batch->vector_stride);
    }
}

/* Draws the directions of `rays` about their normals, and counts the bounce. */
static void scatter(packet_run *run, uint64_t rays)
{
    const bl_ray_batch *batch = run->batch;
    uint64_t particles[BL_PACKET];
    uint64_t bounces[BL_PACKET];
    size_t stride = batch->word_stride;
    run->kernels->gather_words((char *)bl_ray_word(batch, batch->rays.particle, run->first), stride,
                               run->count, 0, particles);
    run->kernels->gather_words((char *)bl_ray_word(batch, batch->rays.bounces, run->first), stride,
                               run->count, rays, bounces);
    run->kernels->scatter(bl_law_in_space(batch->law), bl_ray_key(batch->rays.seed), particles,
                          bounces, &run->packet);
    spread(run, rays, run->packet.v, batch->rays.v, batch->vector_stride);
}

/* Returns the rays whose normals are ordinary, and scales those to unit length. */
static uint64_t take_normals(packet_run *run)
{
    bl_packet *packet = &run->packet;
    gather(run, run->batch->normals, 3 * sizeof(double), packet->v);
    memset(packet->x, 0, sizeof packet->x);
    uint64_t ordinary = run->all & ~run->kernels->screen(packet);
    run->kernels->normalise(packet);
    return ordinary;
}

void bl_run_packet(bl_ray_batch *batch, size_t first, size_t count)
{
    packet_run run;
    bl_packet *packet = &run.packet;
    run.batch = batch;
    run.kernels = bl_kernel_variant(0)->rays;
    run.first = first;
    run.count = count;
    run.all = UINT64_MAX >> (BL_PACKET - count);
    packet->count = bl_padded(count);

    uint64_t misses = 0;
    uint64_t decided = batch->task == BL_SCATTER ? take_normals(&run) : trace_packet(&run, &misses);
    if (batch->task == BL_CONTAINS) {
        for (size_t i = 0; decided != 0 && i < count; i++) {
            batch->inside[first + i] = packet->distance[i] > 0;
        }
    } else if (batch->task != BL_SCATTER && decided != 0) {
        write_hits(&run, decided & ~misses);
    }
    for (uint64_t left = misses; left != 0; left &= left - 1) {
        bl_write_miss(batch, first + lowest(left));
    }
    uint64_t scattered = decided & ~misses;
    uint64_t lanes = UINT64_MAX >> (BL_PACKET - packet->count);
    for (uint64_t left = lanes & ~scattered; left != 0; left &= left - 1) {
        size_t i = lowest(left);
        double normal[3];
        bool has_normal =
            i < count && (decided >> i & 1) == 0 && bl_run_ray(batch, first + i, normal);
        scattered |= (uint64_t)has_normal << i;
        for (size_t j = 0; j < 3; j++) {
            packet->normal[j][i] = has_normal ? normal[j] : 0;
        }
    }
    if (batch->task == BL_BOUNCE || batch->task == BL_SCATTER) {
        scatter(&run, scattered);
    }
}
