/* Each text against the constraints that it means, or the message that it earns. */
#include "io/formats.h"
#include "scratch.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INE(matrix) "begin\n" matrix "\nend\n"
#define MPS(rest) "ROWS\n N obj\n L r\nCOLUMNS\n x r 1\n" rest "ENDATA\n"
#define LP(rest) "min\nst\n" rest "\nend\n"
#define PLANT(band, stock)                                                                         \
    "labour -inf [2 4.5 0] 40; demand 2 [1 1 0] 12; balance 0 [1e-20 0 -1] 0; " band               \
    " 2 [0 1 1] 6; 0 chairs inf; -1 tables 8; -inf " stock " inf; "

static void print_row(FILE *out, const billiard_polytope *p, size_t i)
{
    if (p->row_names != NULL && p->row_names[i] != NULL) {
        fprintf(out, "%s ", p->row_names[i]);
    }
    fprintf(out, "%.15g ", p->row_lower[i]);
    for (size_t j = 0; j < p->variables; j++) {
        double value = p->starts == NULL ? p->values[i * p->variables + j] : 0;
        for (size_t k = 0; p->starts != NULL && k < p->starts[i + 1]; k++) {
            value += k >= p->starts[i] && p->columns[k] == j ? p->values[k] : 0;
        }
        fprintf(out, "%c%.15g", j == 0 ? '[' : ' ', value);
    }
    fprintf(out, "] %.15g; ", p->row_upper[i]);
}

/* Rows as "name lower [coefficients] upper; ", then "lower name upper; "; or the points. */
static void assert_means(bl_parser *parser, const char *text, const char *meaning)
{
    bl_pool pool = {0};
    bl_file_contents found;
    billiard_error error;
    assert_ok(parser(&pool, (bl_span){text, strlen(text)}, &found, &error), &error);
    char shown[1024] = "";
    FILE *out = fmemopen(shown, sizeof shown, "w");
    const billiard_polytope *p = &found.polytope;
    for (size_t k = 0; k < found.point_count * p->variables; k++) {
        fprintf(out, "%g%s", found.points[k], (k + 1) % p->variables == 0 ? "; " : " ");
    }
    for (size_t i = 0; i < p->rows; i++) {
        print_row(out, p, i);
    }
    for (size_t j = 0; p->lower != NULL && j < p->variables; j++) {
        fprintf(out, "%g %s %g; ", p->lower[j], p->variable_names ? p->variable_names[j] : "x",
                p->upper != NULL ? p->upper[j] : INFINITY);
    }
    fclose(out);
    bl_pool_free(&pool);
    assert_string_equal(shown, meaning);
}

static void assert_refused(bl_parser *parser, const char *text, billiard_status status,
                           const char *words)
{
    bl_pool pool = {0};
    bl_file_contents found;
    billiard_error error;
    billiard_status result = parser(&pool, (bl_span){text, strlen(text)}, &found, &error);
    bl_pool_free(&pool);
    assert_fails(result, status, &error, words);
}

static void assert_malformed(bl_parser *parser, const char *text, const char *words)
{
    assert_refused(parser, text, BILLIARD_ERROR_FORMAT, words);
}

static char *sample(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("SAMPLES"), name);
    return contents(path, NULL);
}

static void reads_h_representations(void **state)
{
    (void)state;
    assert_means(bl_parse_ine, sample("triangle.ine"),
                 "1 [1 1 1] 1; -inf [1 0 0] 0.75; 0 x inf; 0 x inf; 0 x inf; ");
    const char *both = "-inf [-2] 1; 3 [4] 3; ";
    assert_means(bl_parse_ine, "begin 2 2 integer 1\n2 3\n* aside\n-4 end equality 1\n2", both);
    assert_means(bl_parse_ext,
                 "H-representation\npartial_enum 1 2\nBEGIN\n***** 2 real 1 2 3 -4 END", both);
    assert_means(bl_parse_ine,
                 "\xEF\xBB\xBF"
                 "begin\r\n2\t2 real\r+1. 2e0\r3 -4\r\nend\rlinearity 1 2",
                 both);
    assert_means(bl_parse_ine, "nonnegative weights\n" INE("1 2 real 1e-300 -1e-200"),
                 "-inf [1e-200] 1e-300; ");
    assert_means(bl_parse_ine, INE("0 3 real"), "");
}

