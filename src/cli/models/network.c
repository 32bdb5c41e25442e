#include "network.h"

#include <math.h>
#include <stdlib.h>

/* The library takes a bound of this size for none, even where it would shut out every flux. */
#define INFINITE_BOUND 1e30

outcome size_network(network *net, size_t metabolites, size_t reactions)
{
    if (reactions == 0) {
        return FAIL_IN_MODEL(net, "%s", "the model has no reactions");
    }
    net->metabolite_names = (char **)calloc(metabolites + 1, sizeof(char *));
    net->reaction_names = (char **)calloc(reactions, sizeof(char *));
    net->lower = calloc(3 * reactions, sizeof(double));
    if (net->metabolite_names == NULL || net->reaction_names == NULL || net->lower == NULL) {
        return NO_MEMORY();
    }
    net->upper = net->lower + reactions;
    net->costs = net->upper + reactions;
    net->metabolites = metabolites;
    net->reactions = reactions;
    return DONE;
}

static outcome index_names(const network *net, const char *kind, size_t count, char **names,
                           name_finder *finder)
{
    for (size_t i = 0; i < count; i++) {
        if (names[i] == NULL) {
            return NO_MEMORY();
        }
        if (names[i][0] == '\0') {
            return FAIL_IN_MODEL(net, "%s %zu has no id", kind, i + 1);
        }
    }
    TRY(make_name_finder(count, (const char *const *)names, finder));
    const char *twice = repeated_name(finder);
    return twice != NULL ? FAIL_IN_MODEL(net, "%s %s is declared twice", kind, twice) : DONE;
}

outcome index_network(network *net)
{
    TRY(index_names(net, "metabolite", net->metabolites, net->metabolite_names,
                    &net->metabolite_finder));
    return index_names(net, "reaction", net->reactions, net->reaction_names, &net->reaction_finder);
}

outcome add_term(network *net, size_t reaction, const char *metabolite, double coefficient)
{
    size_t row = find_name(&net->metabolite_finder, metabolite);
    if (row == NOT_FOUND) {
        return FAIL_IN_MODEL(net, "reaction %s uses the metabolite '%s', which is not declared",
                             net->reaction_names[reaction], metabolite);
    }
    if (!isfinite(coefficient)) {
        return FAIL_IN_MODEL(net, "reaction %s has no number for the stoichiometry of %s",
                             net->reaction_names[reaction], metabolite);
    }
    if (net->term_count == net->term_room) {
        size_t room = 2 * net->term_room + net->reactions;
        network_term *grown = realloc(net->terms, room * sizeof *grown);
        if (grown == NULL) {
            return NO_MEMORY();
        }
        net->terms = grown;
        net->term_room = room;
    }
    net->terms[net->term_count++] = (network_term){row, reaction, coefficient};
    return DONE;
}

static outcome check_reactions(const network *net, bool *has_objective)
{
    *has_objective = false;
    for (size_t j = 0; j < net->reactions; j++) {
        if (!(net->lower[j] < INFINITE_BOUND && net->upper[j] > -INFINITE_BOUND)) {
            return FAIL_IN_MODEL(net, "no flux of reaction %s lies between its bounds, %g and %g",
                                 net->reaction_names[j], net->lower[j], net->upper[j]);
        }
        if (!isfinite(net->costs[j])) {
            return FAIL_IN_MODEL(net, "the objective has no number for reaction %s",
                                 net->reaction_names[j]);
        }
        *has_objective |= net->costs[j] != 0;
    }
    if (net->default_bounds > 0) {
        complain("%s: the file leaves out %zu of its flux bounds, so cobrapy's defaults are used",
                 net->path, net->default_bounds);
    }
    return DONE;
}

/* `starts` has room for two more numbers than there are metabolites. */
static void sort_terms(const network *net, size_t *starts, size_t *columns, double *values)
{
    for (size_t k = 0; k < net->term_count; k++) {
        starts[net->terms[k].metabolite + 2]++;
    }
    for (size_t i = 0; i < net->metabolites; i++) {
        starts[i + 2] += starts[i + 1];
    }
    for (size_t k = 0; k < net->term_count; k++) {
        size_t place = starts[net->terms[k].metabolite + 1]++;
        columns[place] = net->terms[k].reaction;
        values[place] = net->terms[k].coefficient;
    }
}

outcome network_body(const network *net, billiard_body **body)
{
    bool has_objective;
    TRY(check_reactions(net, &has_objective));
    size_t *columns = calloc(net->term_count + net->metabolites + 2, sizeof *columns);
    double *values = calloc(net->term_count + net->metabolites + 1, sizeof *values);
    if (columns == NULL || values == NULL) {
        free(columns);
        free(values);
        return NO_MEMORY();
    }
    sort_terms(net, columns + net->term_count, columns, values);
    billiard_objective objective = {.coefficients = net->costs, .maximise = !net->minimise};
    const double *zeros = values + net->term_count;
    billiard_polytope polytope = {.size = sizeof polytope,
                                  .variables = net->reactions,
                                  .rows = net->metabolites,
                                  .values = values,
                                  .starts = columns + net->term_count,
                                  .columns = columns,
                                  .row_lower = zeros,
                                  .row_upper = zeros,
                                  .lower = net->lower,
                                  .upper = net->upper,
                                  .variable_names = (const char *const *)net->reaction_names,
                                  .row_names = (const char *const *)net->metabolite_names,
                                  .objective = has_objective ? &objective : NULL};
    billiard_error error;
    billiard_status status = billiard_body_constraints(body, &polytope, &error);
    free(columns);
    free(values);
    return judge(status, net->path, &error);
}

void free_network(network *net)
{
    for (size_t i = 0; i < net->metabolites; i++) {
        free(net->metabolite_names[i]);
    }
    for (size_t j = 0; j < net->reactions; j++) {
        free(net->reaction_names[j]);
    }
    free((void *)net->metabolite_names);
    free((void *)net->reaction_names);
    free_name_finder(&net->metabolite_finder);
    free_name_finder(&net->reaction_finder);
    free(net->lower);
    free(net->terms);
}
