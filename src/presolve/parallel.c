#include "presolve/parallel.h"
#include "core/numbers.h"
#include "core/order.h"
#include <math.h>

#define KEY_WINDOW 1e-7 /* Keys lie between 0 and 2. */
#define MOST_COMPARED 32

/* Keys that parallel rows share, with the columns brought to one size. */
static void make_keys(const bl_matrix *normals, double *sizes, double *weights, bl_keyed *keys)
{
    for (size_t i = 0; i < normals->rows; i++) {
        for (size_t j = 0; j < normals->columns; j++) {
            sizes[j] = bl_larger(sizes[j], fabs(bl_row(normals, i)[j]));
        }
    }
    for (size_t j = 0; j < normals->columns; j++) {
        sizes[j] = 1 / bl_larger(sizes[j], 0x1p-1000);
        weights[j] = sizes[j] * (1.5 + 0.5 * bl_test_entry(j));
    }
    for (size_t i = 0; i < normals->rows; i++) {
        const double *row = bl_row(normals, i);
        double total = 0;
        for (size_t j = 0; j < normals->columns; j++) {
            total += fabs(row[j]) * sizes[j];
        }
        keys[i] = (bl_keyed){fabs(bl_dot(normals->columns, row, weights)) / total, i};
    }
    bl_sort_keyed(keys, normals->rows);
}

/* The multiple of slab `second` that is slab `first`, or 0; `doubt` gets its relative noise. */
static double multiple(const bl_reduced *reduced, size_t first, size_t second, double *doubt)
{
    const double *a = bl_row(&reduced->slabs.normals, first);
    const double *b = bl_row(&reduced->slabs.normals, second);
    const double *a_noise = bl_row(&reduced->noise, first);
    const double *b_noise = bl_row(&reduced->noise, second);
    size_t k = bl_largest_entry(reduced->noise.columns, b);
    if (a[k] == 0) {
        return 0;
    }
    double ratio = a[k] / b[k];
    *doubt = bl_larger(a_noise[k] / fabs(a[k]), b_noise[k] / fabs(b[k]));
    for (size_t j = 0; j < reduced->noise.columns; j++) {
        double noise =
            bl_larger(bl_larger(a_noise[j], fabs(ratio) * b_noise[j]), *doubt * fabs(a[j]));
        if (fabs(a[j] - ratio * b[j]) > BL_CANCELLED * noise) {
            return 0;
        }
    }
    return ratio;
}

static void offer_end(const bl_rows *rows, const bl_reduced *reduced, size_t end, double bound,
                      size_t side)
{
    double *held = bl_end_bound(&reduced->slabs, end);
    size_t *owner = bl_end_owner(&reduced->slabs, end);
    if (*owner != BL_NO_SIDE) {
        double gain = bl_side_sign(end) * (*held - bound);
        double noise = bl_larger(reduced->bound_noise[side], reduced->bound_noise[*owner]);
        bool equal = fabs(gain) <= BL_CANCELLED * noise;
        if (equal ? bl_side_facet(rows, side) > bl_side_facet(rows, *owner) : gain < 0) {
            return;
        }
    }
    *held = bound;
    *owner = side;
}

static bool absorb(const bl_rows *rows, const bl_reduced *reduced, size_t first, size_t second)
{
    double doubt = 0;
    double ratio = multiple(reduced, first, second, &doubt);
    for (size_t end = 2 * second; end < 2 * second + 2 && ratio != 0; end++) {
        size_t side = *bl_end_owner(&reduced->slabs, end);
        if (side != BL_NO_SIDE) {
            double bound = ratio * *bl_end_bound(&reduced->slabs, end);
            double *noise = &reduced->bound_noise[side];
            *noise = bl_larger(fabs(ratio) * *noise, doubt * fabs(bound));
            offer_end(rows, reduced, 2 * first + (end + (ratio < 0)) % 2, bound, side);
            bl_end_drop(&reduced->slabs, end);
        }
    }
    return ratio != 0;
}

static void merge(const bl_rows *rows, const bl_reduced *reduced, bl_keyed *keys)
{
    size_t kept = 0;
    for (size_t k = 0; k < reduced->noise.rows; k++) {
        bool absorbed = false;
        for (size_t back = 1; back <= kept && back <= MOST_COMPARED && !absorbed; back++) {
            if (keys[k].key - keys[kept - back].key > KEY_WINDOW) {
                break;
            }
            absorbed = absorb(rows, reduced, keys[kept - back].index, keys[k].index);
        }
        if (!absorbed) {
            keys[kept++] = keys[k];
        }
    }
}

billiard_status bl_merge_parallel(const bl_rows *rows, bl_reduced *reduced, billiard_error *error)
{
    bl_pool work = {0};
    const bl_matrix *normals = &reduced->slabs.normals;
    double *sizes = BL_NEW(&work, double, normals->columns);
    double *weights = BL_NEW(&work, double, normals->columns);
    bl_keyed *keys = BL_NEW(&work, bl_keyed, normals->rows);
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    if (status == BILLIARD_OK) {
        make_keys(normals, sizes, weights, keys);
        merge(rows, reduced, keys);
        bl_slabs_tidy(&reduced->slabs, &reduced->noise);
    }
    bl_pool_free(&work);
    return status;
}
