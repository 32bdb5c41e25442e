/* The parsers. Each turns a file's bytes, which a zero byte follows, into contents that live in the
 * pool; none prepares a body. They need the C locale. */
#ifndef BL_IO_FORMATS_H
#define BL_IO_FORMATS_H

#include "body/remarks.h"
#include "io/text.h"
#include <billiard/shapes.h>

/* A mesh if it has triangles; the hull of points with `polytope.variables` coordinates if `points`
 * is not NULL; and otherwise the polytope. */
typedef struct bl_file_contents {
    billiard_polytope polytope;
    const double *points;
    size_t point_count;
    billiard_mesh mesh;
    bl_remarks remarks;
} bl_file_contents;

typedef billiard_status bl_parser(bl_pool *pool, bl_span bytes, bl_file_contents *contents,
                                  billiard_error *error);

/* The first two differ only for a file that does not say which representation it holds. */
bl_parser bl_parse_ine, bl_parse_ext, bl_parse_mps, bl_parse_lp;
bl_parser bl_parse_stl, bl_parse_obj, bl_parse_off;

#endif