static void reads_numbers_of_any_length(void **state)
{
    (void)state;
    char text[16000];
    snprintf(text, sizeof text, INE("1 2 rational 1%06000d/8%05999d -%0100d/4"), 0, 0, 1);
    assert_means(bl_parse_ine, text, "-inf [0.25] 1.25; ");
    snprintf(text, sizeof text, INE("1 2 real 0.%0100de100 0/1%06000d"), 5, 0);
    assert_means(bl_parse_ine, text, "-inf [0] 5; ");
    /* 3 * 2^110 - 2^110 x >= 0: large, but no infinite bound. */
    snprintf(text, sizeof text, INE("1 2 integer %.0f %.0f"), 0x3p110, -0x1p110);
    assert_means(bl_parse_ine, text, "-inf [1] 3; ");
}

static void reads_v_representations(void **state)
{
    (void)state;
    assert_means(bl_parse_ine, sample("square.ext"), "0 0; 1.5 0; 0 1.5; 1.5 1.5; ");
    assert_means(bl_parse_ext, INE("2 2 real 1 5 1 7"), "5; 7; ");
    assert_means(bl_parse_ine, INE("2 2 real 1 5 1 7") "hull", "5; 7; ");
    assert_refused(bl_parse_ext, INE("2 2 real\n1 5\n0 1"), BILLIARD_ERROR_UNBOUNDED,
                   "line 4: the body is unbounded: row 2");
    assert_refused(bl_parse_ext, INE("1 2 real 1 5") "linearity 1 1", BILLIARD_ERROR_UNBOUNDED,
                   "unbounded");
    assert_refused(bl_parse_ext, INE("0 2 real"), BILLIARD_ERROR_EMPTY, "empty");
    assert_malformed(bl_parse_ext, INE("1 2 real\n-1 5"), "line 3: expected a point");
}

static void refuses_bad_cdd_files(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "line 1: expected a line that starts with 'begin'"},
        {INE("3 3 real\n1 0 1\n1 1\n1 1 0"), "line 4: expected 3 numbers, found 2"},
        {INE("1 2 real\n1 0\n1 1"), "line 5: expected 1 rows of 2 numbers"},
        {INE("***** 2 real 1 2 3"), "expected 2 rows of 2 numbers"},
        {"begin\n1 2 real\n1 1\n", "line 3: expected 'end'"},
        {INE("1 2 float"), "line 2: expected 'integer'"},
        {INE("-1 2 real"), "the number of rows"},
        {INE("1 1 real 1"), "at least 2 columns"},
        {INE("1 2 real\n1,5 1"), "line 3: expected a number such as -1.5e3, found '1,5'"},
        {INE("1 2 real nan 1"), "'nan'"},
        {INE("1 2 real 0x10 1"), "'0x10'"},
        {INE("1 2 real 1/0 1"), "'1/0'"},
        {INE("1 2 real 1 1e999"), "too large"},
        {INE("1 2 real 1 1e-999"), "too small"},
        {INE("1 2 real\n-1e31 1"), "line 3: no point meets"},
        {"linearity 1 2\n" INE("1 2 real 1 1"), "line 1: there is no row 2"},
        {"linearity: 1 1\n" INE("1 2 real 1 1"), "found 'linearity:'"},
        {"linearity 1 0\n" INE("1 2 real 1 1"), "there is no row 0"},
        {"linearity 1 1 2\n" INE("2 2 real 1 1 1 1"), "more rows are listed"},
        {"linearity 2 1\n" INE("2 2 real 1 1 1 1"), "found 'begin'"},
        {INE("1 2 real 1 1") INE("1 2 real 1 1"), "line 4: a second matrix"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_malformed(bl_parse_ine, cases[i][0], cases[i][1]);
    }
}

