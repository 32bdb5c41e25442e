#include "core/order.h"
#include <math.h>
#include <stdlib.h>

static int compare(const void *first, const void *second)
{
    const bl_keyed *a = first;
    const bl_keyed *b = second;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

void bl_sort_keyed(bl_keyed *items, size_t count) { qsort(items, count, sizeof *items, compare); }

size_t bl_largest_entry(size_t count, const double *values)
{
    size_t place = 0;
    double largest = 0;
    for (size_t j = 0; j < count; j++) {
        if (fabs(values[j]) > largest) {
            largest = fabs(values[j]);
            place = j;
        }
    }
    return place;
}
