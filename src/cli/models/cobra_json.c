/* The JSON models of cobrapy, Escher and BiGG. Their objective is always to be maximised. */
#include "network.h"
#include "whole_file.h"
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NaN for anything but a number. JSON has no infinity, so cobrapy writes the string "inf". */
static double number_in(const json_t *value)
{
    if (json_is_number(value)) {
        return json_number_value(value);
    }
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    char *end;
    double number = strtod(text, &end);
    return end != text && *end == '\0' ? number : NAN;
}

static void copy_ids(const json_t *list, char **names)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *id = json_string_value(json_object_get(json_array_get(list, i), "id"));
        names[i] = strdup(id != NULL ? id : "");
    }
}

static outcome read_bound(network *net, const json_t *reaction, size_t j, const char *key,
                          double *bound)
{
    const json_t *value = json_object_get(reaction, key);
    net->default_bounds += value == NULL;
    *bound = value != NULL ? number_in(value) : *bound;
    return isnan(*bound) ? FAIL_IN_MODEL(net, "the %s of reaction %s is no number", key,
                                         net->reaction_names[j])
                         : DONE;
}

static outcome read_reaction(network *net, const json_t *reaction, size_t j)
{
    net->upper[j] = DEFAULT_FLUX_BOUND;
    TRY(read_bound(net, reaction, j, "lower_bound", &net->lower[j]));
    TRY(read_bound(net, reaction, j, "upper_bound", &net->upper[j]));
    const json_t *cost = json_object_get(reaction, "objective_coefficient");
    net->costs[j] = cost != NULL && !json_is_null(cost) ? number_in(cost) : 0;
    json_t *terms = json_object_get(reaction, "metabolites");
    if (!json_is_object(terms)) {
        return FAIL_IN_MODEL(net, "reaction %s has no object \"metabolites\"",
                             net->reaction_names[j]);
    }
    for (void *at = json_object_iter(terms); at != NULL; at = json_object_iter_next(terms, at)) {
        TRY(add_term(net, j, json_object_iter_key(at), number_in(json_object_iter_value(at))));
    }
    return DONE;
}

static outcome read_lists(network *net, const json_t *model)
{
    const json_t *metabolites = json_object_get(model, "metabolites");
    const json_t *reactions = json_object_get(model, "reactions");
    if (!json_is_array(metabolites) || !json_is_array(reactions)) {
        return FAIL_IN_MODEL(net, "it is no COBRA model, since it has no list \"%s\"",
                             json_is_array(reactions) ? "metabolites" : "reactions");
    }
    if (json_array_size(json_object_get(model, "user_defined_constraints")) > 0) {
        return FAIL_IN_MODEL(net, "%s", "user-defined constraints cannot be read: export it as LP");
    }
    TRY(size_network(net, json_array_size(metabolites), json_array_size(reactions)));
    copy_ids(metabolites, net->metabolite_names);
    copy_ids(reactions, net->reaction_names);
    TRY(index_network(net));
    for (size_t j = 0; j < net->reactions; j++) {
        TRY(read_reaction(net, json_array_get(reactions, j), j));
    }
    return DONE;
}

/* Python writes NaN and Infinity, which JSON lacks, so they become values of the same length. */
static void mend_python_numbers(char *text)
{
    static const char *const swaps[][2] = {
        {"-Infinity", "\"-inf\"   "}, {"Infinity", "\"inf\"   "}, {"NaN", "\"\" "}};
    for (bool quoted = false; *text != '\0'; text++) {
        for (size_t i = 0; !quoted && i < sizeof swaps / sizeof *swaps; i++) {
            if (*text == *swaps[i][0] && strncmp(text, swaps[i][0], strlen(swaps[i][0])) == 0) {
                memcpy(text, swaps[i][1], strlen(swaps[i][0]));
            }
        }
        quoted ^= *text == '"';
        text += *text == '\\' && text[1] != '\0';
    }
}

static outcome parse(network *net, char *text)
{
    mend_python_numbers(text);
    json_error_t error;
    json_t *model = json_loads(text, JSON_DECODE_INT_AS_REAL, &error);
    if (model == NULL) {
        return error.text[0] == '\0' ? NO_MEMORY()
                                     : FAIL_IN_MODEL(net, "line %d: %s", error.line, error.text);
    }
    outcome result = read_lists(net, model);
    json_decref(model);
    return result;
}

outcome read_cobra_json(network *net)
{
    char *text;
    outcome result = read_whole_file(net->path, &text);
    result = result == DONE ? parse(net, text) : result;
    free(text);
    return result;
}
