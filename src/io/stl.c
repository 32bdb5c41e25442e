/* STL files, as text or binary. The normals that they give are often wrong, so none is read. */
#include "io/polygons.h"
#include <math.h>
#include <string.h>

/* A binary file has a title, a count, and for each triangle a normal, three vertices and a tag. */
enum { TITLE_BYTES = 80, HEADER_BYTES = 84, VECTOR_BYTES = 12, TRIANGLE_BYTES = 50 };

static uint32_t little_endian(const char *bytes)
{
    const unsigned char *at = (const unsigned char *)bytes;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static billiard_status read_binary_triangle(bl_polygons *mesh, const char *bytes, size_t triangle)
{
    for (size_t corner = 0; corner < 3; corner++) {
        double vertex[3];
        for (size_t j = 0; j < 3; j++) {
            uint32_t bits = little_endian(bytes + VECTOR_BYTES * (corner + 1) + sizeof bits * j);
            float single;
            memcpy(&single, &bits, sizeof single);
            if (!isfinite(single)) {
                return BL_FAIL(mesh->text.error, BILLIARD_ERROR_FORMAT,
                               "triangle %zu has a coordinate that is no finite number",
                               triangle + 1);
            }
            vertex[j] = single;
        }
        BL_TRY(bl_polygons_add_vertex(mesh, vertex));
        BL_TRY(bl_polygons_add_corner(mesh, 3 * triangle + corner));
    }
    return bl_polygons_end_face(mesh);
}

/* Some writers leave the count at 0, and some pad the end of the file. */
static billiard_status read_binary(bl_polygons *mesh, bl_span bytes)
{
    billiard_error *error = mesh->text.error;
    size_t room = bytes.length < HEADER_BYTES ? 0 : (bytes.length - HEADER_BYTES) / TRIANGLE_BYTES;
    size_t count = room > 0 ? little_endian(bytes.start + TITLE_BYTES) : 0;
    count = count > 0 ? count : room;
    if (count == 0 || count > room) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the file is cut short, UTF-16 or no STL: it is no plain text, and as "
                       "binary it counts %zu triangles and holds %zu",
                       count, room);
    }
    BL_TRY(bl_check_count("the number of triangles", count, BILLIARD_MAX_ROWS, error));
    for (size_t t = 0; t < count; t++) {
        BL_TRY(read_binary_triangle(mesh, bytes.start + HEADER_BYTES + TRIANGLE_BYTES * t, t));
    }
    return BILLIARD_OK;
}

static billiard_status read_keyword(bl_polygons *mesh, bl_span word)
{
    bl_text *text = &mesh->text;
    if (bl_span_is(word, "vertex")) {
        BL_TRY(bl_polygons_read_vertex(mesh));
        return bl_polygons_add_corner(mesh, mesh->coordinates.count / 3 - 1);
    }
    if (bl_span_is(word, "endloop")) {
        return bl_polygons_end_face(mesh);
    }
    if (mesh->so_far > 0) {
        return BL_EXPECTED(text, "'vertex' or 'endloop'", word);
    }
    if (bl_span_is(word, "solid endsolid color")) {
        bl_span rest = bl_span_take(&text->rest, SIZE_MAX);
        return bl_span_is(word, "solid") ? bl_polygons_name(mesh, BL_BY_GROUP, rest) : BILLIARD_OK;
    }
    for (size_t j = 0; j < 3 && bl_span_is(word, "normal"); j++) {
        bl_span_word(&text->rest);
    }
    return bl_span_is(word, "facet normal outer loop endfacet")
               ? BILLIARD_OK
               : BL_EXPECTED(text, "a keyword of STL such as 'facet' or 'vertex'", word);
}

/* A file that is cut short between two triangles has a hole, which the body refuses. */
static billiard_status read_text(bl_polygons *mesh)
{
    bl_text *text = &mesh->text;
    while (bl_text_next_line(text)) {
        for (bl_span word; (word = bl_span_word(&text->rest)).length > 0;) {
            BL_TRY(read_keyword(mesh, word));
        }
    }
    return mesh->so_far > 0 ? BL_EXPECTED(text, "'endloop'", text->rest) : BILLIARD_OK;
}

/* Binary files may start with "solid" too, but their count always has a zero byte. */
billiard_status bl_parse_stl(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                             billiard_error *error)
{
    bl_polygons mesh = {.pool = pool, .text = bl_text_start(bytes.start, error)};
    bool binary = memchr(bytes.start, '\0', bytes.length) != NULL;
    BL_TRY(binary ? read_binary(&mesh, bytes) : read_text(&mesh));
    return bl_polygons_describe(&mesh, contents);
}
