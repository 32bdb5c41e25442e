/* SBML and COBRA JSON through the command: each must give the draws of the same model as LP. */
#include "scratch.h"
#include <stdio.h>
#include <string.h>

#define DRAW "billiard sample -n 64 --seed 3 "

/* `edit` is a script for sed that changes a sample file. */
static void run_edited(const char *extension, const char *edit, int status, const char *words)
{
    char line[2048];
    snprintf(line, sizeof line, "sed -E '%s' \"$SAMPLES/branch.%s\" >edited.%s; " DRAW "edited.%s",
             edit, extension, extension, extension);
    assert_run(line, status, words);
}

static void assert_same_draws(const char *extension, const char *edit)
{
    run_edited("lp", "", 0, "");
    const char *meant = strchr(contents("out", NULL), '\n');
    run_edited(extension, edit, 0, "");
    assert_contains(contents("out", NULL), "uptake,growth,\xCE\xB2-waste\n");
    assert_string_equal(strchr(contents("out", NULL), '\n'), meant);
}

static void reads_sbml(void **state)
{
    (void)state;
    if (!HAVE_SBML) {
        run_edited("xml", "", 1, "built without libSBML");
        return;
    }
    assert_same_draws("xml", "");
    assert_run("gzip -c \"$SAMPLES/branch.xml\" >b.sbml.gz; " DRAW "b.sbml.gz", 0, "");
    /* Version 1 of the package. */
    assert_same_draws("xml",
                      "s,fbc/version2,fbc/version1,; s/ fbc:(strict|[a-z]*FluxBound)=\"[a-z]*\"//g;"
                      "s,<fbc:listOfObjectives,<fbc:listOfFluxBounds><fbc:fluxBound "
                      "fbc:reaction=\"R_uptake\" fbc:operation=\"lessEqual\" "
                      "fbc:value=\"10\"/></fbc:listOfFluxBounds>&,");
    /* Level 2, with the bounds in kinetic laws. */
    assert_same_draws(
        "xml", "s,level3/version1/core\" level=\"3\",level2\" level=\"2\",; s/ *xmlns:fbc.*/>/;"
               "/<fbc:listOfObj/,/<.fbc:listOfObj/d; s/ fbc:strict=\"true\"//;"
               "s,fbc:lower.*\"([a-z]+)\">,><kineticLaw><listOfParameters><parameter "
               "id=\"LOWER_BOUND\" value=\"0\"/><parameter id=\"UPPER_BOUND\" value=\"\\1\"/>"
               "</listOfParameters></kineticLaw>,; s/value=\"ten/value=\"10/;"
               "s/value=\"none/value=\"INF/");
    run_edited("xml", "s/boundaryCondition=\"false/boundaryCondition=\"true/", 0, "");
    assert_contains(contents("out", NULL), "EX_sugar,uptake,");
    run_edited("xml", "s/fbc:upperFluxBound=\"none\"//", 0, "leaves out 2 of its flux bounds");
}

static void refuses_bad_sbml(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"20,$d", "line "},
        {"2,$c <html/>", "no SBML model"},
        {"s/fbc:[a-z]*FluxBound=\"[a-z]*\"//g", "no constraint-based model"},
        {"s/value=\"10\"//", "the bound ten of reaction uptake"},
        {"s/\"2.5\"/\"2,5\"/", "stoichiometry"},
        {"s/ stoichiometry=\"2.5\"//", "growth has no number for the stoichiometry of sugar"},
        {"s/species id=\"M_sugar/species id=\"M_salt/", "'sugar', which is not declared"},
        {"s/id=\"R_uptake/id=\"growth/", "reaction growth is declared twice"},
        {"s/reaction=\"R_growth/reaction=\"R_gone/", "the objective names the reaction 'R_gone'"},
        {"s/lowerFluxBound=\"zero/lowerFluxBound=\"none/", "no flux of reaction uptake"},
        {"s,<listOfReactions>,<listOfInitialAssignments><initialAssignment symbol=\"ten\"/>"
         "</listOfInitialAssignments>&,",
         "plain value"},
    };
    for (size_t i = 0; HAVE_SBML && i < COUNT_OF(cases); i++) {
        run_edited("xml", cases[i][0], 1, cases[i][1]);
    }
    assert_run("billiard info absent.xml", 1, HAVE_SBML ? "No such file" : "without");
}

static void reads_cobra_json(void **state)
{
    (void)state;
    if (!HAVE_JSON) {
        run_edited("json", "", 1, "built without Jansson");
        return;
    }
    assert_same_draws("json", "");
    assert_same_draws("json", "s/\"lower_bound\": 0,//");
    assert_run("gzip -c \"$SAMPLES/branch.json\" >b.JSON.gz; " DRAW "b.JSON.gz", 0, "");
    static const char *const cases[][2] = {
        {"5,$d", "line 5"},
        {"s/\"reactions\"/\"nodes\"/", "no list \"reactions\""},
        {"4,7d", "no reactions"},
        {"s/\"id\": \"growth\",//", "reaction 2 has no id"},
        {"s/\"inf\"/\"plenty\"/", "the upper_bound of reaction growth is no number"},
        {"s/-2.5/null/", "stoichiometry of sugar"},
        {"s/.\"sugar\": 1./[]/", "uptake has no object"},
        {"s/coefficient\": 1/coefficient\": NaN/", "the objective has no number"},
        {"s/\"genes\": \\[/\"user_defined_constraints\": [1/", "user-defined"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run_edited("json", cases[i][0], 1, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_sbml),
        cmocka_unit_test(refuses_bad_sbml),
        cmocka_unit_test(reads_cobra_json),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
