/* Linear programmes, and what preparation finds, against GLPK's simplex method. */
#include "body/polytope/polytope.h"
#include "sparse_rows.h"
#include <glpk.h>

static glp_prob *programme_of(const sparse_rows *s)
{
    glp_prob *p = glp_create_prob();
    glp_add_rows(p, (int)s->rows);
    glp_add_cols(p, (int)s->variables);
    for (size_t i = 0; i < s->rows; i++) {
        int columns[100];
        int count = 0;
        double values[100];
        for (size_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
            columns[++count] = (int)s->columns[k] + 1;
            values[count] = s->values[k];
        }
        glp_set_mat_row(p, (int)i + 1, count, columns, values);
        glp_set_row_bnds(p, (int)i + 1, GLP_FX, 0, 0);
    }
    for (size_t j = 0; j < s->variables; j++) {
        glp_set_col_bnds(p, (int)j + 1, GLP_DB, s->lower[j], s->upper[j]);
    }
    return p;
}

static double solve(glp_prob *p, bool maximise)
{
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_OFF;
    glp_set_obj_dir(p, maximise ? GLP_MAX : GLP_MIN);
    assert_int_equal(glp_simplex(p, &options), 0);
    assert_int_equal(glp_get_status(p), GLP_OPT);
    return glp_get_obj_val(p);
}

static void optima_are_exact(void **state)
{
    (void)state;
    for (unsigned long seed = 1; seed <= 12; seed++) {
        sparse_rows s = random_network(seed, seed % 2 == 0 ? 25 : 250);
        glp_prob *p = programme_of(&s);
        gsl_rng *rng = seeded_rng(seed);
        double objective[502] = {0};
        double x[502];
        for (size_t j = seed % 3 == 0 ? 0 : s.variables - 1; j < s.variables; j++) {
            objective[j] = gsl_rng_uniform(rng) - 0.2;
            glp_set_obj_coef(p, (int)j + 1, objective[j]);
        }
        billiard_body *body = body_of(&s);
        for (int maximise = 0; maximise < 2; maximise++) {
            double value;
            billiard_error error;
            assert_ok(billiard_body_optimise(body, objective, maximise, &value, x, &error), &error);
            assert_close(value, solve(p, maximise), 1e-11 * (fabs(value) + 1));
            assert_true(is_inside(body, x));
        }
        billiard_body_free(body);
        gsl_rng_free(rng);
        glp_delete_prob(p);
    }
}

/* A variable is listed as fixed just if it has no range, and a bound that is dropped is needless.
 */
static void findings_match_the_ranges(void **state)
{
    (void)state;
    sparse_rows s = random_network(7, 150);
    glp_prob *p = programme_of(&s);
    billiard_body *body = described_body(description_of(&s));
    const bl_prepared *prepared = body->polytope->prepared;
    double ranges[302][2] = {{0}};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t end = 0; end < 2 * s.variables; end++) {
            glp_set_obj_coef(p, (int)end / 2 + 1, 1);
            double value = solve(p, end % 2 == 1);
            glp_set_obj_coef(p, (int)end / 2 + 1, 0);
            assert_true(pass == 0 || fabs(value - ranges[end / 2][end % 2]) < 1e-6);
            ranges[end / 2][end % 2] = value;
        }
        for (size_t j = 0, side = 2 * s.rows; j < s.variables; j++, side += 2) {
            assert_true((ranges[j][1] - ranges[j][0] < 1e-9) == (prepared->spread[j] == 0));
            bool kept[2] = {prepared->facets[side] || prepared->tight[side],
                            prepared->facets[side + 1] || prepared->tight[side + 1]};
            glp_set_col_bnds(p, (int)j + 1, GLP_DB, s.lower[j] - !kept[0], s.upper[j] + !kept[1]);
        }
    }
    assert_true(body->info.fixed.count > 0 && body->info.redundant.count > 0);
    billiard_body_free(body);
    glp_delete_prob(p);
    bl_pool_free(&s.pool);
}

static void a_demand_past_the_optimum_is_named_with_its_miss(void **state)
{
    (void)state;
    sparse_rows s = random_network(2, 100);
    glp_prob *p = programme_of(&s);
    glp_set_obj_coef(p, (int)s.variables, 1);
    s.lower[s.variables - 1] = solve(p, true) + 1;
    billiard_body *body = body_of(&s);
    billiard_info info = expect_defect(body, BILLIARD_ERROR_EMPTY, "lower bound of x202");
    assert_true(info.miss > 0 && info.miss < 1 + 1e-9 && info.conflict.count <= 203);
    billiard_body_free(body);
    glp_delete_prob(p);
}

static void directions_of_recession_obey_their_conditions(void **state)
{
    (void)state;
    billiard_body *wedge = TABLE_BODY(2, 0, 1, AT_LEAST(5), 1, -1, AT_LEAST(-7));
    billiard_body *level = TABLE_BODY(2, 1, -2, EQUALS(0));
    billiard_body *falling = TABLE_BODY(2, 1, 1, AT_MOST(0));
    double ray[2];
    bool found;
    billiard_error error;
    const bl_rows *rows = &wedge->polytope->rows;
    assert_ok(bl_find_recession(rows, &level->polytope->rows, ray, &found, &error), &error);
    assert_true(found && ray[1] > 0 && ray[0] == 2 * ray[1]);
    assert_ok(bl_find_recession(rows, &falling->polytope->rows, ray, &found, &error), &error);
    assert_false(found);
    billiard_body_free(wedge);
    billiard_body_free(level);
    billiard_body_free(falling);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optima_are_exact),
        cmocka_unit_test(findings_match_the_ranges),
        cmocka_unit_test(a_demand_past_the_optimum_is_named_with_its_miss),
        cmocka_unit_test(directions_of_recession_obey_their_conditions),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    glp_free_env();
    return failures;
}
