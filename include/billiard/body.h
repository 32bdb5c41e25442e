/** @file
 * What every body has: its size, its names, its affine hull and the findings of its preparation.
 *
 * A constructor prepares the body: it finds the affine hull and a point inside, once for all the
 * chains and samplers that are made from it. An empty or unbounded body is constructed all the
 * same, so that it can be examined or combined. A call that needs a bounded body then refuses it.
 */
#ifndef BILLIARD_BODY_H
#define BILLIARD_BODY_H

#include <billiard/status.h>

BILLIARD_BEGIN

/** The most coordinates that a point can have. */
#define BILLIARD_MAX_VARIABLES 1000000
/** The highest dimension of anything that needs dense matrices. Sparse polytopes can go past it. */
#define BILLIARD_MAX_DIMENSION 5000
/** The most rows, points or generators. */
#define BILLIARD_MAX_ROWS 2000000
/** The most entries in any one matrix, given or computed. */
#define BILLIARD_MAX_ENTRIES 100000000

/** The facet number of a point that is on none. */
#define BILLIARD_NO_FACET SIZE_MAX

/** A prepared convex set. It never changes, so any number of threads can share it. */
typedef struct billiard_body billiard_body;

/** A list of numbers that belongs to a body. */
typedef struct billiard_list {
    size_t count;        /**< How many. */
    const size_t *items; /**< In rising order. */
} billiard_list;

/** What preparation found. The pointers last as long as the body; only polytopes have lists. */
typedef struct billiard_info {
    size_t variables;             /**< Coordinates of a point. */
    size_t dimension;             /**< Dimension of the affine hull. */
    size_t facets;                /**< Faces that are not known to be redundant. */
    size_t facet_numbers;         /**< Every facet number is below this. */
    double aspect_ratio;          /**< Longest over shortest axis of the rounding; 0 if unknown. */
    const double *interior_point; /**< In the relative interior; NULL if the body is empty. */
    billiard_list fixed;          /**< Variables that can take only one value. */
    billiard_list implied;        /**< Facet numbers of inequalities that are always tight. */
    billiard_list redundant;      /**< Facet numbers of inequalities shown to be needless. */
    billiard_list conflict;       /**< If empty: facet numbers of rows that cannot all hold. */
    billiard_list forgiven;       /**< Facet numbers of rows whose rounding had to be forgiven. */
    double miss;                  /**< By how much the conflict or those rows miss; 0 if unknown. */
    uint64_t reserved[7 - sizeof(billiard_list) / 8]; /**< Room to grow. */
} billiard_info;

/**
 * Reads a `.ine`, `.ext`, `.mps`, `.lp`, `.stl`, `.obj` or `.off` file, gzipped or not. Free the
 * body with billiard_body_free(). Fails with BILLIARD_ERROR_SYSTEM if the file cannot be read, and
 * with BILLIARD_ERROR_FORMAT, naming the line, if it is malformed.
 */
BILLIARD_API billiard_status billiard_body_read(billiard_body **body, const char *path,
                                                billiard_error *error);

/**
 * Like billiard_body_read(), but `progress`, which may be NULL, is called while a polytope is being
 * prepared. It can end the call with BILLIARD_CANCELLED.
 */
BILLIARD_API billiard_status billiard_body_read_with_progress(billiard_body **body,
                                                              const char *path,
                                                              billiard_progress_fn progress,
                                                              void *progress_data,
                                                              billiard_error *error);

/**
 * Gives a sentence on something that billiard_body_read() changed or forgave, such as a slack
 * variable that it folded into its row. Notes count from 0, and the result is NULL after the last.
 * The body owns the string.
 */
BILLIARD_API const char *billiard_body_note(const billiard_body *body, size_t note);

/** Gives up the handle. The body lasts until whatever was made from it is freed too. */
BILLIARD_API void billiard_body_free(billiard_body *body);

/** The number of coordinates of a point; 0 for NULL. */
BILLIARD_API size_t billiard_body_variables(const billiard_body *body);

/** The dimension of the affine hull; 0 for NULL or an empty body. */
BILLIARD_API size_t billiard_body_dimension(const billiard_body *body);

/**
 * Fills `info`, also when it returns BILLIARD_ERROR_EMPTY or BILLIARD_ERROR_UNBOUNDED, whose
 * messages name the rows or the variable at fault. The first call on a polytope also rounds it,
 * unless that would take more than a few tenths of a second. A larger polytope has an aspect ratio
 * of 0, and fewer of its rows are shown to be redundant.
 */
BILLIARD_API billiard_status billiard_body_info(const billiard_body *body, billiard_info *info,
                                                billiard_error *error);

/**
 * A variable's name, "x1", "x2" and so on if it was given none. The body owns the string. NULL if
 * there is no such variable.
 */
BILLIARD_API const char *billiard_body_variable_name(const billiard_body *body, size_t variable);

/**
 * Writes a facet's name, such as "row 3" or "upper bound of PGI", into `name`, cut to `size` bytes
 * with the terminator. Names count from 1.
 */
BILLIARD_API billiard_status billiard_body_facet_name(const billiard_body *body, size_t facet,
                                                      char *name, size_t size,
                                                      billiard_error *error);

/**
 * Writes an orthonormal basis of the affine hull's directions: `dimension` rows of `variables`
 * numbers, the identity for a body of full dimension. Fails with BILLIARD_ERROR_EMPTY, or with
 * BILLIARD_ERROR_LIMIT if a flat body is too large for dense matrices.
 */
BILLIARD_API billiard_status billiard_body_basis(const billiard_body *body, double *basis,
                                                 billiard_error *error);

BILLIARD_END

#endif
