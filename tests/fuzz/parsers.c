/* A libFuzzer target: any text must give an error that has a message, or a sound description. */
#include "io/formats.h"
#include "presolve/sides.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds) {
        abort();
    }
}

static void check_rows(const billiard_polytope *polytope)
{
    size_t n = polytope->variables, m = polytope->rows;
    size_t entries = polytope->starts != NULL ? polytope->starts[m] : m * n;
    for (size_t k = 0; k < entries; k++) {
        require(isfinite(polytope->values[k]));
        require(polytope->starts == NULL || polytope->columns[k] < n);
    }
    for (size_t i = 0; i < m; i++) {
        require(polytope->row_lower[i] < BL_INFINITE_SIDE);
        require(polytope->row_upper[i] > -BL_INFINITE_SIDE);
        require(polytope->starts == NULL || polytope->starts[i] <= polytope->starts[i + 1]);
    }
    for (size_t j = 0; polytope->variable_names != NULL && j < n; j++) {
        require(strlen(polytope->variable_names[j]) > 0);
        require(!isnan(polytope->lower[j]) && !isnan(polytope->upper[j]));
    }
}

static void check_mesh(const billiard_mesh *mesh)
{
    for (size_t k = 0; k < 3 * mesh->triangle_count; k++) {
        require(mesh->triangles[k] < mesh->vertex_count);
        require(isfinite(mesh->vertices[3 * mesh->triangles[k] + 2]));
        require(mesh->names[k / 3] == NULL || strlen(mesh->names[k / 3]) > 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bl_parser *const parsers[] = {bl_parse_stl, bl_parse_obj, bl_parse_off,
                                         bl_parse_ine, bl_parse_mps, bl_parse_lp};
    char *text = calloc(size + 1, 1);
    require(text != NULL);
    memcpy(text, data, size);
    for (size_t i = 0; i < sizeof parsers / sizeof *parsers; i++) {
        bl_pool pool = {0};
        bl_file_contents found;
        billiard_error error = {0};
        bl_span bytes = {text, parsers[i] == bl_parse_stl ? size : strlen(text)};
        billiard_status status = parsers[i](&pool, bytes, &found, &error);
        if (status == BILLIARD_OK) {
            require(found.polytope.variables > 0 || found.mesh.triangle_count > 0);
            check_rows(&found.polytope);
            check_mesh(&found.mesh);
        } else {
            require(error.status == status && error.message[0] != '\0');
        }
        bl_pool_free(&pool);
    }
    free(text);
    return 0;
}
