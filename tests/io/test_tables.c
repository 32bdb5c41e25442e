/* Tables as tools save them, against the numbers that they mean or the message that they earn. */
#include "scratch.h"
#include "table_files.h"
#include <billiard/polytope.h>
#include <stdarg.h>

static char complaint[1024];

/* Stands in for the command's, so that the tests can read the message. */
void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
}

static billiard_body *make_box(bool named)
{
    static const char *const names[] = {"a", "EX_b(e)", "3c"};
    static const double lower[] = {0, 0, 0}, upper[] = {1, 1, 1};
    billiard_polytope box = {.size = sizeof box,
                             .variables = 3,
                             .lower = lower,
                             .upper = upper,
                             .variable_names = named ? names : NULL};
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_constraints(&body, &box, &error), &error);
    return body;
}

/* `words` are those of the refusal, or NULL if the text is to give the one matrix of these tests.
 */
static void assert_covariance(bool named, const char *text, const char *words)
{
    static const double meant[] = {1200.5, -0.25, 0, -0.25, 2, 0.5, 0, 0.5, 3};
    double matrix[9];
    billiard_body *body = make_box(named);
    write_text("table.csv", text);
    complaint[0] = '\0';
    outcome result = read_covariance("table.csv", body, matrix);
    billiard_body_free(body);
    assert_contains(complaint, words != NULL ? words : "");
    if (words == NULL) {
        assert_string_equal(complaint, "");
        assert_memory_equal(matrix, meant, sizeof meant);
    }
    assert_int_equal(result, words != NULL ? FAILED : DONE);
}

#define PLAIN "1200.5,-0.25,0\n-0.25,2,0.5\n0,0.5,3\n"
#define LABELLED(a, b, c) a ",1200.5,-0.25,0\n" b ",-0.25,2,0.5\n" c ",0,0.5,3\n"

static void reads_covariances_as_tools_save_them(void **state)
{
    (void)state;
    static const char *const texts[] = {
        PLAIN,
        "# NumPy\n1.2005e+03 -2.5e-01 0\n-0.25  2 0.5\n0\t0.5, 3",
        ",0,1,2\n" LABELLED("0", "1", "2"),
        "0,1,2\n" PLAIN,
        "3c,a,EX_b(e),\n0,1200.5,-0.25,a\n0.5,-0.25,2,EX_b(e)\n3,0,0.5,3c\n",
        "# 3 by 3, of a and 3c\n" PLAIN,
        "# saved\n# 3c a EX_b(e)\n3 0 0.5\n0 1200.5 -0.25\n0.5 -0.25 2\n",
        "a,id,3c,EX_b(e),n\n0,3c,3,0.5,9\n1200.5,a,0,-0.25,9\n-0.25,EX_b(e),0.5,2,9\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n" LABELLED("\"1\"", "\"2\"", "\"3\""),
        "\"a\" \"EX_b.e.\" \"X3c\"\n\"a\" 1200.5 -0.25 0\n\"EX_b(e)\" -0.25 2 0.5\n\"3c\" 0 0.5 "
        "3\n",
        "3c,a,EX_b(e)\n3,0,0.5\n0,1200.5,-0.25\n0.5,-0.25,2\n",
        ",3c,a,EX_b(e)\na,0,1200.5,-0.25\nEX_b(e),0.5,-0.25,2\n3c,3,0,0.5\n",
        "\xEF\xBB\xBFsep=;\r\nRun 7;;;\r\n;;;\r\n;a;EX_b(e);3c\r\na;1.200,5;;\r\n"
        "EX_b(e);\xE2\x88\x92"
        "0,25;2;\r\n3c;0;0,5;3\r\nSource: our own;;;\r\n",
        "\"1,200.5\",(0.25),0,\n-0.25,2,0.5,\n0,0.5,3,\n",
        "1200,5\t-0,25\t0\r-0,25\t2\t0,5\r0\t0,5\t3\r",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_covariance(true, texts[i], NULL);
    }
    assert_covariance(false, ",p,q,r\n" LABELLED("p", "q", "r"), NULL);
    assert_covariance(false, "x0,x1,x2\n" PLAIN, NULL);
    assert_covariance(false, "x3,x2,x1\n3,0.5,0\n0.5,2,-0.25\n0,-0.25,1200.5\n", NULL);
}

