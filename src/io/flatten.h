/* Points that are flat to their printed digits, such as shares that add up to 1. Left as they are,
 * their hull would be a sliver with one dimension too many, whose boundary is two copies of it. */
#ifndef BL_IO_FLATTEN_H
#define BL_IO_FLATTEN_H

#include "io/formats.h"

/* How a number was written. All zero for an integer or a fraction, which are exact. */
typedef struct bl_digits {
    int16_t significant; /* How many digits there are from the first that is not 0. */
    int16_t last_place;  /* The power of ten of the last digit. */
    bool decimal;
} bl_digits;

/* `word` is a number. */
bl_digits bl_digits_of(bl_span word);

typedef struct bl_printed_points {
    size_t count, variables;
    double *values;          /* `count` by `variables`. */
    const bl_digits *digits; /* Likewise. */
    bool declared_exact;     /* Settles any doubt in favour of a thin body. */
} bl_printed_points;

/* Moves points that are clearly flat onto their flat, and notes that. Fails with
 * BILLIARD_ERROR_FORMAT if their digits leave it in doubt. Leaves all others as they are. */
billiard_status bl_flatten_points(bl_pool *pool, const bl_printed_points *points,
                                  bl_remarks *remarks, billiard_error *error);

#endif
