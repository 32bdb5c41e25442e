#include "io/polygons.h"

#include <stdio.h>
#include <string.h>

/* Holds "face " and any face's number. */
enum { FACE_NAME_BYTES = 16 };

billiard_status bl_polygons_add_vertex(bl_polygons *mesh, const double vertex[3])
{
    if (mesh->coordinates.count / 3 >= 3 * (size_t)BILLIARD_MAX_ROWS) {
        return BL_FAIL_AT(&mesh->text, BILLIARD_ERROR_LIMIT, "past the limit of %d vertices",
                          3 * BILLIARD_MAX_ROWS);
    }
    if (!BL_RESERVE(mesh->pool, mesh->coordinates, 3)) {
        return BL_NO_MEMORY(mesh->text.error);
    }
    memcpy(mesh->coordinates.items + mesh->coordinates.count, vertex, 3 * sizeof *vertex);
    mesh->coordinates.count += 3;
    return BILLIARD_OK;
}

billiard_status bl_polygons_read_vertex(bl_polygons *mesh)
{
    double vertex[3];
    for (size_t j = 0; j < 3; j++) {
        BL_TRY(bl_text_finite(&mesh->text, bl_span_word(&mesh->text.rest), &vertex[j]));
    }
    return bl_polygons_add_vertex(mesh, vertex);
}

billiard_status bl_polygons_name(bl_polygons *mesh, bl_naming naming, bl_span name)
{
    name = bl_span_trimmed(name);
    char *copy = BL_NEW(mesh->pool, char, name.length + 1);
    if (copy == NULL) {
        return BL_NO_MEMORY(mesh->text.error);
    }
    mesh->current.names[naming] = name.length > 0 ? memcpy(copy, name.start, name.length) : NULL;
    return BILLIARD_OK;
}

billiard_status bl_polygons_add_corner(bl_polygons *mesh, size_t vertex)
{
    if (mesh->so_far >= 2) {
        if (mesh->sources.count >= BILLIARD_MAX_ROWS) {
            return BL_FAIL_AT(&mesh->text, BILLIARD_ERROR_LIMIT, "past the limit of %d triangles",
                              BILLIARD_MAX_ROWS);
        }
        if (!BL_RESERVE(mesh->pool, mesh->corners, 3) ||
            !BL_RESERVE(mesh->pool, mesh->sources, 1)) {
            return BL_NO_MEMORY(mesh->text.error);
        }
        mesh->corners.items[mesh->corners.count++] = mesh->first;
        mesh->corners.items[mesh->corners.count++] = mesh->latest;
        mesh->corners.items[mesh->corners.count++] = vertex;
        mesh->current.line = mesh->text.line;
        mesh->sources.items[mesh->sources.count++] = mesh->current;
    }
    mesh->first = mesh->so_far++ == 0 ? vertex : mesh->first;
    mesh->latest = vertex;
    return BILLIARD_OK;
}

billiard_status bl_polygons_end_face(bl_polygons *mesh)
{
    if (mesh->so_far < 3) {
        return BL_MALFORMED(&mesh->text, "a face needs at least 3 vertices, and this has %zu",
                            mesh->so_far);
    }
    mesh->so_far = 0;
    mesh->current.face++;
    return BILLIARD_OK;
}

/* A name that every triangle has, such as the exporter's own, tells none of them apart. */
static bool tells_apart(const bl_polygons *mesh, bl_naming naming)
{
    for (size_t t = 1; t < mesh->sources.count; t++) {
        const char *one = mesh->sources.items[t - 1].names[naming];
        const char *other = mesh->sources.items[t].names[naming];
        if (one != other && (one == NULL || other == NULL || strcmp(one, other) != 0)) {
            return true;
        }
    }
    return false;
}

/* Where triangle numbers are not the file's face numbers, the names keep those. */
static const char **name_triangles(const bl_polygons *mesh)
{
    bl_naming naming = BL_BY_GROUP;
    while (naming < BL_NAMINGS && !tells_apart(mesh, naming)) {
        naming++;
    }
    bool fanned = mesh->current.face < mesh->sources.count;
    const char **names = BL_NEW(mesh->pool, const char *, mesh->sources.count);
    char *letters = BL_NEW(mesh->pool, char, fanned ? FACE_NAME_BYTES * mesh->current.face : 0);
    for (size_t t = 0; !mesh->pool->failed && t < mesh->sources.count; t++) {
        const bl_triangle_source *source = &mesh->sources.items[t];
        names[t] = naming < BL_NAMINGS ? source->names[naming] : NULL;
        if (names[t] == NULL && fanned) {
            char *name = letters + FACE_NAME_BYTES * source->face;
            (void)snprintf(name, FACE_NAME_BYTES, "face %u", (unsigned)source->face + 1);
            names[t] = name;
        }
    }
    return names;
}

billiard_status bl_polygons_describe(bl_polygons *mesh, bl_file_contents *contents)
{
    if (mesh->sources.count == 0) {
        return BL_MALFORMED(&mesh->text, "the file has no faces");
    }
    size_t vertices = mesh->coordinates.count / 3;
    for (size_t k = 0; k < mesh->corners.count; k++) {
        if (mesh->corners.items[k] >= vertices) {
            mesh->text.line = mesh->sources.items[k / 3].line;
            return BL_MALFORMED(&mesh->text, "the face names a vertex beyond the file's %zu",
                                vertices);
        }
    }
    *contents = (bl_file_contents){.mesh = {.size = sizeof(billiard_mesh),
                                            .vertex_count = vertices,
                                            .vertices = mesh->coordinates.items,
                                            .triangle_count = mesh->sources.count,
                                            .triangles = mesh->corners.items,
                                            .names = name_triangles(mesh)}};
    if (mesh->current.face < mesh->sources.count) {
        bl_add_note(mesh->pool, &contents->remarks,
                    "the file's %zu faces were cut into %zu triangles, which number the facets",
                    mesh->current.face, mesh->sources.count);
    }
    return mesh->pool->failed ? BL_NO_MEMORY(mesh->text.error) : BILLIARD_OK;
}
