#include "body/mesh/surface.h"
#include "core/hash.h"
#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

/* An edge has the number of the corner that faces it, and runs from the next corner to the last. */
static uint32_t edge_end(const bl_surface *surface, size_t edge, size_t end)
{
    return surface->corners[edge - edge % 3 + (edge + 1 + end) % 3];
}

/* A hash table that is at most half full. A slot holds an item's number plus one, or 0. */
typedef struct slots {
    uint32_t *items;
    size_t mask;
} slots;

static slots slots_for(bl_pool *pool, size_t count)
{
    size_t size = 2;
    while (size < 2 * count) {
        size *= 2;
    }
    return (slots){BL_NEW(pool, uint32_t, size), size - 1};
}

static bool are_near(bl_xyz a, bl_xyz b, double gap)
{
    return fabs(a.x - b.x) <= gap && fabs(a.y - b.y) <= gap && fabs(a.z - b.z) <= gap;
}

static void merge_equal_vertices(bl_pool *work, bl_surface *surface)
{
    slots table = slots_for(work, surface->vertices);
    for (size_t k = 0; k < 3 * surface->triangles && !work->failed; k++) {
        bl_xyz point = surface->points[surface->corners[k]];
        const double key[3] = {point.x + 0.0, point.y + 0.0, point.z + 0.0}; /* -0 becomes 0. */
        size_t slot = bl_hash_doubles(0, key, 3) & table.mask;
        while (table.items[slot] != 0 &&
               !are_near(surface->points[table.items[slot] - 1], point, 0)) {
            slot = (slot + 1) & table.mask;
        }
        if (table.items[slot] == 0) {
            table.items[slot] = surface->corners[k] + 1;
        }
        surface->corners[k] = table.items[slot] - 1;
    }
    bl_pool_release(work, table.items);
}

static uint64_t edge_key(const bl_surface *surface, size_t edge)
{
    uint64_t from = edge_end(surface, edge, 0), to = edge_end(surface, edge, 1);
    return from < to ? from << 32 | to : to << 32 | from;
}

/* Gives each edge its twin, the same edge in another triangle, or NONE. */
static billiard_status pair_edges(bl_pool *work, const bl_surface *surface, uint32_t *twins,
                                  billiard_error *error)
{
    slots table = slots_for(work, 3 * surface->triangles);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    for (uint32_t edge = 0; edge < 3 * surface->triangles; edge++) {
        twins[edge] = NONE;
        if (bl_is_collapsed(surface, edge / 3)) {
            continue;
        }
        uint64_t key = edge_key(surface, edge);
        size_t slot = bl_hash_word(0, key) & table.mask;
        while (table.items[slot] != 0 && edge_key(surface, table.items[slot] - 1) != key) {
            slot = (slot + 1) & table.mask;
        }
        if (table.items[slot] == 0) {
            table.items[slot] = edge + 1;
            continue;
        }
        uint32_t twin = table.items[slot] - 1;
        BL_REQUIRE(twins[twin] == NONE, error,
                   "triangle %u has an edge that triangles %u and %u already share", edge / 3 + 1,
                   twin / 3 + 1, twins[twin] / 3 + 1);
        twins[twin] = edge;
        twins[edge] = twin;
    }
    bl_pool_release(work, table.items);
    return BILLIARD_OK;
}

static size_t next_open_edge(const bl_surface *surface, const uint32_t *twins, size_t edge)
{
    while (edge < 3 * surface->triangles &&
           (twins[edge] != NONE || bl_is_collapsed(surface, edge / 3))) {
        edge++;
    }
    return edge;
}

typedef struct seam_vertex {
    double height;
    uint32_t vertex;
} seam_vertex;

