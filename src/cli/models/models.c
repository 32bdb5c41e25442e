#include "models.h"

#include "network.h"
#include <string.h>
#include <strings.h>

#if !HAVE_SBML
outcome read_sbml(network *net)
{
    return FAIL_IN_MODEL(net, "%s", "this command was built without libSBML, which reads SBML");
}
#endif

#if !HAVE_JSON
outcome read_cobra_json(network *net)
{
    return FAIL_IN_MODEL(net, "%s", "this command was built without Jansson, which reads JSON");
}
#endif

static bool ends_in(const char *path, size_t length, const char *ending)
{
    size_t wanted = strlen(ending);
    return length >= wanted && strncasecmp(path + length - wanted, ending, wanted) == 0;
}

static bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    return ends_in(path, length - (ends_in(path, length, ".gz") ? strlen(".gz") : 0), extension);
}

bool is_model_file(const char *path)
{
    return has_extension(path, ".xml") || has_extension(path, ".sbml") ||
           has_extension(path, ".json");
}

outcome read_model(const char *path, billiard_body **body)
{
    network net = {.path = path};
    outcome result = has_extension(path, ".json") ? read_cobra_json(&net) : read_sbml(&net);
    result = result == DONE ? network_body(&net, body) : result;
    free_network(&net);
    return result;
}
