/* Metabolic models, which only the command reads because their formats need large libraries. */
#ifndef CLI_MODELS_MODELS_H
#define CLI_MODELS_MODELS_H

#include "print.h"

/* Whether the name ends in .xml, .sbml or .json, with or without .gz. */
bool is_model_file(const char *path);

/* The fluxes that keep every metabolite steady. */
outcome read_model(const char *path, billiard_body **body);

#endif
