/* A rectangle within someone else's array. Cutting or transposing it moves no numbers. */
#ifndef BL_KERNEL_VIEW_H
#define BL_KERNEL_VIEW_H

#include <stddef.h>

typedef struct bl_view {
    double *values;
    size_t rows, columns;
    size_t down,
        across; /* The doubles from one row to the next, and from one column to the next. */
} bl_view;

static inline double *bl_view_at(bl_view a, size_t row, size_t column)
{
    return a.values + row * a.down + column * a.across;
}

static inline bl_view bl_view_transposed(bl_view a)
{
    return (bl_view){a.values, a.columns, a.rows, a.across, a.down};
}

/* The rows from `first` on, but no more than `most` of them. */
static inline bl_view bl_view_rows(bl_view a, size_t first, size_t most)
{
    a.values += first * a.down;
    a.rows = a.rows - first < most ? a.rows - first : most;
    return a;
}

static inline bl_view bl_view_columns(bl_view a, size_t first, size_t most)
{
    return bl_view_transposed(bl_view_rows(bl_view_transposed(a), first, most));
}

#endif
