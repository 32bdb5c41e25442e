/* From a path to a body. */
#include "core/guard.h"
#include "io/array.h"
#include "io/formats.h"
#include "io/text.h"
#include <billiard/shapes.h>
#include <errno.h>
#include <locale.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK = 1 << 16, MAX_TEXT = 1 << 30 };

/* Removes the last extension from a path and returns it. */
static bl_span take_extension(bl_span *path)
{
    size_t whole = path->length;
    while (path->length > 0 && path->start[--path->length] != '.') {
    }
    return (bl_span){path->start + path->length, whole - path->length};
}

static bl_parser *parser_for(const char *path)
{
    static const struct {
        const char *extension;
        bl_parser *parser;
    } formats[] = {
        {".ine", bl_parse_ine},
        {".ext", bl_parse_ext},
        {".mps", bl_parse_mps},
        {".lp", bl_parse_lp},
    };
    bl_span rest = {path, strlen(path)}, extension = take_extension(&rest);
    extension = bl_span_is(extension, ".gz") ? take_extension(&rest) : extension;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (bl_span_is(extension, formats[i].extension)) {
            return formats[i].parser;
        }
    }
    return NULL;
}

static billiard_status cannot_read(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_SYSTEM, "cannot read the file: %s",
                   bl_explain_errno(errno).text);
}

static billiard_status load(bl_pool *pool, gzFile file, bl_span *bytes, billiard_error *error)
{
    BL_ARRAY(char) text = {0};
    for (int got = CHUNK; got == CHUNK;) {
        if (!BL_RESERVE(pool, text, CHUNK + 1)) {
            return BL_NO_MEMORY(error);
        }
        got = gzread(file, text.items + text.count, CHUNK);
        int state;
        (void)gzerror(file, &state);
        if (got < 0 || state != Z_OK) {
            return state == Z_ERRNO       ? cannot_read(error)
                   : state == Z_MEM_ERROR ? BL_NO_MEMORY(error)
                                          : BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                                                    "the gzip data are damaged or cut short");
        }
        BL_TRY(bl_check_text((bl_span){text.items, text.count + (size_t)got}, text.count, error));
        text.count += (size_t)got;
        if (text.count > MAX_TEXT) {
            return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "the text is past the limit of 1 GiB");
        }
    }
    *bytes = (bl_span){text.items, text.count};
    return BILLIARD_OK;
}

static billiard_status describe(bl_pool *pool, const char *path, bl_file_contents *contents,
                                billiard_error *error)
{
    gzFile file = gzopen(path, "rbe");
    if (file == NULL) {
        return cannot_read(error);
    }
    bl_parser *parser = parser_for(path);
    bl_pool text_pool = {0};
    bl_span bytes = {0};
    billiard_status status = BILLIARD_ERROR_FORMAT;
    if (parser == NULL) {
        bl_describe(error, status,
                    "the name must end in .ine, .ext, .mps or .lp, and then may in .gz");
    } else if ((status = load(&text_pool, file, &bytes, error)) == BILLIARD_OK) {
        status = parser(pool, bytes, contents, error);
    }
    (void)gzclose(file);
    bl_pool_free(&text_pool);
    return status;
}

/* Shields the parsers from the host's locale, traps and rounding mode. */
static billiard_status describe_in_isolation(bl_pool *pool, const char *path,
                                             bl_file_contents *contents, billiard_error *error)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain == (locale_t)0) {
        return BL_NO_MEMORY(error);
    }
    locale_t host_locale = uselocale(plain);
    BL_GUARD_FLOATING_POINT;
    billiard_status status = describe(pool, path, contents, error);
    (void)uselocale(host_locale);
    freelocale(plain);
    return status;
}

billiard_status billiard_body_read(billiard_body **body, const char *path, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(path, error);
    bl_pool pool = {0};
    bl_file_contents found = {0};
    billiard_status status = describe_in_isolation(&pool, path, &found, error);
    if (status == BILLIARD_OK && pool.failed) {
        status = BL_NO_MEMORY(error);
    }
    if (status == BILLIARD_OK) {
        status = found.points != NULL ? billiard_body_hull(body, found.polytope.variables,
                                                           found.point_count, found.points, error)
                                      : billiard_body_constraints(body, &found.polytope, error);
    }
    if (status == BILLIARD_OK) {
        status = bl_attach_remarks(body, &found.remarks, error);
    }
    bl_pool_free(&pool);
    return status;
}
