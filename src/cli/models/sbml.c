/* SBML with the fbc package, or with the COBRA Toolbox's older bounds in kinetic laws. Names, order
 * and defaults are cobrapy's, so that a file and the cobra.Model made from it give one body. */
#include "network.h"
#include "sbml_library.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    sbml_library lib;
    network *net;
    Model_t *model;
    SBasePlugin_t *fbc; /* NULL without the package. */
    size_t exchanges;   /* The reactions that are added, before the file's, for boundary species. */
} sbml_file;

static char *put_utf8(char *end, unsigned long code)
{
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *end++ = (char)((tail > 0 ? 0xFF80U >> tail : 0) | code >> 6 * tail);
    while (tail-- > 0) {
        *end++ = (char)(0x80 | (code >> 6 * tail & 0x3F));
    }
    return end;
}

/* SBML's ids have few letters, so tools put a prefix before a name and write "-" as "__45__". */
static char *name_from_id(const char *id, const char *prefix)
{
    id = id != NULL ? id : "";
    char *name = malloc(strlen(id) + 1), *end = name;
    if (name == NULL) {
        return NULL;
    }
    while (*id != '\0') {
        size_t digits = strncmp(id, "__", 2) == 0 ? strspn(id + 2, "0123456789") : 0;
        bool escaped = digits > 0 && strncmp(id + 2 + digits, "__", 2) == 0;
        unsigned long code = escaped ? strtoul(id + 2, NULL, 10) : 0;
        if (code > 0 && code <= 0x10FFFF) {
            end = put_utf8(end, code);
            id += digits + 4;
        } else {
            *end++ = *id++;
        }
    }
    *end = '\0';
    size_t cut = strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    return memmove(name, name + cut, strlen(name + cut) + 1);
}

static bool is_boundary(const sbml_file *file, size_t species)
{
    return file->lib.Species_getBoundaryCondition(
        file->lib.Model_getSpecies(file->model, (unsigned)species));
}

static Reaction_t *reaction_at(const sbml_file *file, size_t j)
{
    return file->lib.Model_getReaction(file->model, (unsigned)(j - file->exchanges));
}

static outcome read_names(sbml_file *file)
{
    const sbml_library *lib = &file->lib;
    network *net = file->net;
    size_t species = lib->Model_getNumSpecies(file->model);
    size_t reactions = lib->Model_getNumReactions(file->model);
    for (size_t i = 0; reactions > 0 && i < species; i++) {
        file->exchanges += is_boundary(file, i);
    }
    TRY(size_network(net, species, file->exchanges + reactions));
    for (size_t i = 0, j = 0; i < species; i++) {
        const char *id = lib->Species_getId(lib->Model_getSpecies(file->model, (unsigned)i));
        char *name = net->metabolite_names[i] = name_from_id(id, "M_"), *exchange;
        if (name != NULL && is_boundary(file, i)) {
            net->reaction_names[j++] = asprintf(&exchange, "EX_%s", name) >= 0 ? exchange : NULL;
        }
    }
    for (size_t j = file->exchanges; j < net->reactions; j++) {
        net->reaction_names[j] = name_from_id(lib->Reaction_getId(reaction_at(file, j)), "R_");
    }
    return index_network(net);
}

/* A boundary species need not be steady, which cobrapy expresses by a reaction that takes it away.
 */
static outcome add_exchanges(const sbml_file *file)
{
    network *net = file->net;
    for (size_t j = 0; j < file->exchanges; j++) {
        net->lower[j] = -DEFAULT_FLUX_BOUND;
        net->upper[j] = DEFAULT_FLUX_BOUND;
        TRY(add_term(net, j, net->reaction_names[j] + strlen("EX_"), -1));
    }
    return DONE;
}