static void refuses_sizes_past_the_limits(void **state)
{
    (void)state;
    assert_refused(bl_parse_ine, INE("99999999999999999999999 2 real"), BILLIARD_ERROR_LIMIT,
                   "2000000");
    assert_refused(bl_parse_ine, INE("1 1000002 real"), BILLIARD_ERROR_LIMIT, "columns");
    assert_refused(bl_parse_ine, INE("2000000 100000 real"), BILLIARD_ERROR_LIMIT, "100000000");
    static char text[10 * BILLIARD_MAX_VARIABLES] = "min";
    for (int j = 0, used = 3; j <= BILLIARD_MAX_VARIABLES; j++) {
        used += sprintf(text + used, "+x%d", j);
    }
    assert_refused(bl_parse_lp, text, BILLIARD_ERROR_LIMIT, "1000000 variables");
}

static void reads_one_model_in_three_layouts(void **state)
{
    (void)state;
    assert_means(bl_parse_mps, sample("plant.mps"), PLANT("band", "stock"));
    assert_means(bl_parse_mps, sample("plant-fixed.mps"), PLANT("the band", "in stock"));
    assert_means(bl_parse_lp, sample("plant.lp"), PLANT("band", "stock"));
}

static void reads_the_corners_of_mps(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"OBJSENSE MAXIMIZE\n" MPS("RHS\n r 5\nRANGES\n r -2\n"), "r 3 [1] 5; 0 x inf; "},
        {MPS("RHS\nRHS r 1e30\nBOUNDS\nFX x 2\n"), "r -inf [1] inf; 2 x 2; "},
        {"ROWS\n N o $aim\n L $r\nCOLUMNS\n x o 1 $r 2 $why\nENDATA", "$r -inf [2] 0; 0 x inf; "},
        {MPS("BOUNDS\n UP b x -1\n"), "r -inf [1] 0; -inf x -1; "},
        {MPS("BOUNDS\n LO b x 0\n UP b x -1\n"), "r -inf [1] 0; 0 x -1; "},
        {MPS("BOUNDS\n UP b x 4\n MI x\n"), "r -inf [1] 0; -inf x 4; "},
        {MPS("BOUNDS\n LO b x -Inf\n UP b x 1.79769313486232E+308\n"),
         "r -inf [1] 0; -inf x inf; "},
        {MPS(" y obj 0 $ empty\nQUADOBJ\n x x 2\n"), "r -inf [1 0] 0; 0 x inf; 0 y inf; "},
        {MPS(" m 'MARKER' 'INTORG'\n m 'MARKER' 'INTEND'\nQSECTION obj\n x x 2\n"),
         "r -inf [1] 0; 0 x inf; "},
        {"rows\n\te\tr\ncolumns\n\tx\tr\t1\nranges\n s r 2\nendata", "r 0 [1] 2; 0 x inf; "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_means(bl_parse_mps, cases[i][0], cases[i][1]);
    }
}

static void refuses_bad_mps_files(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"ROWS\n L r\nCOLUMNS\n x r 1\n", "line 4: expected ENDATA"},
        {"hello\n", "line 1: expected the section NAME or ROWS"},
        {"ROWS\n Q r\n", "line 2: expected the row type"},
        {"ROWS\n L r\n G r\n", "line 3: row r is declared twice"},
        {"ROWS\nENDATA", "no variables"},
        {MPS(" y s 1\n"), "line 6: expected a row that ROWS declares, found 's'"},
        {MPS(" y r\n"), "line 6: expected a number"},
        {MPS(" y r 1 obj 1 r\n"), "line 6: expected the end of the line"},
        {MPS(" x r 2\n"), "line 6: row r is given a second value"},
        {MPS("RHS\n a r 1\n b r 2\n"), "line 8: 'b' is a second set"},
        {MPS("RHS\n a r -1e30\n"), "line 7: no point meets"},
        {MPS("BOUNDS\n FR b y z\n"), "line 7: expected a number"},
        {MPS("BOUNDS\n XX b x 1\n"), "line 7: expected the bound type"},
        {"ROWS\n L  a b\nCOLUMNS\n    x         a b       one\n", "line 4: expected a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_malformed(bl_parse_mps, cases[i][0], cases[i][1]);
    }
}

