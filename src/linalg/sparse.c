#include "linalg/sparse.h"

bl_sparse bl_sparse_new(bl_pool *pool, size_t rows, size_t columns, size_t entries)
{
    bl_sparse a = {.rows = rows, .columns = columns};
    a.starts = BL_NEW(pool, size_t, rows + 2); /* One more lets a transpose count in place. */
    a.indices = BL_NEW(pool, size_t, entries);
    a.values = BL_NEW(pool, double, entries);
    return a;
}

bl_sparse bl_sparse_transposed(bl_pool *pool, const bl_sparse *a)
{
    bl_sparse turned = bl_sparse_new(pool, a->columns, a->rows, bl_sparse_entries(a));
    if (pool->failed) {
        return turned;
    }
    for (size_t k = 0; k < bl_sparse_entries(a); k++) {
        turned.starts[a->indices[k] + 2]++;
    }
    for (size_t j = 2; j <= a->columns; j++) {
        turned.starts[j] += turned.starts[j - 1];
    }
    for (size_t i = 0; i < a->rows; i++) {
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            size_t place = turned.starts[a->indices[k] + 1]++;
            turned.indices[place] = i;
            turned.values[place] = a->values[k];
        }
    }
    return turned;
}