/* Whether a formula overrides the value that the file gives to an id. */
static bool is_computed(const sbml_file *file, const char *id)
{
    return id != NULL && (file->lib.Model_getInitialAssignmentBySym(file->model, id) != NULL ||
                          file->lib.Model_getRuleByVar(file->model, id) != NULL);
}

static outcome read_term(const sbml_file *file, size_t j, SpeciesReference_t *term, double sign)
{
    const sbml_library *lib = &file->lib;
    bool computed = lib->SpeciesReference_isSetStoichiometryMath(term) ||
                    is_computed(file, lib->SpeciesReference_getId(term));
    char *name = name_from_id(lib->SpeciesReference_getSpecies(term), "M_");
    double count = computed ? NAN
                            : lib->SpeciesReference_getStoichiometry(term) /
                                  lib->SpeciesReference_getDenominator(term);
    if (name == NULL) {
        return NO_MEMORY();
    }
    outcome result = add_term(file->net, j, name, sign * count);
    free(name);
    return result;
}

/* Frees `id`, which is a parameter's, or else empty or NULL. */
static outcome read_bound(sbml_file *file, size_t j, char *id, double *bound)
{
    outcome result = DONE;
    if (id != NULL && id[0] != '\0') {
        const Parameter_t *parameter = file->lib.Model_getParameterById(file->model, id);
        bool known = parameter != NULL && file->lib.Parameter_isSetValue(parameter) &&
                     !is_computed(file, id);
        *bound = known ? file->lib.Parameter_getValue(parameter) : NAN;
        if (isnan(*bound)) {
            result = FAIL_IN_MODEL(file->net,
                                   "the bound %s of reaction %s is no parameter with a plain value",
                                   id, file->net->reaction_names[j]);
        }
    }
    free(id);
    return result;
}

static void read_law(const sbml_file *file, KineticLaw_t *law, const char *id, double *value)
{
    const Parameter_t *parameter = law ? file->lib.KineticLaw_getParameterById(law, id) : NULL;
    if (parameter != NULL && file->lib.Parameter_isSetValue(parameter)) {
        *value = file->lib.Parameter_getValue(parameter);
    }
}

/* A bound that the reaction does not give is left as NaN. */
static outcome read_reaction(sbml_file *file, size_t j)
{
    const sbml_library *lib = &file->lib;
    network *net = file->net;
    Reaction_t *reaction = reaction_at(file, j);
    for (unsigned k = 0; k < lib->Reaction_getNumReactants(reaction); k++) {
        TRY(read_term(file, j, lib->Reaction_getReactant(reaction, k), -1));
    }
    for (unsigned k = 0; k < lib->Reaction_getNumProducts(reaction); k++) {
        TRY(read_term(file, j, lib->Reaction_getProduct(reaction, k), 1));
    }
    net->lower[j] = net->upper[j] = NAN;
    void *fbc = lib->SBase_getPlugin((SBase_t *)reaction, "fbc");
    if (fbc != NULL) {
        TRY(read_bound(file, j, lib->FbcReactionPlugin_getLowerFluxBound(fbc), &net->lower[j]));
        TRY(read_bound(file, j, lib->FbcReactionPlugin_getUpperFluxBound(fbc), &net->upper[j]));
    } else if (file->fbc == NULL) {
        KineticLaw_t *law = lib->Reaction_getKineticLaw(reaction);
        read_law(file, law, "LOWER_BOUND", &net->lower[j]);
        read_law(file, law, "UPPER_BOUND", &net->upper[j]);
        read_law(file, law, "OBJECTIVE_COEFFICIENT", &net->costs[j]);
    }
    return DONE;
}

static outcome find_reaction(const sbml_file *file, const char *user, const char *id, size_t *j)
{
    char *name = name_from_id(id, "R_");
    if (name == NULL) {
        return NO_MEMORY();
    }
    *j = find_name(&file->net->reaction_finder, name);
    free(name);
    return *j == NOT_FOUND ? FAIL_IN_MODEL(file->net,
                                           "%s names the reaction '%s', which is not "
                                           "declared",
                                           user, id != NULL ? id : "")
                           : DONE;
}