static int by_height(const void *first, const void *second)
{
    const seam_vertex *a = first, *b = second;
    if (a->height != b->height) {
        return a->height < b->height ? -1 : 1;
    }
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* A surface made by a formula has seams, where sin(2 pi) is not quite sin(0). Their vertices are
 * sorted along a direction that no design favours, so that near ones are close in the order. */
static void sew_seams(bl_pool *work, bl_surface *surface, const uint32_t *twins, double gap)
{
    const bl_xyz slant = {0.2317, 0.3251, 0.4432}; /* Its entries add up to 1. */
    size_t edges = 3 * surface->triangles, count = 0, kept = 0;
    seam_vertex *seam = BL_NEW(work, seam_vertex, surface->vertices);
    uint32_t *merged = BL_NEW(work, uint32_t, surface->vertices); /* A vertex plus one, or 0. */
    if (work->failed) {
        return;
    }
    for (size_t edge = 0; (edge = next_open_edge(surface, twins, edge)) < edges; edge++) {
        for (size_t end = 0; end < 2; end++) {
            uint32_t vertex = edge_end(surface, edge, end);
            if (merged[vertex] == 0) {
                merged[vertex] = vertex + 1;
                seam[count++] = (seam_vertex){bl_xyz_dot(slant, surface->points[vertex]), vertex};
            }
        }
    }
    qsort(seam, count, sizeof *seam, by_height);
    for (size_t i = 0; i < count; i++) {
        seam_vertex own = seam[i];
        for (size_t k = kept; k-- > 0 && own.height - seam[k].height <= gap;) {
            if (are_near(surface->points[own.vertex], surface->points[seam[k].vertex], gap)) {
                merged[own.vertex] = seam[k].vertex + 1;
                break;
            }
        }
        if (merged[own.vertex] == own.vertex + 1) {
            seam[kept++] = own;
        }
    }
    for (size_t k = 0; k < edges; k++) {
        uint32_t into = merged[surface->corners[k]];
        surface->corners[k] = into != 0 ? into - 1 : surface->corners[k];
    }
}

/* Sets each triangle's turn, 1 or -1, so that neighbours run along their edge in opposite senses.
 */
static billiard_status choose_turns(const bl_surface *surface, const uint32_t *twins,
                                    uint32_t *queue, signed char *turns, billiard_error *error)
{
    uint32_t root = 0;
    while (root < surface->triangles && bl_is_collapsed(surface, root)) {
        root++;
    }
    BL_REQUIRE(root < surface->triangles, error, "no triangle of the mesh has any area");
    queue[0] = root;
    turns[root] = 1;
    for (size_t done = 0, count = 1; done < count; done++) {
        for (uint32_t edge = 3 * queue[done]; edge < 3 * queue[done] + 3; edge++) {
            uint32_t other = twins[edge] / 3;
            bool alike = edge_end(surface, edge, 0) != edge_end(surface, twins[edge], 0);
            signed char turn = (signed char)(alike ? turns[edge / 3] : -turns[edge / 3]);
            BL_REQUIRE(turns[other] != -turn, error, "the mesh is twisted at triangle %u",
                       other + 1);
            if (turns[other] == 0) {
                turns[other] = turn;
                queue[count++] = other;
            }
        }
    }
    for (size_t t = 0; t < surface->triangles; t++) {
        BL_REQUIRE(turns[t] != 0 || bl_is_collapsed(surface, t), error,
                   "the mesh has several pieces: triangle %zu is not joined to triangle %u", t + 1,
                   root + 1);
    }
    return BILLIARD_OK;
}

static void turn_outward(bl_surface *surface, const uint32_t *twins, const signed char *turns)
{
    double volume = 0;
    for (size_t t = 0; t < surface->triangles; t++) {
        bl_xyz arm = bl_xyz_minus(bl_corner(surface, t, 0), bl_corner(surface, 0, 0));
        volume += turns[t] * bl_xyz_dot(arm, bl_area_vector(surface, t));
    }
    for (size_t t = 0; t < surface->triangles; t++) {
        uint32_t corners[3];
        memcpy(corners, surface->corners + 3 * t, sizeof corners);
        for (size_t k = 0; k < 3; k++) {
            size_t from = (turns[t] < 0) == (volume < 0) ? k : (3 - k) % 3;
            surface->corners[3 * t + k] = corners[from];
            surface->neighbours[3 * t + k] = turns[t] != 0 ? twins[3 * t + from] / 3 : (uint32_t)t;
        }
    }
}

static billiard_status close_up(bl_pool *work, bl_surface *surface, double gap,
                                billiard_error *error)
{
    size_t edges = 3 * surface->triangles;
    uint32_t *twins = BL_NEW(work, uint32_t, edges);
    uint32_t *queue = BL_NEW(work, uint32_t, surface->triangles);
    signed char *turns = BL_NEW(work, signed char, surface->triangles);
    merge_equal_vertices(work, surface);
    BL_TRY(pair_edges(work, surface, twins, error));
    if (next_open_edge(surface, twins, 0) < edges) {
        sew_seams(work, surface, twins, gap);
        BL_TRY(pair_edges(work, surface, twins, error));
    }
    size_t open = next_open_edge(surface, twins, 0);
    if (open < edges) {
        bl_xyz from = bl_corner(surface, open / 3, open + 1);
        bl_xyz to = bl_corner(surface, open / 3, open + 2);
        return BL_FAIL(error, BILLIARD_ERROR_ARGUMENT,
                       "the mesh has a hole: no other triangle shares the edge of triangle %zu "
                       "from (%g, %g, %g) to (%g, %g, %g)",
                       open / 3 + 1, from.x, from.y, from.z, to.x, to.y, to.z);
    }
    BL_TRY(choose_turns(surface, twins, queue, turns, error));
    turn_outward(surface, twins, turns);
    return BILLIARD_OK;
}

billiard_status bl_close_surface(bl_pool *pool, bl_surface *surface, double gap,
                                 billiard_error *error)
{
    surface->neighbours = BL_NEW(pool, uint32_t, 3 * surface->triangles);
    bl_pool work = {0};
    billiard_status status =
        pool->failed ? BL_NO_MEMORY(error) : close_up(&work, surface, gap, error);
    bl_pool_free(&work);
    return status;
}
