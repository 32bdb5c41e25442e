/* libSBML, loaded only for a file that needs it. With its C++, XML and Unicode libraries it maps
 * about 50 MB, which every other use of the command would pay for if it were linked. */
#ifndef CLI_MODELS_SBML_LIBRARY_H
#define CLI_MODELS_SBML_LIBRARY_H

#include "print.h"
#include <sbml/SBMLTypes.h>
#include <sbml/packages/fbc/common/FbcExtensionTypes.h>

/* The header that declares this function compiles only as C++. */
unsigned CompModelPlugin_getNumSubmodels(void *plugin);

#define SBML_FUNCTIONS(X)                                                                          \
    X(FbcModelPlugin_getActiveObjectiveId)                                                         \
    X(FbcModelPlugin_getFluxBound)                                                                 \
    X(FbcModelPlugin_getNumFluxBounds)                                                             \
    X(FbcModelPlugin_getNumObjectives)                                                             \
    X(FbcModelPlugin_getNumUserDefinedConstraints)                                                 \
    X(FbcModelPlugin_getObjective)                                                                 \
    X(FbcReactionPlugin_getLowerFluxBound)                                                         \
    X(FbcReactionPlugin_getUpperFluxBound)                                                         \
    X(FluxBound_getOperation)                                                                      \
    X(FluxBound_getReaction)                                                                       \
    X(FluxBound_getValue)                                                                          \
    X(FluxObjective_getCoefficient)                                                                \
    X(FluxObjective_getReaction)                                                                   \
    X(FluxObjective_getVariableType)                                                               \
    X(KineticLaw_getParameterById)                                                                 \
    X(Model_getInitialAssignmentBySym)                                                             \
    X(Model_getNumReactions)                                                                       \
    X(Model_getNumSpecies)                                                                         \
    X(Model_getParameterById)                                                                      \
    X(Model_getReaction)                                                                           \
    X(Model_getRuleByVar)                                                                          \
    X(Model_getSpecies)                                                                            \
    X(Objective_getFluxObjective)                                                                  \
    X(Objective_getId)                                                                             \
    X(Objective_getNumFluxObjectives)                                                              \
    X(Objective_getType)                                                                           \
    X(Parameter_getValue)                                                                          \
    X(Parameter_isSetValue)                                                                        \
    X(Reaction_getId)                                                                              \
    X(Reaction_getKineticLaw)                                                                      \
    X(Reaction_getNumProducts)                                                                     \
    X(Reaction_getNumReactants)                                                                    \
    X(Reaction_getProduct)                                                                         \
    X(Reaction_getReactant)                                                                        \
    X(Reaction_getReversible)                                                                      \
    X(SBMLDocument_free)                                                                           \
    X(SBMLDocument_getError)                                                                       \
    X(SBMLDocument_getModel)                                                                       \
    X(SBMLDocument_getNumErrors)                                                                   \
    X(CompModelPlugin_getNumSubmodels)                                                             \
    X(SBase_getPlugin)                                                                             \
    X(SpeciesReference_getDenominator)                                                             \
    X(SpeciesReference_getId)                                                                      \
    X(SpeciesReference_getSpecies)                                                                 \
    X(SpeciesReference_getStoichiometry)                                                           \
    X(SpeciesReference_isSetStoichiometryMath)                                                     \
    X(Species_getBoundaryCondition)                                                                \
    X(Species_getId)                                                                               \
    X(XMLError_getErrorId)                                                                         \
    X(XMLError_getLine)                                                                            \
    X(XMLError_getMessage)                                                                         \
    X(readSBML)

/* Each member has the name and the type of libSBML's function. */
typedef struct {
#define SBML_MEMBER(name) __typeof__(name) *(name);
    SBML_FUNCTIONS(SBML_MEMBER)
#undef SBML_MEMBER
} sbml_library;

/* Loads the library for as long as the command runs. */
outcome load_sbml_library(const char *path, sbml_library *library);

#endif