static void reads_the_corners_of_lp(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {LP("-x+2e1y- -x+x=<-3\n x>1"), "-inf [1 20] -3; 1 [1 0] inf; 0 x inf; 0 y inf; "},
        {LP(" a : 0x1 => 1 b: f[1,2] == 2"),
         "a 1 [0 0] inf; b 2 [0 1] 2; 0 x1 inf; 0 f[1,2] inf; "},
        {LP("gen + st <= 1\nbounds\ngen free\n3 >= st"), "-inf [1 1] 1; -inf gen inf; 0 st 3; "},
        {LP(" a: <= 1\n b: 0 >= -1\nbounds\n x = 2"), "a -inf [0] 1; b -1 [0] inf; 2 x 2; "},
        {"Subject To\nBounds\n -infinity <= x <= 1e30\nEND", "-inf x inf; "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_means(bl_parse_lp, cases[i][0], cases[i][1]);
    }
}

static void refuses_bad_lp_files(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"min\nst\n x <= 1\n", "line 3: expected 'End'"},
        {"x + y <= 1", "line 1: expected 'Minimize'"},
        {"min x\n x <= 1\nend", "line 2: expected 'Subject To'"},
        {"max: 3x + 2y;\n", "lp_solve"},
        {LP(" x y <= 1"), "line 3: expected <=, >= or =, found 'y'"},
        {LP(" x <= y"), "line 3: expected a number"},
        {LP(" x <= 2 y >= 1"), "line 3: expected the end of the line"},
        {LP(" 1,5 x <= 2"), "found ','"},
        {LP(" \xE2\x88\x92x <= 2"), "typographic"},
        {LP(" 2\xC2\xA0x <= 2"), "typographic"},
        {LP(" 2 (x + y) <= 1"), "multiply it out"},
        {LP(" 1 <= x >= 0"), "two sides"},
        {LP(" 1e999 x <= 1"), "too large"},
        {LP("bounds\n x >= inf"), "line 4: no point meets"},
        {LP("bounds\n x <= 1 000"), "expected"},
        {LP(" x <= 1") " y <= 1", "line 5: expected nothing after 'End'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_malformed(bl_parse_lp, cases[i][0], cases[i][1]);
    }
}

static void refuses_what_is_not_convex_or_linear(void **state)
{
    (void)state;
    const billiard_status status = BILLIARD_ERROR_UNSUPPORTED;
    assert_refused(bl_parse_mps, MPS(" m 'MARKER' 'INTORG'\n trucks r 1\n"), status,
                   "line 7: variable trucks is integer");
    assert_refused(bl_parse_mps, MPS("BOUNDS\n BV b x\n"), status, "variable x is integer");
    assert_refused(bl_parse_mps, MPS("BOUNDS\n SC b x 4\n"), status, "x is semi-continuous");
    assert_refused(bl_parse_mps, MPS("QCMATRIX r\n x x 1\n"), status, "line 6: section QCMATRIX");
    assert_refused(bl_parse_lp, LP(" x <= 1\nBinaries\n x"), status,
                   "line 5: variable x is integer");
    assert_refused(bl_parse_lp, LP(" x <= 1\nsemi-continuous x"), status, "x is semi-continuous");
    assert_refused(bl_parse_lp, LP(" x + [ x ^ 2 ] <= 1"), status, "only linear");
    assert_refused(bl_parse_lp, LP(" x <= 1\nSOS\n s1: S1:: x:1"), status, "only linear");
}

static void merges_only_opposite_halves(void **state)
{
    (void)state;
    assert_means(
        bl_parse_lp, sample("reactions.lp"),
        "m1 0 [0 1 -2 0] 0; m2 0 [1 1 0 -2] 0; 0 C 1; 1 B inf; -4 A 10; 0 C_reverse_abcde 5; ");
    assert_means(bl_parse_mps, MPS(" x_reverse_0a r -1\n"), "r -inf [1] 0; -inf x inf; ");
    assert_means(bl_parse_mps, MPS(" x_reverse_0a obj 1\n"),
                 "r -inf [1 0] 0; 0 x inf; 0 x_reverse_0a inf; ");
    assert_means(bl_parse_mps, MPS(" x_reverse_gear r -1\n"),
                 "r -inf [1 -1] 0; 0 x inf; 0 x_reverse_gear inf; ");
}

