#include "density/orbits.h"

#include <math.h>

bl_box bl_box_new(bl_pool *pool, size_t count)
{
    bl_box box = {.count = bl_padded(count)};
    box.lower = BL_NEW(pool, double, box.count);
    box.upper = BL_NEW(pool, double, box.count);
    box.mean = BL_NEW(pool, double, box.count);
    for (size_t j = 0; !pool->failed && j < box.count; j++) {
        box.lower[j] = -INFINITY;
        box.upper[j] = INFINITY;
    }
    return box;
}

void bl_box_find_sides(bl_box *box)
{
    box->has_lower = box->has_upper = false;
    for (size_t j = 0; j < box->count; j++) {
        box->has_lower |= box->lower[j] > -INFINITY;
        box->has_upper |= box->upper[j] < INFINITY;
    }
}

size_t bl_orbit(const bl_orbits *orbits, double time, size_t limit, double *point, double *velocity)
{
    double left = tan(time / 2);
    size_t reflections = 0;
    for (; reflections < limit; reflections++) {
        size_t hit = orbits->kernels->orbit(&orbits->box, point, velocity, &left);
        if (hit == SIZE_MAX) {
            break;
        }
        const double *row = orbits->covariance(orbits->data, hit);
        orbits->kernels->along(orbits->box.count, velocity, -2 * velocity[hit] / row[hit], row,
                               velocity);
    }
    return reflections;
}
