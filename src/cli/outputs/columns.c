#include "columns.h"

#include "allocate.h"
#include "names.h"
#include <string.h>

/* Finds the longest name at the start of a list, since names such as x[1,2] hold commas too. */
static size_t first_in_list(const name_index *variables, const char *list, size_t *length)
{
    size_t found = NO_NAME;
    *length = strcspn(list, ",");
    for (size_t end = *length; end <= variables->longest; end += 1 + strcspn(list + end + 1, ",")) {
        size_t variable = look_up_name(variables, list, end);
        if (variable != NO_NAME) {
            found = variable;
            *length = end;
        }
        if (list[end] == '\0') {
            break;
        }
    }
    return found;
}

outcome choose_columns(const request *asked, const billiard_body *body, selection *chosen)
{
    size_t n = billiard_body_variables(body);
    *chosen = (selection){.count = n};
    if (!is_given(asked, COLUMNS)) {
        return DONE;
    }
    name_index variables = index_variables(body);
    bool *taken = NEW(bool, n);
    *chosen = (selection){.variables = NEW(size_t, n)};
    for (size_t k = 0; k < asked->uses[COLUMNS].count; k++) {
        const char *list = asked->uses[COLUMNS].texts[k];
        for (size_t length;; list += length + 1 + strspn(list + length + 1, " ")) {
            size_t variable = first_in_list(&variables, list, &length);
            if (variable == NO_NAME) {
                return refuse_unknown(&variables, "--columns", "variable", list, length);
            }
            if (!taken[variable]) {
                taken[variable] = true;
                chosen->variables[chosen->count++] = variable;
            }
            if (list[length] == '\0') {
                break;
            }
        }
    }
    return DONE;
}

/* The first of each name keeps it. Later ones get _2, _3 and so on, past any that are in use. */
static void make_unique(const char **names, size_t count)
{
    name_index used = new_name_index(2 * count);
    for (size_t k = 0; k < count; k++) {
        add_name(&used, names[k]);
    }
    size_t *repeats = NEW(size_t, count);
    for (size_t k = 0; k < count; k++) {
        size_t first = look_up_name(&used, names[k], strlen(names[k]));
        if (first != k) {
            do {
                names[k] = new_text("%s_%zu", names[first], ++repeats[first] + 1);
            } while (look_up_name(&used, names[k], strlen(names[k])) != NO_NAME);
            add_name(&used, names[k]);
        }
    }
}

const char **name_columns(const billiard_body *body, const selection *chosen, bool facets,
                          bool normals)
{
    size_t count = chosen->count * (normals ? 2 : 1) + facets;
    const char **names = NEW(const char *, count);
    for (size_t k = 0; k < chosen->count; k++) {
        const char *name = billiard_body_variable_name(body, selected(chosen, k));
        names[k] = strspn(name, "=+-@\t\r") > 0 ? new_text("'%s", name) : name;
        if (normals) {
            names[chosen->count + facets + k] = new_text("normal_%s", name);
        }
    }
    if (facets) {
        names[chosen->count] = "facet";
    }
    make_unique(names, count);
    return names;
}
