/* The dual simplex method on the facets of a hull or a zonotope.
 *
 * The state is a plane `normal . p = normal . anchor` that supports the body and holds the basic
 * columns. The line from the origin to a target meets it in a point, whose weights on those columns
 * say whether it lies in the body. If not, a pivot turns the plane about the ridge in between.
 * A hull's columns are its points with a 1 appended, and their weights are not negative. */
#ifndef BL_BODY_IMPLICIT_DUAL_SIMPLEX_H
#define BL_BODY_IMPLICIT_DUAL_SIMPLEX_H

#include "kernel/kernels.h"

typedef struct bl_columns {
    bl_matrix list;       /* count by size, with rows of unit length. */
    bl_matrix transposed; /* size by count. */
    bl_panels rough;      /* The same in single precision, which halves the reading in a pivot. */
    const bl_kernels *kernels;
    const double *reach; /* A zonotope's bound on each weight; NULL for a hull. */
    const double *nudge; /* Tiny, uneven gaps between the plane and the columns, against cycling. */
} bl_columns;

typedef struct bl_dual_simplex_memory {
    bool warm;
    size_t age;    /* Pivots since the duals were computed afresh. */
    double turn;   /* About the angle of a recent pivot. */
    double travel; /* The sum of the turns since the prices were renewed. */
    double lenience;
} bl_dual_simplex_memory;

/* Pointers into the scratch, which keeps the plane from call to call. */
typedef struct bl_dual_simplex {
    const bl_columns *columns;
    bl_dual_simplex_memory *memory;
    bl_matrix duals; /* Dual k, in column k, gives 1 on the k-th basic column and 0 on the rest. */
    double *squares; /* Of the duals' lengths. */
    double *lower, *upper; /* The bounds on the weight at each place; 0 if it is open. */
    size_t *basic;         /* The count of columns stands for a place that is still open. */
    double *normal;        /* Outward. */
    double *anchor; /* The sum of the other columns at their bounds, less the lifted origin. */
    double *side;   /* Of each column: 1 at its upper bound, -1 at its lower and 0 if basic. */
    /* A column's price is the normal against it. `price` and `rates` have single precision, and
     * only pick the candidates for a pivot. The exact price is that at the last renewal, in
     * `renewed`, plus the column against what the normal has `turned` by since. */
    double *price, *rates, *renewed, *turned;
    double *checksum; /* The basic columns, summed with uneven weights. */
    double *point, *weights, *pivot, *entering, *dual, *ratios;
    size_t *candidates;
} bl_dual_simplex;

/* How many numbers bl_dual_simplex_at() takes from `rest`. */
size_t bl_dual_simplex_length(const bl_columns *columns);
bl_dual_simplex bl_dual_simplex_at(const bl_columns *columns, double **rest);

/* Prepares for pivots towards a non-zero target, padded with zeros, from the last plane if that
 * faces it. The tolerances are multiplied by `lenience`. */
void bl_dual_simplex_aim(const bl_dual_simplex *s, const double *target, double lenience);

/* Makes one pivot; false if the plane is already that of the facet on the line to the target. */
bool bl_dual_simplex_pivot(const bl_dual_simplex *s, const double *target);

/* After the last pivot, rids the plane of the nudges. False if the point is not shown to be in the
 * body; the next bl_dual_simplex_aim() then renews the duals. */
bool bl_dual_simplex_settle(const bl_dual_simplex *s);

/* The plane's right-hand side, which is positive. */
double bl_dual_simplex_offset(const bl_dual_simplex *s);

/* The right-hand side at which the plane clears every column. Among nearly coplanar ones, pivots
 * can leave the offset a little below it. */
double bl_dual_simplex_clearance(const bl_dual_simplex *s);

#endif
