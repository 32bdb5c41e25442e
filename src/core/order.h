/* Sorting and comparing, alike on every platform. */
#ifndef BL_CORE_ORDER_H
#define BL_CORE_ORDER_H

#include <stddef.h>

typedef struct bl_keyed {
    double key;
    size_t index;
} bl_keyed;

/* By rising key, and then by rising index. */
void bl_sort_keyed(bl_keyed *items, size_t count);

/* Unlike fmax() and fmin(), these compile to one instruction. */
static inline double bl_larger(double a, double b) { return a > b ? a : b; }
static inline double bl_smaller(double a, double b) { return a < b ? a : b; }

/* The place of the entry of largest magnitude; `count` is not 0. */
size_t bl_largest_entry(size_t count, const double *values);

#endif