static void merges_halves_that_glpk_renamed(void **state)
{
    (void)state;
    assert_means(bl_parse_lp,
                 LP(" A - A_reverse_1f + s_10 - x_9 + x_8 - x_7 = 0\n"
                    "bounds\n 1 <= x_9 <= 2\n s_10 = 0\n x_7 <= 5\n x_8 <= 4"),
                 "0 [1 -1 -1] 0; -inf A inf; 1 x_9 2; -4 x_7 5; ");
    assert_means(bl_parse_mps,
                 "ROWS\n E r\nCOLUMNS\n own r 3\n C0000002 r 1\n C0000003 r -1\n B r 2\n"
                 " C0000005 r -2\nENDATA",
                 "r 0 [3 1 2] 0; 0 own inf; -inf C0000002 inf; -inf B inf; ");
    assert_means(bl_parse_lp, "\\* Problem: Unknown *\\\n" LP(" x_1 - x_2 - x_3 + x_4 = 0"),
                 "0 [1 -1] 0; -inf x_1 inf; -inf x_3 inf; ");
    /* Nothing shows these to be cobrapy's. */
    assert_means(bl_parse_lp, LP(" x_1 - x_2 - x_3 + x_4 = 0"),
                 "0 [1 -1 -1 1] 0; 0 x_1 inf; 0 x_2 inf; 0 x_3 inf; 0 x_4 inf; ");
    assert_means(bl_parse_mps, "ROWS\n L r\nCOLUMNS\n C0000001 r 1\n C0000002 r -1\nENDATA",
                 "r -inf [1 -1] 0; 0 C0000001 inf; 0 C0000002 inf; ");
}

static void folds_the_slacks_of_ranges(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {LP(" c: x - ~r_1 = 2\nbounds\n ~r_1 <= 3"), "c 2 [1] 5; 0 x inf; "},
        {LP(" c: - Rgc + x = 2\nbounds\n -1 <= Rgc <= 3"), "c 1 [1] 5; 0 x inf; "},
        {LP(" R0: x + RgR0 = 5\nbounds\n RgR0 <= 3"), "R0 2 [1] 5; 0 x inf; "},
        /* These are the user's own variables. */
        {LP(" c: x - Rgd = 2"), "c 2 [1 -1] 2; 0 x inf; 0 Rgd inf; "},
        {LP(" c: x - Rgc <= 2"), "c -inf [1 -1] 2; 0 x inf; 0 Rgc inf; "},
        {LP(" c: x - Rgc = 2\n Rgc <= 1"), "c 2 [1 -1] 2; -inf [0 1] 1; 0 x inf; 0 Rgc inf; "},
        {"min Rgc\nst\n c: x - Rgc = 2\nend", "c 2 [-1 1] 2; 0 Rgc inf; 0 x inf; "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_means(bl_parse_lp, cases[i][0], cases[i][1]);
    }
}

static void reads_what_solvers_write(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {LP(" x <= 1e20\nbounds\n -1e+20 <= x <= 9e19"), "-inf [1] inf; -inf x 9e+19; "},
        {LP("Lazy Constraints 2\n x <= 1"), "-inf [1] 1; 0 x inf; "},
        {LP("Lazy Constraints\n 2 x <= 1"), "-inf [2] 1; 0 x inf; "},
        {LP(" c[1:2]: f[a-b]-g(1+2)+f[a, b] <= 1"),
         "c[1:2] -inf [1 -1 1] 1; 0 f[a-b] inf; 0 g(1+2) inf; 0 f[a, b] inf; "},
        {LP(" x <= 1\nSOS\nGeneral Constraints"), "-inf [1] 1; 0 x inf; "},
        {LP(" x <= 1\nPWLObj\n x: (0, 0) (1, 2)"), "-inf [1] 1; 0 x inf; "},
        {"min x + [x^2 + 2 x*y[1]]/2\nst\nend", "0 x inf; 0 y[1] inf; "},
        {"Minimize multi-objectives\n a: Priority=2 Weight=-1 AbsTol=0 RelTol=0\n x\n"
         " b: Priority=1\n weight\nst\nend",
         "0 x inf; 0 weight inf; "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_means(bl_parse_lp, cases[i][0], cases[i][1]);
    }
    assert_means(bl_parse_mps, MPS("RANGES\n s r 1e20\nBOUNDS\n UP b z 1\n MI x 0\nSOS\n"),
                 "r -inf [1 0] 0; -inf x inf; 0 z 1; ");
    assert_means(bl_parse_ext, INE("***** 2 rational\nV#1 R#0 B#1 h=0\n 1 5\nV#2 R#0\n 1 7"),
                 "5; 7; ");
    assert_means(bl_parse_ine, "project 7 of the year\n" INE("1 2 real 1 1"), "-inf [-1] 1; ");
    assert_refused(bl_parse_ine, INE("1 3 real 1 1 1") "project 1 2", BILLIARD_ERROR_UNSUPPORTED,
                   "line 4: 'project'");
    assert_refused(bl_parse_ine, "eliminate\n1 2\n" INE("1 3 real 1 1 1"),
                   BILLIARD_ERROR_UNSUPPORTED, "'eliminate'");
}