static void refuses_covariances_in_doubt(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "expected 3 rows"},
        {"a,EX_b(e),3c\n1,0,0\n0,1,0\n", "found 2"},
        {"1,0\n0,1\n0,0\n", "line 1: expected 3 numbers, found 2"},
        {"5,0,0\n" PLAIN, "only 3 rows"},
        {"1,0,0,0\n0,1,0,0\n0,0,1,0\n", "only 3 numbers"},
        {"a,EX_b(c),3c\n" PLAIN, "'EX_b(c)'; did you mean 'EX_b(e)'"},
        {"p,q,r\n" PLAIN, "no variable is called 'p'"},
        {"a,a,3c\n" PLAIN, "'a' comes twice"},
        {"3c,a\n" PLAIN, "line 1: expected 3 rows and columns"},
        {"1,0,0\n0,NA,0\n0,0,1\n", "line 2: expected a number in column 2, found 'NA'"},
        {"1,234\t0\t0\n0\t1\t0\n0\t0\t1\n", "decimals or for thousands"},
        {"0,5;0;0\n0;0,5;0\n0;0;0.5\n", "line 3: expected a number with the others' decimal"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_covariance(true, cases[i][0], cases[i][1]);
    }
    assert_covariance(false, ",p,q,r\n" LABELLED("q", "p", "r"), "row 'q' is where column 'p'");

    billiard_body *body = make_box(false);
    write_bytes("wide.csv", "\xFF\xFE\x31\0", 4);
    assert_int_equal(read_covariance("wide.csv", body, (double[9]){0}), FAILED);
    assert_contains(complaint, "UTF-16");
    assert_int_equal(read_covariance(".", body, (double[9]){0}), FAILED);
    assert_contains(complaint, "directory");
    billiard_body_free(body);
}

/* `meaning` lists the variable, mean and deviation of each row, or is part of the refusal. */
static void assert_measurements(const char *text, const char *meaning)
{
    billiard_body *body = make_box(true);
    measurements found;
    write_text("measured.csv", text);
    if (read_measurements("measured.csv", body, &found) == DONE) {
        FILE *out = fmemopen(complaint, sizeof complaint, "w");
        for (size_t k = 0; k < found.count; k++) {
            fprintf(out, "%zu %g %g; ", found.variables[k], found.means[k], found.deviations[k]);
        }
        fclose(out);
        assert_string_equal(complaint, meaning);
    }
    free_measurements(&found);
    billiard_body_free(body);
    assert_contains(complaint, meaning);
}

static void reads_measurements(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "3c,-1.5,0.1\na,2,0.25\n",
        "3c -1.5 0.1\na 2 0.25\n",
        ",reaction,flux_sd,mean (mmol/h),n\n0,3c,0.1,-1.5,4\n1,a,0.25,2,4\n",
        "\"mean\" \"sd\"\n\"3c\" -1.5 0.1\n\"a\" 2 0.25\n",
        "Culture 2\n\nName;Value;StdDev\n3c;-1,5;0,1\nA;2;0,25\nmeasured twice\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_measurements(texts[i], "2 -1.5 0.1; 0 2 0.25; ");
    }
    assert_measurements("", "expected rows of a name");
    assert_measurements("name,mean,variance\na,1,4\n", "line 1: cannot tell which columns");
    assert_measurements("a,1,2,3\n", "cannot tell which columns");
    assert_measurements("a,1,1\n3d,1,1\n", "line 2: no variable is called '3d'");
    assert_measurements("a,1,0\n", "above 0");
    assert_measurements("name,mean,sd\na,NA,NA\n3c,1,1\n", "line 2: expected a number");
    assert_measurements("a,NA,NA\n3c,1,1\n", "line 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_covariances_as_tools_save_them),
        cmocka_unit_test(refuses_covariances_in_doubt),
        cmocka_unit_test(reads_measurements),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
