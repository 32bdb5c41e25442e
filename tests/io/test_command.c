/* The command line, the built-in bodies and `billiard info`. */
#include "scratch.h"
#include <stdio.h>

static void assert_prints(const char *line, const char *words)
{
    assert_run(line, 0, "");
    assert_contains(contents("out", NULL), words);
}

static void helps(void **state)
{
    (void)state;
    assert_prints("billiard --help", "correlations:N");
    assert_prints("billiard info -h", "usage: billiard sample BODY");
    assert_prints("billiard --version", billiard_version());
    assert_run("billiard --help > /dev/full", 1, "No space left");
}

static void refuses_bad_usage(void **state)
{
    (void)state;
    assert_run("billiard", 2, "usage:");
    assert_run("billiard draw cube:2", 2, "no command 'draw'");
    assert_run("billiard smaple cube:2", 2, "did you mean 'sample'?");
    assert_run("billiard info", 2, "needs a BODY");
    assert_run("billiard info cube:2 cube:3", 2, "'cube:3' is a second");
    assert_run("billiard info cube:2 --boundary", 2, "--boundary");
}

static void builds_each_built_in(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        int variables, dimension;
    } cases[] = {{"cube:4", 4, 4},         {"box:1,2,10", 3, 3},     {"simplex:5", 5, 5},
                 {"birkhoff:3", 9, 4},     {"ball:1e1", 10, 10},     {"ellipsoid:1,1e3", 2, 2},
                 {"lp-ball:3,1.5", 3, 3},  {"lp-ball:2,inf", 2, 2},  {"cylinder:3,10", 3, 3},
                 {"capsule:4,0.5", 4, 4},  {"correlations:4", 6, 6}, {"cone:3,2", 3, 3},
                 {"frustum:4,2,0.5", 4, 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[80], words[80];
        snprintf(line, sizeof line, "billiard info --json %s", cases[i].body);
        snprintf(words, sizeof words, "\"variables\": %d,\n  \"dimension\": %d,",
                 cases[i].variables, cases[i].dimension);
        assert_prints(line, words);
    }
}

static void refuses_bad_bodies(void **state)
{
    (void)state;
    assert_run("billiard info cube", 1, "write it as cube:N");
    assert_run("billiard info cube:0", 1, "positive whole number");
    assert_run("billiard info cube:2.5", 1, "positive whole number");
    assert_run("billiard info cube:three", 1, "found 'three'");
    assert_run("billiard info cube:1e18", 1, "past the limit");
    assert_run("billiard info box:1,-2", 1, "length 2");
    assert_run("billiard info box:1,,2", 1, "expected a number");
    assert_run("billiard info cylinder:3", 1, "cylinder:N,LENGTH");
    assert_run("billiard info lp-ball:3,0.5", 1, "lp-ball:3,0.5");
    assert_run("billiard info sphere:3", 1, "no such file or built-in");
    assert_run("billiard info elipsoid:1,2", 1, "did you mean 'ellipsoid'?");
    assert_run("billiard info absent.ine", 1, "absent.ine: cannot read the file");
    write_text("short.ine", "begin\n2 2 real\n1 1\n1\nend\n");
    assert_run("billiard info short.ine", 1, "short.ine: line 4: expected 2 numbers");
}

static void tells_what_preparation_found(void **state)
{
    (void)state;
    write_text("flat.lp", "min\nst\n roof: x + y <= 1\n far: x <= 9\n pin: z <= 0\nend\n");
    assert_run("billiard info flat.lp --json", 0, "");
    const char *json = contents("out", NULL);
    assert_contains(json, "\"dimension\": 2,\n  \"facets\": 3,");
    assert_contains(json, "\"variable_names\": [\"x\", \"y\", \"z\"]");
    assert_contains(json, "\"fixed\": [\n    {\"variable\": 3, \"name\": \"z\"}]");
    assert_contains(json, "\"implied\": [\n    {\"facet\": 3, \"name\": \"row pin\"}");
    assert_contains(json, "\"redundant\": [\n    {\"facet\": 2, \"name\": \"row far\"}]");
    assert_prints("billiard info flat.lp", "z = 0 (fixed)");
    assert_prints("billiard info flat.lp", "redundant rows\n       2  row far\n");
}

static void explains_empty_and_unbounded_bodies(void **state)
{
    (void)state;
    write_text("a.lp", "min\nst\n low: x + y <= 1\n idle: x - y <= 7\n high: x + y >= 2\nend\n");
    assert_run("billiard info a.lp --json", 1, "empty");
    assert_contains(contents("out", NULL),
                    "\"conflict\": [\n    {\"facet\": 1, \"name\": \"row low\"},"
                    "\n    {\"facet\": 3, \"name\": \"row high\"}]");
    assert_contains(contents("out", NULL), "\"interior_point\": null");
    write_text("b.lp", "min\nst\n x - y <= 1\nend\n");
    assert_run("billiard info b.lp", 1, "unbounded");
}

static void gives_exact_areas_where_it_can(void **state)
{
    (void)state;
    assert_prints("billiard info box:2,5,7", "volume             70\narea               118\n");
    assert_prints("billiard info box:2,5,7", "4  upper bound of x2: 14\n");
    assert_run("billiard info cylinder:3,2 --json", 0, "");
    assert_contains(contents("out", NULL),
                    "{\"facet\": 1, \"name\": \"face 1\", \"area\": 12.56637061435");
    assert_run("billiard info birkhoff:4 --json | grep -c area", 1, "");
}

static void tells_what_was_forgiven(void **state)
{
    (void)state;
    write_text("near.lp", "min\nst\n low: x + y <= 1\n high: x + y >= 1.00000001\nend\n");
    assert_prints("billiard info near.lp --json", "\"forgiven\": [\n    {\"facet\": ");
    assert_prints("billiard info near.lp", "they miss by       ");
    assert_run("billiard sample near.lp -n 1", 0, "met only to within");
}

static void escapes_names(void **state)
{
    (void)state;
    write_text(
        "names.lp",
        "min\nst\n a\"b + c\x1b + \xC3\xA9\xF0\x9F\x8E\xB1 + d\xE9 + \xED\xA0\x80 <= 1\nend\n");
    assert_prints("billiard info names.lp --json",
                  "[\"a\\\"b\", \"c\\u001b\", \"\xC3\xA9\xF0\x9F\x8E\xB1\", \"d\\ufffd\", "
                  "\"\\ufffd\\ufffd\\ufffd\"]");
    assert_prints("billiard info names.lp", "2  c? = ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(helps),
        cmocka_unit_test(refuses_bad_usage),
        cmocka_unit_test(builds_each_built_in),
        cmocka_unit_test(refuses_bad_bodies),
        cmocka_unit_test(tells_what_preparation_found),
        cmocka_unit_test(explains_empty_and_unbounded_bodies),
        cmocka_unit_test(gives_exact_areas_where_it_can),
        cmocka_unit_test(tells_what_was_forgiven),
        cmocka_unit_test(escapes_names),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