/* `meaning` is such as "max 3 0 + 7", or the reason that there is no objective. */
static void assert_objective(bl_parser *parser, const char *text, const char *meaning)
{
    bl_pool pool = {0};
    bl_file_contents found;
    billiard_error error;
    assert_ok(parser(&pool, (bl_span){text, strlen(text)}, &found, &error), &error);
    const billiard_objective *objective = &found.remarks.objective;
    char shown[256];
    FILE *out = fmemopen(shown, sizeof shown, "w");
    if (objective->coefficients != NULL) {
        fputs(objective->maximise ? "max" : "min", out);
        for (size_t j = 0; j < found.polytope.variables; j++) {
            fprintf(out, " %g", objective->coefficients[j]);
        }
        fprintf(out, " + %g", objective->constant);
    } else {
        fputs(found.remarks.why_no_objective ? found.remarks.why_no_objective : "none", out);
    }
    fclose(out);
    bl_pool_free(&pool);
    assert_contains(shown, meaning);
}

static void keeps_a_linear_objective(void **state)
{
    (void)state;
    assert_objective(bl_parse_mps, sample("plant.mps"), "max 3 0 0 + -7");
    assert_objective(bl_parse_mps, "OBJNAME b\nROWS\n N a\n N b\nCOLUMNS\n x a 1 b 2\nENDATA",
                     "min 2 + 0");
    assert_objective(bl_parse_mps, "*SENSE:Maximize\n" MPS(" y obj 4\n"), "max 0 4 + 0");
    assert_objective(bl_parse_lp, "Maximize\n o: -x + 2 * y + 5 + 3x\nst\nend", "max 2 2 + 5");
    assert_objective(bl_parse_lp, "max A - A_reverse_0\nst\n A - A_reverse_0 <= 1\nend", "max 1 +");
    assert_objective(bl_parse_ine, INE("1 3 real 1 1 1") "maximize\n 1/2 3 4", "max 3 4 + 0.5");
    assert_objective(bl_parse_lp, "min 0 x\nst\nend", "none");
    assert_objective(bl_parse_lp, sample("plant.lp"), "not linear");
    assert_objective(bl_parse_lp, "min A + A_reverse_0\nst\nend", "not linear in the net");
    assert_objective(bl_parse_mps, MPS(" y obj 1\nQUADOBJ\n x x 2\n"), "not linear");
    assert_objective(bl_parse_mps, "ROWS\n N a 2 1 0 0\nCOLUMNS\n x a 1\nENDATA", "several");
    assert_objective(bl_parse_mps, MPS(" x obj 1\n x_reverse_0 r -1 obj -1\n"), "OBJSENSE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_h_representations),
        cmocka_unit_test(reads_numbers_of_any_length),
        cmocka_unit_test(reads_v_representations),
        cmocka_unit_test(refuses_bad_cdd_files),
        cmocka_unit_test(refuses_sizes_past_the_limits),
        cmocka_unit_test(reads_one_model_in_three_layouts),
        cmocka_unit_test(reads_the_corners_of_mps),
        cmocka_unit_test(refuses_bad_mps_files),
        cmocka_unit_test(reads_the_corners_of_lp),
        cmocka_unit_test(refuses_bad_lp_files),
        cmocka_unit_test(refuses_what_is_not_convex_or_linear),
        cmocka_unit_test(merges_only_opposite_halves),
        cmocka_unit_test(merges_halves_that_glpk_renamed),
        cmocka_unit_test(folds_the_slacks_of_ranges),
        cmocka_unit_test(reads_what_solvers_write),
        cmocka_unit_test(keeps_a_linear_objective),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