/* libSBML gives a flux bound's texts as copies, unless they are empty. */
static void free_text(const char *text)
{
    if (text != NULL && text[0] != '\0') {
        free((char *)text);
    }
}

static outcome apply_bound(const sbml_file *file, const char *reaction, const char *relation,
                           double value)
{
    network *net = file->net;
    size_t j;
    TRY(find_reaction(file, "a flux bound", reaction, &j));
    if (relation == NULL || relation[0] == '\0' || isnan(value)) {
        return FAIL_IN_MODEL(net, "a flux bound of reaction %s has no operation or no value",
                             net->reaction_names[j]);
    }
    net->lower[j] = relation[0] != 'l' ? fmax(net->lower[j], value) : net->lower[j];
    net->upper[j] = relation[0] != 'g' ? fmin(net->upper[j], value) : net->upper[j];
    return DONE;
}

/* Version 1 of the package lists the bounds apart from the reactions. */
static outcome read_listed_bounds(const sbml_file *file)
{
    const sbml_library *lib = &file->lib;
    for (unsigned k = 0; k < lib->FbcModelPlugin_getNumFluxBounds(file->fbc); k++) {
        FluxBound_t *bound = lib->FbcModelPlugin_getFluxBound(file->fbc, k);
        const char *reaction = lib->FluxBound_getReaction(bound);
        const char *relation = lib->FluxBound_getOperation(bound);
        outcome result = apply_bound(file, reaction, relation, lib->FluxBound_getValue(bound));
        free_text(reaction);
        free_text(relation);
        TRY(result);
    }
    return DONE;
}

/* In version 1 of the package, a flux with no bound is limited only by its direction. */
static outcome fill_in_bounds(const sbml_file *file)
{
    network *net = file->net;
    bool listed = file->fbc != NULL && file->lib.FbcModelPlugin_getNumFluxBounds(file->fbc) > 0;
    double wide = listed ? INFINITY : DEFAULT_FLUX_BOUND;
    size_t missing = 0;
    for (size_t j = file->exchanges; j < net->reactions; j++) {
        bool one_way = listed && !file->lib.Reaction_getReversible(reaction_at(file, j));
        missing += (size_t)(isnan(net->lower[j]) != 0) + (size_t)(isnan(net->upper[j]) != 0);
        net->lower[j] = isnan(net->lower[j]) ? (one_way ? 0 : -wide) : net->lower[j];
        net->upper[j] = isnan(net->upper[j]) ? wide : net->upper[j];
    }
    net->default_bounds = listed ? 0 : missing;
    return missing == 2 * (net->reactions - file->exchanges)
               ? FAIL_IN_MODEL(net, "%s",
                               "no reaction has flux bounds, as SBML's fbc package "
                               "gives them, so this is no constraint-based model")
               : DONE;
}

/* A quadratic objective is left out. */
static outcome read_objective(const sbml_file *file, Objective_t *objective)
{
    const sbml_library *lib = &file->lib;
    network *net = file->net;
    const char *sense = lib->Objective_getType(objective);
    net->minimise = sense != NULL && strcmp(sense, "minimize") == 0;
    bool usable = net->minimise || (sense != NULL && strcmp(sense, "maximize") == 0);
    for (unsigned k = 0; k < lib->Objective_getNumFluxObjectives(objective); k++) {
        const FluxObjective_t *term = lib->Objective_getFluxObjective(objective, k);
        size_t j;
        TRY(find_reaction(file, "the objective", lib->FluxObjective_getReaction(term), &j));
        net->costs[j] += lib->FluxObjective_getCoefficient(term);
        usable &= lib->FluxObjective_getVariableType(term) != FBC_VARIABLE_TYPE_QUADRATIC;
    }
    if (!usable) {
        memset(net->costs, 0, net->reactions * sizeof *net->costs);
    }
    return DONE;
}

