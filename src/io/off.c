/* Geomview's OFF files: the counts, a line for each vertex, and a line for each face. Anything more
 * on such a line is a colour, a normal or a place in a texture. */
#include "io/polygons.h"
#include <string.h>

/* Moves on unless the line has more than a comment left; false at the end. */
static bool find_data(bl_text *text)
{
    while ((text->rest = bl_span_trimmed(text->rest)).length == 0) {
        if (!bl_text_next_line(text)) {
            return false;
        }
        text->rest.length = strcspn(text->rest.start, "#\r\n");
    }
    return true;
}

static billiard_status read_count(bl_text *text, const char *what, size_t *count)
{
    bl_span word = bl_span_word(&text->rest);
    return bl_span_is_numbered(word, "", count) ? BILLIARD_OK : BL_EXPECTED(text, what, word);
}

/* The keyword may be missing, as in Qhull's output, which gives the dimension in its place, or may
 * run into the first count, as in ModelNet's files. */
static billiard_status read_header(bl_text *text, size_t *vertices, size_t *faces)
{
    (void)find_data(text);
    bl_span rest = text->rest, word = bl_span_word(&rest);
    size_t glued;
    if (bl_span_is_numbered(word, "OFF", &glued)) {
        bl_span_take(&text->rest, strlen("OFF"));
    } else if (bl_span_is(word, "OFF COFF NOFF CNOFF STOFF STCOFF STNOFF STCNOFF")) {
        text->rest = rest;
    }
    (void)find_data(text);
    if (bl_span_is(text->rest, "3")) {
        text->rest.length = 0;
        (void)find_data(text);
    }
    BL_TRY(read_count(text, "'OFF' as text in three dimensions, and the number of vertices",
                      vertices));
    return read_count(text, "the number of faces", faces);
}

static billiard_status read_face(bl_polygons *mesh)
{
    size_t corners, vertex;
    BL_TRY(read_count(&mesh->text, "the number of a face's vertices", &corners));
    for (size_t k = 0; k < corners; k++) {
        BL_TRY(read_count(&mesh->text, "a vertex's number, from 0", &vertex));
        BL_TRY(bl_polygons_add_corner(mesh, vertex));
    }
    return bl_polygons_end_face(mesh);
}

billiard_status bl_parse_off(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                             billiard_error *error)
{
    bl_polygons mesh = {.pool = pool, .text = bl_text_start(bytes.start, error)};
    size_t vertices, faces;
    BL_TRY(read_header(&mesh.text, &vertices, &faces));
    for (size_t k = 0; k < vertices + faces; k++) {
        mesh.text.rest.length = 0;
        (void)find_data(&mesh.text);
        BL_TRY(k < vertices ? bl_polygons_read_vertex(&mesh) : read_face(&mesh));
    }
    mesh.text.rest.length = 0;
    if (find_data(&mesh.text) && bl_decimal_length(mesh.text.rest) > 0) {
        return BL_MALFORMED(&mesh.text, "there are more faces than the count of %zu", faces);
    }
    return bl_polygons_describe(&mesh, contents);
}
