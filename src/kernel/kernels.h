/* The vector loops: one source, built for each instruction set and chosen at run time. A chain gets
 * the same bits from each of them whichever other chains share the call. */
#ifndef BL_KERNEL_KERNELS_H
#define BL_KERNEL_KERNELS_H

#include "kernel/boxes.h"
#include "kernel/lines.h"
#include "kernel/matrix.h"
#include "kernel/packet.h"
#include "kernel/triangles.h"
#include "kernel/view.h"
#include <stdint.h>

#define BL_BATCH_WIDTH 16 /* The most chains in one call. */

/* Stands for an absent side, and keeps every product finite. */
#define BL_FAR 1e100

/* Philox4x32-10 with the seed as its key. Its counter holds a chain's number (24 bits), the
 * position within a step (40) and the step (64); each value gives two numbers. */
typedef struct bl_stream {
    uint64_t seed, step, position;
    uint32_t first_chain;
} bl_stream;

/* The walls again in single precision, for flights that are screened. */
typedef struct bl_screen {
    size_t rows, two_sided; /* As for the walls, but multiples of 2 BL_PAD. */
    float *gram, *width;    /* NULL if flights are not screened. */
    double nearest;         /* The distance of the nearest wall from the origin. */
} bl_screen;

/* Slabs laid out for the kernels. A slack is `upper - normal . y`, between 0 and the width. Arrays
 * of rows are padded with rows of zeros, of upper 1 and width 2. */
typedef struct bl_walls {
    size_t rows;                /* With the padding. */
    size_t two_sided;           /* A multiple of BL_PAD: no row from here on has a lower side. */
    bl_matrix normals, columns; /* `columns` is the transpose. */
    bl_matrix gram;             /* normals normals'; no values if it is too large. */
    double *upper, *width;
    double *weight; /* How long a collision lasts on the clock. */
    bl_screen screen;
} bl_walls;

/* One chain's path among walls. Its velocity ends as the first plus `impulse' normals`, and it
 * moves by `time` times the first velocity plus `(time impulse - moment)' normals`. */
typedef struct bl_flight {
    double *slack, *speed;    /* Of each row, kept up to date; a speed is normal . velocity. */
    double *impulse, *moment; /* Of each row, added to. */
    double *coupling;         /* Room for a row of the Gram matrix, if there is none. */
    double left, clock_left;  /* The time, and the time on the clock, to go; one may be INFINITY. */
    double time, clock;       /* Time flown, and the summed weights of the collisions. */
    size_t collisions;
    size_t row; /* The next to be hit; on the clock, the one that the flight ends on. */

    /* A screened flight moves these itself, and uses `impulse` and `moment` only as room. It leaves
     * the slacks within `slack_error`, and of the speeds only that of its last row. */
    double *point, *velocity;
    double slack_error;
} bl_flight;

/* Whether the time or the clock has run out. */
static inline bool bl_flight_is_over(const bl_flight *flight)
{
    return flight->left == 0 || flight->clock_left <= 0;
}

/* Counts a free stretch of `time` and the collision that ends it, unless the time runs out sooner.
 * Sets `time` to what was flown, and returns whether to reflect and go on, which a flight does up
 * to a `limit` on its collisions. */
static inline bool bl_flight_meets(bl_flight *flight, size_t limit, double *time, double weight)
{
    if (*time >= flight->left) {
        *time = flight->left;
        flight->time += *time;
        flight->left = 0;
        return false;
    }
    flight->time += *time;
    flight->left -= *time;
    flight->clock += weight;
    flight->clock_left -= weight;
    return ++flight->collisions < limit && flight->clock_left > 0;
}

/* A cycle of turns, in which each sweep takes every axis once. A turn has its axis's non-zeros in
 * five runs: one-sided rows with a positive and with a negative coefficient, two-sided rows
 * likewise, and rows that only the axis of the turn before touches. */
#define BL_RUNS 5
typedef struct bl_axes {
    size_t turns;
    size_t *order;  /* The axis of each turn. */
    size_t *starts; /* BL_RUNS for each turn, and the end. */
    uint32_t *row;
    double *previous;   /* The row's coefficient on the axis before. */
    double *reciprocal; /* Of its coefficient on this one. */
    double *span;       /* Its width times that. */
} bl_axes;

/* A matrix in single precision, in panels of BL_PANEL columns. Each holds its rows one after
 * another, so that a product reads straight through memory. */
#define BL_PANEL 64
typedef struct bl_panels {
    size_t rows, columns;
    float *values;
} bl_panels;

