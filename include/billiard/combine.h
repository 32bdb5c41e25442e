/** @file
 * Bodies made from other bodies.
 *
 * The result keeps alive what it needs of its parts, so you free each handle once, in any order. It
 * keeps the facet numbers of its first part, and raises those of a second part by the first part's
 * `facet_numbers` (see billiard_info). If all the parts are polytopes, so is the result.
 */
#ifndef BILLIARD_COMBINE_H
#define BILLIARD_COMBINE_H

#include <billiard/body.h>

BILLIARD_BEGIN

/**
 * Makes the set of points that are in both bodies, which must have the same variables. The call
 * fails with BILLIARD_ERROR_UNSUPPORTED if the bodies only touch, and one of them does so with a
 * face that is not a polytope's.
 */
BILLIARD_API billiard_status billiard_body_intersection(billiard_body **body,
                                                        const billiard_body *first,
                                                        const billiard_body *second,
                                                        billiard_error *error);

/** Makes the Cartesian product, which has the first body's variables and then the second's. */
BILLIARD_API billiard_status billiard_body_product(billiard_body **body, const billiard_body *first,
                                                   const billiard_body *second,
                                                   billiard_error *error);

/**
 * Makes the set of points `matrix x + offset` for x in `base`. `matrix` has `variables` rows, and a
 * column for each variable of `base`. `offset` may be NULL. The call fails with
 * BILLIARD_ERROR_UNSUPPORTED if the image would have a lower dimension than `base`.
 */
BILLIARD_API billiard_status billiard_body_affine(billiard_body **body, const billiard_body *base,
                                                  size_t variables, const double *matrix,
                                                  const double *offset, billiard_error *error);

/**
 * Makes the set of points of `base` that satisfy `e x = f`. `e` is dense, with `equations` rows.
 * The call fails as billiard_body_intersection() does if the equations only touch the body.
 */
BILLIARD_API billiard_status billiard_body_slice(billiard_body **body, const billiard_body *base,
                                                 size_t equations, const double *e, const double *f,
                                                 billiard_error *error);

BILLIARD_END

#endif
