/* A network of reactions, as the SBML and JSON readers gather it. */
#ifndef CLI_MODELS_NETWORK_H
#define CLI_MODELS_NETWORK_H

#include "name_finder.h"
#include <billiard/polytope.h>

/* cobrapy's bound on a flux that has none of its own. */
#define DEFAULT_FLUX_BOUND 1000

typedef struct {
    size_t metabolite, reaction;
    double coefficient;
} network_term;

/* Readers fill in the names, which the network then owns, and the numbers. */
typedef struct {
    const char *path;
    size_t metabolites, reactions;
    char **metabolite_names, **reaction_names;
    name_finder metabolite_finder, reaction_finder;
    double *lower, *upper, *costs;
    bool minimise;
    size_t default_bounds; /* How many the file leaves out. */
    network_term *terms;
    size_t term_count, term_room;
} network;

/* Makes room for the names and numbers. */
outcome size_network(network *net, size_t metabolites, size_t reactions);

/* Once all names are in, makes them ready to be found. A name is NULL if memory ran out. */
outcome index_network(network *net);

/* Adds to what a reaction makes of a metabolite. */
outcome add_term(network *net, size_t reaction, const char *metabolite, double coefficient);

outcome network_body(const network *net, billiard_body **body);

void free_network(network *net);

/* Each fills a network that has only its path. */
outcome read_sbml(network *net);
outcome read_cobra_json(network *net);

/* Fails with a message that starts with the file. */
#define FAIL_IN_MODEL(net, format, ...) FAIL(FAILED, "%s: " format, (net)->path, __VA_ARGS__)

#endif
