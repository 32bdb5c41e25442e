#include "rounding/ends.h"
#include <math.h>
#include <string.h>

size_t bl_mark_owners(const bl_slabs *slabs, bool *sides)
{
    size_t count = 0;
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        if (*bl_end_owner(slabs, end) != BL_NO_SIDE) {
            sides[*bl_end_owner(slabs, end)] = true;
            count++;
        }
    }
    return count;
}

void bl_end_drop(const bl_slabs *slabs, size_t end)
{
    *bl_end_bound(slabs, end) = bl_side_sign(end) * INFINITY;
    *bl_end_owner(slabs, end) = BL_NO_SIDE;
}

static void move_row(const bl_matrix *matrix, size_t from, size_t to)
{
    memmove(bl_row(matrix, to), bl_row(matrix, from), matrix->columns * sizeof(double));
}

void bl_slabs_tidy(bl_slabs *slabs, bl_matrix *along)
{
    size_t kept = 0;
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        double bounds[2] = {slabs->lower[i], slabs->upper[i]};
        size_t owners[2] = {slabs->lower_facet[i], slabs->upper_facet[i]};
        bool turned = bounds[1] == INFINITY;
        if (turned && isinf(bounds[0])) {
            continue;
        }
        double sign = turned ? -1 : 1;
        move_row(&slabs->normals, i, kept);
        bl_scale(slabs->normals.columns, sign, bl_row(&slabs->normals, kept));
        if (along != NULL) {
            move_row(along, i, kept);
        }
        for (size_t end = 0; end < 2; end++) {
            *bl_end_bound(slabs, 2 * kept + end) = sign * bounds[end ^ turned];
            *bl_end_owner(slabs, 2 * kept + end) = owners[end ^ turned];
        }
        kept++;
    }
    slabs->normals.rows = kept;
    if (along != NULL) {
        along->rows = kept;
    }
}
