/* Wavefront OBJ files. Only vertices, faces and their names bear on the body. */
#include "io/polygons.h"
#include <string.h>

static bl_span before(bl_span span, char end)
{
    const char *found = memchr(span.start, end, span.length);
    return bl_span_take(&span, found != NULL ? (size_t)(found - span.start) : span.length);
}

/* A corner is a vertex's number, then perhaps those of a texture and a normal after slashes. */
static billiard_status read_corner(bl_polygons *mesh, bl_span word)
{
    bl_span digits = before(word, '/');
    size_t number, vertices = mesh->coordinates.count / 3;
    if (bl_span_is_numbered(digits, "", &number) && number > 0) {
        return bl_polygons_add_corner(mesh, number - 1);
    }
    if (bl_span_is_numbered(digits, "-", &number) && number > 0 && number <= vertices) {
        return bl_polygons_add_corner(mesh, vertices - number);
    }
    return BL_EXPECTED(&mesh->text, "a vertex's number, from 1 or back from -1", word);
}

/* A backslash continues the line. */
static billiard_status read_face(bl_polygons *mesh)
{
    bl_text *text = &mesh->text;
    for (bl_span word; (word = bl_span_word(&text->rest)).length > 0;) {
        bl_span corner = before(word, '\\');
        if (corner.length > 0) {
            BL_TRY(read_corner(mesh, corner));
        }
        if (corner.length < word.length && bl_text_next_line(text)) {
            text->rest = before(text->rest, '#');
        }
    }
    return bl_polygons_end_face(mesh);
}

static billiard_status read_statement(bl_polygons *mesh)
{
    bl_text *text = &mesh->text;
    text->rest = before(text->rest, '#');
    bl_span keyword = bl_span_word(&text->rest);
    if (bl_span_is(keyword, "v")) {
        return bl_polygons_read_vertex(mesh);
    }
    if (bl_span_is(keyword, "f fo")) {
        return read_face(mesh);
    }
    if (bl_span_is(keyword, "g usemtl o")) {
        bl_naming naming = bl_span_is(keyword, "g")   ? BL_BY_GROUP
                           : bl_span_is(keyword, "o") ? BL_BY_OBJECT
                                                      : BL_BY_MATERIAL;
        return bl_polygons_name(mesh, naming, text->rest);
    }
    if (bl_span_is(keyword, "surf")) {
        return BL_FAIL_AT(text, BILLIARD_ERROR_UNSUPPORTED,
                          "a free-form surface cannot be read: export it as polygons");
    }
    /* To skip a vertex would renumber all the later ones, so only true keywords are skipped. */
    if (keyword.length > 1 && keyword.start[0] == 'v' && !bl_span_is(keyword, "vt vn vp vc")) {
        return BL_EXPECTED(text, "'v' and a plain space", keyword);
    }
    return BILLIARD_OK;
}

billiard_status bl_parse_obj(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                             billiard_error *error)
{
    bl_polygons mesh = {.pool = pool, .text = bl_text_start(bytes.start, error)};
    while (bl_text_next_line(&mesh.text)) {
        BL_TRY(read_statement(&mesh));
    }
    return bl_polygons_describe(&mesh, contents);
}
