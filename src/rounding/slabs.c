#include "rounding/slabs.h"

bl_slabs bl_slabs_new(bl_pool *pool, size_t count, size_t dimension)
{
    return (bl_slabs){.normals = bl_matrix_zeros(pool, count, dimension),
                      .lower = BL_NEW(pool, double, count),
                      .upper = BL_NEW(pool, double, count),
                      .lower_facet = BL_NEW(pool, size_t, count),
                      .upper_facet = BL_NEW(pool, size_t, count)};
}

bl_slabs bl_slabs_pulled_back(bl_pool *pool, const bl_slabs *slabs, const double *centre,
                              const bl_matrix *axes)
{
    size_t count = slabs->normals.rows;
    bl_slabs pulled = bl_slabs_new(pool, count, axes->rows);
    bl_matrix turned = bl_matrix_transposed(pool, axes);
    if (pool->failed) {
        return pulled;
    }
    bl_combine_rows(&turned, count, slabs->normals.values, slabs->normals.stride,
                    pulled.normals.values, pulled.normals.stride);
    for (size_t i = 0; i < count; i++) {
        double offset = bl_dot(axes->columns, bl_row(&slabs->normals, i), centre);
        double length = bl_normalise(axes->rows, bl_row(&pulled.normals, i));
        pulled.lower[i] = (slabs->lower[i] - offset) / length;
        pulled.upper[i] = (slabs->upper[i] - offset) / length;
        pulled.lower_facet[i] = slabs->lower_facet[i];
        pulled.upper_facet[i] = slabs->upper_facet[i];
    }
    bl_pool_release(pool, turned.values);
    return pulled;
}

bool bl_slabs_surround(const bl_slabs *slabs, const double *point)
{
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        double value = bl_dot(slabs->normals.columns, bl_row(&slabs->normals, i), point);
        if (!(slabs->lower[i] < value && value < slabs->upper[i])) {
            return false;
        }
    }
    return true;
}