typedef struct bl_kernels {
    const char *name;
    const struct bl_ray_kernels *rays;

    /* As in matrix.h, for dense matrices. `combine` takes up to BL_BATCH_WIDTH vectors. */
    double (*dot)(size_t n, const double *x, const double *y);
    void (*along)(size_t n, const double *x, double t, const double *v, double *out);
    void (*scale)(size_t n, double factor, double *x);
    void (*project)(const bl_matrix *a, const double *x, double *out);
    void (*combine)(const bl_matrix *a, size_t count, const double *const *x, double *const *out);
    /* c += factor a b, where the entries of each row of c are adjacent. */
    void (*add_matrix_product)(const bl_view *c, double factor, const bl_view *a, const bl_view *b);
    /* The largest magnitude. */
    double (*largest)(size_t n, const double *x);
    /* out = x * y, entry by entry. */
    void (*multiply)(size_t n, const double *x, const double *y, double *out);
    /* sums += x * y, entry by entry. */
    void (*add_products)(size_t n, const double *x, const double *y, double *sums);
    /* x = origin + x, clamped unless `low` is NULL. */
    void (*shift)(size_t n, const double *origin, const double *low, const double *high, double *x);

    /* For pivoting, with padded vectors. `combine_panels` is `combine` in single precision. */
    void (*combine_panels)(const bl_panels *a, const double *x, double *out);
    /* a -= x y'. `squares` gets the sum of the squares in each column. */
    void (*update_and_square)(const bl_matrix *a, const double *x, const double *y,
                              double *squares);
    /* x . y and x . z. */
    void (*dot_pair)(size_t n, const double *x, const double *y, const double *z, double out[2]);
    /* The entry that is furthest outside its bounds, in units of the root of its square, or `count`
     * if none is by more than `tolerance`. */
    size_t (*furthest_outside)(size_t count, const double *x, const double *lower,
                               const double *upper, const double *squares, double tolerance);
    /* Lists and counts the i whose side is not 0 and has side (x + t v) < margin. */
    size_t (*list_below)(size_t count, const double *side, const double *x, double t,
                         const double *v, double margin, size_t *found);

    /* For symmetric matrices, with vectors that are padded like their rows. `factor` finds W with
     * W (a + shift I) W' = I, or fails on a pivot below half the shift. W takes from the rows above
     * each, from the last up, the multiples of it that are left in that row of `a`, and then scales
     * them. */
    bool (*factor)(const bl_matrix *a, double shift, double *scales, double *work);
    /* a = W a W'. */
    void (*reduce)(const bl_matrix *factors, const double *scales, const bl_matrix *a,
                   double *work);
    /* By reflections I - w u u', from the last row up. Row i is left with its u, and then w. */
    void (*tridiagonalise)(const bl_matrix *a, double *diagonal, double *beside, double *work);

    /* Fills `count` numbers at `out + c * stride` for each chain c, and advances the position.
     * They are standard normal, or uniform on the open unit interval. */
    void (*random)(bl_stream *stream, bool normal, size_t chains, size_t count, double *out,
                   size_t stride);
    /* Turns 2 * `pairs` uniform numbers in the open unit interval into normal ones. */
    void (*gaussians)(size_t pairs, double *values);
    /* Turns numbers in (0, 1] into exponential ones of mean 2, and returns their sum. */
    double (*exponentials)(size_t count, double *values);

    /* For each of `count` normal laws of deviation 1 about `centres`, cut to the interval from the
     * finite `lower` to `upper`: writes the quantile at `shares`, less the centre, and adds the
     * logarithm of the interval's probability to `log_masses`. The arrays are padded. */
    void (*truncated_normals)(size_t count, double lower, double upper, const double *centres,
                              const double *shares, double *offsets, double *log_masses);
    /* Follows the ellipse about the box's mean to the next bound, and returns that coordinate, or
     * SIZE_MAX if the time runs out first. `left` is the tangent of half the time to go. */
    size_t (*orbit)(const bl_box *box, double *point, double *velocity, double *left);
    /* Moves each of BL_BATCH_WIDTH chains along every axis in turn. `points` has a
     * chain's coordinates BL_BATCH_WIDTH apart. */
    void (*gibbs)(const bl_conditionals *laws, bl_stream *stream, double *points);
    /* The oracles `cast_packet` and `contains_packet` of a convex mesh. */
    void (*mesh_cast)(const bl_triangles *mesh, bl_packet *packet);
    void (*mesh_contains)(const bl_triangles *mesh, bl_packet *packet);

    /* Whether each slack is within `tolerance` of its range. */
    bool (*within)(const bl_walls *walls, const double *slack, double tolerance);
    /* How far the line reaches forwards and backwards; INFINITY if for ever. */
    void (*chord)(const bl_walls *walls, const double *slack, const double *speed, double *ahead,
                  double *behind);
    /* Sets the row that the flight hits next, and returns the time to it, which may be INFINITY. */
    double (*next_wall)(const bl_walls *walls, bl_flight *flight);
    /* Flies, with mirror reflections, until bl_flight_meets() ends each flight. */
    void (*fly)(const bl_walls *walls, size_t limit, size_t count, bl_flight *const *flights);
    /* The same for walls that have a screen. */
    void (*fly_screened)(const bl_walls *walls, size_t limit, size_t count,
                         bl_flight *const *flights);
    /* Moves each of BL_BATCH_WIDTH chains to a uniform point of its chord along one axis after
     * another. `points` has a chain's coordinates BL_BATCH_WIDTH apart; `slack` is room for
     * BL_BATCH_WIDTH numbers a row. */
    void (*sweep)(const bl_walls *walls, const bl_axes *axes, bl_stream *stream, size_t first_turn,
                  size_t steps, double *points, double *slack);

    /* For batches that are laid out as lines.h says. `sweep_lines` steps along the line of each
     * turn of the cycle, or with `backwards` of the reversed cycle. */
    void (*sweep_lines)(const bl_sparse_lines *lines, bl_stream *stream, size_t first_turn,
                        size_t steps, bool backwards, double *coordinates, double *values);
    /* For each line, the sum over it and the lines before of the weights of the two columns that
     * end the chord, divided by the chord's length. */
    void (*weigh_chords)(const bl_sparse_lines *lines, const double *values, const double *weights,
                         double least_length, double *sums);
    /* out = a x in each lane, for a matrix in compressed sparse rows. */
    void (*multiply_lanes)(size_t rows, const size_t *starts, const size_t *indices,
                           const double *entries, const double *x, double *out);
} bl_kernels;

/* The variants that this processor can run, fastest first; NULL after the last. */
const bl_kernels *bl_kernel_variant(size_t rank);

#endif