static outcome read_package(const sbml_file *file)
{
    const sbml_library *lib = &file->lib;
    if (lib->FbcModelPlugin_getNumUserDefinedConstraints((void *)file->fbc) > 0) {
        return FAIL_IN_MODEL(file->net, "%s",
                             "user-defined constraints cannot be read: export the model as LP");
    }
    TRY(read_listed_bounds(file));
    char *active = lib->FbcModelPlugin_getActiveObjectiveId(file->fbc);
    Objective_t *chosen = NULL;
    bool named = active != NULL && active[0] != '\0';
    for (unsigned k = 0; named && k < lib->FbcModelPlugin_getNumObjectives(file->fbc); k++) {
        Objective_t *objective = lib->FbcModelPlugin_getObjective(file->fbc, k);
        const char *id = lib->Objective_getId(objective);
        chosen = id != NULL && strcmp(id, active) == 0 ? objective : chosen;
    }
    if (named) {
        free(active);
    }
    return chosen != NULL ? read_objective(file, chosen) : DONE;
}

/* Published models break many of SBML's rules harmlessly. What matters is XML that was cut short
 * or is malformed, and a number that could not be read and so has its default. */
static bool spoils_the_model(unsigned code, const char *message)
{
    if (code == XMLAttributeTypeMismatch) {
        return strstr(message, "stoichiometry") != NULL || strstr(message, " value ") != NULL;
    }
    return code < XMLErrorCodesUpperBound && code != MissingXMLDecl && code != MissingXMLEncoding &&
           code != MissingXMLRequiredAttribute;
}

static outcome check_document(const sbml_file *file, SBMLDocument_t *document)
{
    const sbml_library *lib = &file->lib;
    for (unsigned k = 0; k < lib->SBMLDocument_getNumErrors(document); k++) {
        const XMLError_t *error = (const void *)lib->SBMLDocument_getError(document, k);
        const char *message = lib->XMLError_getMessage(error);
        message = message != NULL ? message : "";
        if (spoils_the_model(lib->XMLError_getErrorId(error), message)) {
            return FAIL_IN_MODEL(file->net, "line %u: %.*s", lib->XMLError_getLine(error),
                                 (int)strcspn(message, "\n"), message);
        }
    }
    if (file->model == NULL) {
        return FAIL_IN_MODEL(file->net, "%s", "the file holds no SBML model");
    }
    void *parts = lib->SBase_getPlugin((SBase_t *)file->model, "comp");
    return parts != NULL && lib->CompModelPlugin_getNumSubmodels(parts) > 0
               ? FAIL_IN_MODEL(file->net, "%s",
                               "a model made of submodels cannot be read: "
                               "flatten it first")
               : DONE;
}

static outcome read_document(sbml_file *file, SBMLDocument_t *document)
{
    file->model = file->lib.SBMLDocument_getModel(document);
    TRY(check_document(file, document));
    file->fbc = file->lib.SBase_getPlugin((SBase_t *)file->model, "fbc");
    TRY(read_names(file));
    TRY(add_exchanges(file));
    for (size_t j = file->exchanges; j < file->net->reactions; j++) {
        TRY(read_reaction(file, j));
    }
    if (file->fbc != NULL) {
        TRY(read_package(file));
    }
    return fill_in_bounds(file);
}

outcome read_sbml(network *net)
{
    if (access(net->path, R_OK) != 0) {
        return FAIL(FAILED, "cannot read %s: %s", net->path, strerror(errno));
    }
    sbml_file file = {.net = net};
    TRY(load_sbml_library(net->path, &file.lib));
    SBMLDocument_t *document = file.lib.readSBML(net->path);
    if (document == NULL) {
        return NO_MEMORY();
    }
    outcome result = read_document(&file, document);
    file.lib.SBMLDocument_free(document);
    return result;
}
