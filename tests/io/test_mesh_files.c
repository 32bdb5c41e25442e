/* STL, OBJ and OFF files, against the faces that rays hit and the names that those have. */
#include "scratch.h"
#include <billiard/oracle.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* From (0.2, 0.1, 0.5), a ray along an axis must hit this triangle at this distance. */
static void assert_hit(const char *path, int axis, double sign, size_t facet, const char *name,
                       double distance)
{
    billiard_body *body;
    billiard_workspace *workspace;
    billiard_error error;
    billiard_hit hit;
    double origin[3] = {0.2, 0.1, 0.5}, direction[3] = {0};
    char found[32];
    direction[axis] = sign;
    assert_ok(billiard_body_read(&body, path, &error), &error);
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_ok(billiard_body_intersect(body, origin, direction, &hit, NULL, workspace, &error),
              &error);
    assert_int_equal(hit.facet, facet);
    assert_close(hit.distance, distance, 1e-12);
    assert_ok(billiard_body_facet_name(body, facet, found, sizeof found, &error), &error);
    assert_string_equal(found, name);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
}

static void edit_sample(const char *name, const char *script)
{
    char line[1024];
    snprintf(line, sizeof line, "sed -E '%s' \"$SAMPLES/%s\" >%s", script, name, name);
    assert_run(line, 0, "");
}

static void assert_malformed_mesh(const char *path, const char *words)
{
    billiard_body *body;
    billiard_error error;
    assert_fails(billiard_body_read(&body, path, &error), BILLIARD_ERROR_FORMAT, &error, words);
}

static void reads_polygons_and_their_names(void **state)
{
    (void)state;
    edit_sample("chamber.obj", "");
    assert_hit("chamber.obj", 2, -1, 1, "inlet", 0.5);
    assert_hit("chamber.obj", 2, 1, 2, "outlet", 2.5);
    assert_hit("chamber.obj", 1, -1, 4, "face 3", 0.1);
    edit_sample("chamber.obj", "s/^g /usemtl /");
    assert_hit("chamber.obj", 1, -1, 4, "outlet", 0.1);
    static const char *const headers[] = {"", "1d", "1s/OFF/3/", "1,2d; 3s/^/OFF/", "1s/O/CO/"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        edit_sample("chamber.off", headers[i]);
        assert_hit("chamber.off", 2, 1, 2, "face 2", 2.5);
    }
    edit_sample("corner.stl", "");
    assert_hit("corner.stl", 2, -1, 0, "floor", 0.5);
    assert_hit("corner.stl", 0, -1, 2, "side walls", 0.2);
    edit_sample("corner.stl", "/side|endsolid/d; s/.*/\\U&/; s/0 0 0$/0 0 +0.0E+000/");
    assert_hit("corner.stl", 0, -1, 2, "triangle 3", 0.2);
}

static void put_little_endian(unsigned char *bytes, uint32_t bits)
{
    for (int k = 0; k < 4; k++) {
        bytes[k] = (unsigned char)(bits >> 8 * k);
    }
}

/* The tetrahedron of corner.stl with its top at `height`, under a title that starts as text does.
 */
static void write_binary(uint32_t count, float height, size_t size)
{
    const float vertices[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, height}};
    static const int triangles[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    unsigned char bytes[300] = "solid corner";
    put_little_endian(bytes + 80, count);
    for (size_t k = 0; k < 36; k++) {
        uint32_t bits;
        memcpy(&bits, &vertices[triangles[k / 9][k / 3 % 3]][k % 3], sizeof bits);
        put_little_endian(bytes + 96 + 50 * (k / 9) + 4 * (k % 9), bits);
    }
    write_bytes("binary.stl", bytes, size);
}

static void reads_binary_stl(void **state)
{
    (void)state;
    write_binary(4, 3, 284);
    assert_hit("binary.stl", 2, 1, 3, "triangle 4", 1.75);
    write_binary(0, 3, 286);
    assert_run("gzip binary.stl", 0, "");
    assert_hit("binary.stl.gz", 2, 1, 3, "triangle 4", 1.75);
    write_binary(4, 3, 283);
    assert_malformed_mesh("binary.stl", "counts 4 triangles and holds 3");
    write_binary(4, NAN, 284);
    assert_malformed_mesh("binary.stl", "triangle 2 has a coordinate");
}

static void refuses_bad_meshes(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"chamber.obj", "/^f|7 6/d", "no faces"},
        {"chamber.obj", "$d", "triangle"},
        {"chamber.obj", "s/f 1 2 6 5/f 1 2 6 9/", "line 17: the face names a vertex beyond"},
        {"chamber.obj", "s/f 1 2 6 5/f 0 1 5 4/", "line 17: expected a vertex's number"},
        {"chamber.obj", "s/-4/-9/", "found '-9'"},
        {"chamber.obj", "s/f 1 2 6 5/f 1 2/", "at least 3"},
        {"chamber.obj", "s/v 1 2 3/v 1 2,5 3/", "line 9: expected a number"},
        {"chamber.obj", "s/v 1 2 3/v1 2 3/", "line 9: expected 'v'"},
        {"chamber.off", "1s/O/4O/", "three dimensions"},
        {"chamber.off", "$d", "found nothing more"},
        {"chamber.off", "s/^8 6/8 5/", "line 17: there are more faces"},
        {"corner.stl", "6,$d", "expected 'endloop'"},
        {"corner.stl", "7d", "line 7: expected 'vertex' or 'endloop'"},
        {"corner.stl", "s/outer/inner/", "line 3: expected a keyword"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        edit_sample(cases[i][0], cases[i][1]);
        assert_malformed_mesh(cases[i][0], cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_polygons_and_their_names),
        cmocka_unit_test(reads_binary_stl),
        cmocka_unit_test(refuses_bad_meshes),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
