/* From a path to a body. */
#include "core/guard.h"
#include "core/progress.h"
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

typedef struct {
    const char *extension;
    bl_parser *parser;
    bool may_be_binary;
} file_format;

static const file_format *format_of(const char *path)
{
    static const file_format formats[] = {
        {".ine", bl_parse_ine, false}, {".ext", bl_parse_ext, false}, {".mps", bl_parse_mps, false},
        {".lp", bl_parse_lp, false},   {".stl", bl_parse_stl, true},  {".obj", bl_parse_obj, false},
        {".off", bl_parse_off, false},
    };
    bl_span rest = {path, strlen(path)}, extension = take_extension(&rest);
    extension = bl_span_is(extension, ".gz") ? take_extension(&rest) : extension;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (bl_span_is(extension, formats[i].extension)) {
            return &formats[i];
        }
    }
    return NULL;
}

static billiard_status cannot_read(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_SYSTEM, "cannot read the file: %s",
                   bl_explain_errno(errno).text);
}

static billiard_status load(bl_pool *pool, gzFile file, bool may_be_binary, bl_span *bytes,
                            billiard_error *error)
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
        if (!may_be_binary) {
            BL_TRY(
                bl_check_text((bl_span){text.items, text.count + (size_t)got}, text.count, error));
        }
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
    const file_format *format = format_of(path);
    bl_pool text_pool = {0};
    bl_span bytes = {0};
    billiard_status status = BILLIARD_ERROR_FORMAT;
    if (format == NULL) {
        bl_describe(error, status,
                    "the name must end in .ine, .ext, .mps, .lp, .stl, .obj or .off, and then may "
                    "in .gz; the command and the Python package also read SBML and COBRA JSON");
    } else {
        status = load(&text_pool, file, format->may_be_binary, &bytes, error);
        status = status == BILLIARD_OK ? format->parser(pool, bytes, contents, error) : status;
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

static billiard_status build(const bl_file_contents *found, billiard_body **body,
                             billiard_error *error)
{
    if (found->points != NULL) {
        return billiard_body_hull(body, found->polytope.variables, found->point_count,
                                  found->points, error);
    }
    if (found->mesh.triangle_count == 0) {
        return billiard_body_constraints(body, &found->polytope, error);
    }
    /* A hole or a dent is the file's fault, and not the caller's. */
    billiard_error cause;
    billiard_status status = billiard_body_mesh(body, &found->mesh, &cause);
    status = status == BILLIARD_ERROR_ARGUMENT ? BILLIARD_ERROR_FORMAT : status;
    return status == BILLIARD_OK ? status : BL_FAIL(error, status, "%s", cause.message);
}

static billiard_status read_body(bl_pool *pool, const char *path, const bl_progress *progress,
                                 billiard_body **body, billiard_error *error)
{
    bl_file_contents found = {0};
    BL_TRY(describe_in_isolation(pool, path, &found, error));
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    found.polytope.progress = progress->report;
    found.polytope.progress_data = progress->data;
    BL_TRY(bl_progress_tick(progress, error));
    BL_TRY(build(&found, body, error));
    return bl_attach_remarks(body, &found.remarks, error);
}

billiard_status billiard_body_read_with_progress(billiard_body **body, const char *path,
                                                 billiard_progress_fn progress, void *progress_data,
                                                 billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(path, error);
    bl_pool pool = {0};
    billiard_status status = read_body(
        &pool, path, &(bl_progress){progress, progress_data, BILLIARD_PREPARING}, body, error);
    bl_pool_free(&pool);
    return status;
}

billiard_status billiard_body_read(billiard_body **body, const char *path, billiard_error *error)
{
    return billiard_body_read_with_progress(body, path, NULL, NULL, error);
}
