/** @file
 * Polytopes given by inequalities, equations and bounds.
 *
 * With m rows and n variables, row i is facet i, the lower and upper bounds of variable j are
 * facets m + 2j and m + 2j + 1, and the lower side of a row with two different finite sides is
 * facet m + 2n + i. Of duplicates, the lowest number owns the facet. Free each body with
 * billiard_body_free().
 *
 * A polytope that is empty or too thin by less than 1e-7 of the size of its rows is taken for the
 * flat body that was meant, and billiard_info lists what was forgiven. Constructors fail with
 * BILLIARD_ERROR_NUMERICAL if the polytope is too badly conditioned for double precision.
 */
#ifndef BILLIARD_POLYTOPE_H
#define BILLIARD_POLYTOPE_H

#include <billiard/body.h>

BILLIARD_BEGIN

/**
 * The linear function `coefficients . x + constant` that a model asks to make least or greatest. A
 * body only carries it for the caller: it changes neither the body nor its draws.
 */
typedef struct billiard_objective {
    const double *coefficients; /**< One number for each variable. */
    double constant;            /**< Added to the sum. */
    bool maximise;              /**< Whether greater values are better. */
    uint64_t reserved[4];       /**< Room to grow; set it to zero. */
} billiard_objective;

/**
 * The set `row_lower <= A x <= row_upper`, `lower <= x <= upper`. Equal sides make an equation. A
 * side that is infinite, or 1e30 or more in size, is absent, as are all those of a NULL array.
 */
typedef struct billiard_polytope {
    size_t size;                         /**< `sizeof(billiard_polytope)`. */
    size_t variables;                    /**< Columns of A. */
    size_t rows;                         /**< Rows of A; may be 0. */
    const double *values;                /**< A: dense, or its non-zeros row by row. */
    const size_t *starts;                /**< If sparse: `rows + 1` offsets into `values`. */
    const size_t *columns;               /**< If sparse: each value's column; repeats add up. */
    const double *row_lower;             /**< `rows` numbers, or NULL. */
    const double *row_upper;             /**< `rows` numbers, or NULL. */
    const double *lower;                 /**< `variables` numbers, or NULL. */
    const double *upper;                 /**< `variables` numbers, or NULL. */
    const char *const *variable_names;   /**< `variables` strings, or NULL. */
    const char *const *row_names;        /**< `rows` strings, or NULL. */
    const billiard_objective *objective; /**< The model's objective, or NULL. */
    billiard_progress_fn progress;       /**< Hears that preparation goes on, and can cancel it. */
    void *progress_data;                 /**< Passed to `progress`. */
} billiard_polytope;

/** The polytope `a x <= b`, with `a` dense, `rows` by `variables`. */
BILLIARD_API billiard_status billiard_body_polytope(billiard_body **body, size_t variables,
                                                    size_t rows, const double *a, const double *b,
                                                    billiard_error *error);

/** A polytope with equations, bounds, names or sparse rows. */
BILLIARD_API billiard_status billiard_body_constraints(billiard_body **body,
                                                       const billiard_polytope *polytope,
                                                       billiard_error *error);

/**
 * The polytope `base` with the rows of `changes` after its own, and with the bounds of `changes`
 * where those arrays are not NULL. Rows keep their numbers. The result holds nothing of `base`
 * alive, but its preparation starts from that of `base`, and is usually several times faster. Fails
 * with BILLIARD_ERROR_UNSUPPORTED if `base` is no polytope given by rows.
 */
BILLIARD_API billiard_status billiard_body_derive(billiard_body **body, const billiard_body *base,
                                                  const billiard_polytope *changes,
                                                  billiard_error *error);

/**
 * Writes each variable's bounds as they were given, with infinities for absent ones, so that a few
 * can be changed and passed to billiard_body_derive(). Fails with BILLIARD_ERROR_UNSUPPORTED if the
 * body is no polytope given by rows.
 */
BILLIARD_API billiard_status billiard_body_bounds(const billiard_body *body, double *lower,
                                                  double *upper, billiard_error *error);

/**
 * Gives the objective that came with the body's file or billiard_polytope, or with the base that it
 * was derived from. The body owns the coefficients. Fails with BILLIARD_ERROR_UNSUPPORTED, and says
 * why, unless there is exactly one objective, which is linear and has a known sense.
 */
BILLIARD_API billiard_status billiard_body_objective(const billiard_body *body,
                                                     billiard_objective *objective,
                                                     billiard_error *error);

/**
 * Finds the least value of `objective . x` over a bounded polytope that is given by rows, or the
 * greatest if `maximise` is true. Unless `x` is NULL, it gets a point that has this value. Both are
 * normally exact to rounding, and at worst off by 1e-8 of the size of the objective's terms. Fails
 * with BILLIARD_ERROR_EMPTY, BILLIARD_ERROR_UNBOUNDED, BILLIARD_ERROR_NUMERICAL or, for another
 * kind of body, BILLIARD_ERROR_UNSUPPORTED.
 */
BILLIARD_API billiard_status billiard_body_optimise(const billiard_body *body,
                                                    const double *objective, bool maximise,
                                                    double *value, double *x,
                                                    billiard_error *error);

/** The box `lower <= x <= upper`. Facets 2j and 2j + 1 are the two ends of variable j. */
BILLIARD_API billiard_status billiard_body_box(billiard_body **body, size_t variables,
                                               const double *lower, const double *upper,
                                               billiard_error *error);

/** The simplex `x >= 0`, `sum x <= 1`. Facet j is `x[j] = 0`, and the last is the slanted one. */
BILLIARD_API billiard_status billiard_body_simplex(billiard_body **body, size_t variables,
                                                   billiard_error *error);

/** The doubly stochastic matrices of an order, row-major. Facet j is `x[j] = 0`. */
BILLIARD_API billiard_status billiard_body_birkhoff(billiard_body **body, size_t order,
                                                    billiard_error *error);

BILLIARD_END

#endif
