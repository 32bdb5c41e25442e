/* The factors that are not quadratic, powers of variables and the callback, at the user's points.
 */
#ifndef BL_DENSITY_GENERAL_H
#define BL_DENSITY_GENERAL_H

#include "density/density.h"

/* Writes the energy, which may be INFINITY, at each of `count` rows of x. Unless `gradients` is
 * NULL, which it must be if the callback has none, it gets the gradients of finite energies. Either
 * factor may be absent. */
billiard_status bl_general_energies(const bl_density *density, size_t count, const double *x,
                                    double *energies, double *gradients, billiard_error *error);

#endif
