/* Listing the facets of a hull or a zonotope, where a bound on their number says that it pays. */
#include "body/implicit/cloud.h"
#include "body/run_qhull.h"
#include "linalg/dense.h"
#include "presolve/sides.h"
#include <billiard/polytope.h>

#define MOST_FACETS 50000 /* Beyond this, pivots find a hit sooner than a search of the rows. */
#define MOST_WORK 1e9     /* Arithmetic for the listing. */
#define COPLANAR 1e-12

/* normals y <= offsets, in the cloud's coordinates. No rows means not listed. */
typedef struct facet_list {
    bl_matrix normals;
    double *offsets;
} facet_list;

static billiard_status reserve(bl_pool *pool, size_t count, size_t d, facet_list *list,
                               billiard_error *error)
{
    *list = (facet_list){bl_matrix_zeros(pool, count, d), BL_NEW(pool, double, count)};
    list->normals.rows = 0;
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static void add_facet(facet_list *list, double sign, const double *normal, double offset)
{
    double *row = bl_row(&list->normals, list->normals.rows);
    bl_along(list->normals.columns, row, sign, normal, row);
    list->offsets[list->normals.rows++] = offset;
}

/* The binomial coefficient; it stops growing once it is far past every limit. */
static double choices(size_t n, size_t k)
{
    double count = 1;
    for (size_t i = 1; i <= k && count < 1e18; i++) {
        count = count * (double)(n - k + i) / (double)i;
    }
    return count;
}

/* For a hull, McMullen's upper bound theorem. */
static double most_facets(const bl_cloud *cloud)
{
    size_t m = cloud->vectors.rows, d = cloud->vectors.columns;
    return cloud->is_hull ? choices(m - (d + 1) / 2, d / 2) + choices(m - d / 2 - 1, (d - 1) / 2)
                          : 2 * choices(m, d - 1);
}

static bool worth_listing(const bl_cloud *cloud, double facets)
{
    double m = (double)cloud->vectors.rows, d = (double)cloud->vectors.columns;
    if (cloud->is_hull && d <= 3) {
        return facets <= BILLIARD_MAX_ROWS - BILLIARD_MAX_VARIABLES;
    }
    return facets <= MOST_FACETS && facets * d * (d * d + (cloud->is_hull ? 0 : m)) <= MOST_WORK;
}

/* Adds the facet of a hull with this outward normal, or the two of a zonotope. */
static void add_support(const bl_cloud *cloud, double sign, const double *normal, facet_list *list)
{
    double offset = 0;
    for (size_t i = 0; i < cloud->vectors.rows; i++) {
        double height = sign * bl_dot(cloud->vectors.columns, bl_row(&cloud->vectors, i), normal);
        offset = cloud->is_hull ? fmax(offset, height) : offset + fabs(height);
    }
    add_facet(list, sign, normal, offset);
    if (!cloud->is_hull) {
        add_facet(list, -sign, normal, offset);
    }
}

static billiard_status list_ends(bl_pool *pool, const bl_cloud *cloud, facet_list *list,
                                 billiard_error *error)
{
    const double one = 1;
    BL_TRY(reserve(pool, 2, 1, list, error));
    add_support(cloud, -1, &one, list);
    if (cloud->is_hull) {
        add_support(cloud, 1, &one, list);
    }
    return BILLIARD_OK;
}

/* Once round, a simplex is regular and a parallelotope a cube: each vector faces a facet. */
static billiard_status list_regular(bl_pool *pool, const bl_cloud *cloud, facet_list *list,
                                    billiard_error *error)
{
    const bl_matrix *vectors = &cloud->vectors;
    BL_TRY(reserve(pool, (cloud->is_hull ? 1 : 2) * vectors->rows, vectors->columns, list, error));
    for (size_t i = 0; i < vectors->rows; i++) {
        add_support(cloud, -1, bl_row(vectors, i), list);
    }
    return BILLIARD_OK;
}

/* Steps to the next rising choice of `size` numbers below `count`; false after the last. */
static bool next_choice(size_t *choice, size_t size, size_t count)
{
    for (size_t k = size; k-- > 0;) {
        if (choice[k] + size - k < count) {
            for (size_t next = choice[k] + 1; k < size; k++) {
                choice[k] = next++;
            }
            return true;
        }
    }
    return false;
}

/* Any d - 1 independent generators span two opposite facets. The polytope drops repeats. */
static billiard_status list_zones(bl_pool *pool, const bl_cloud *cloud, size_t most,
                                  facet_list *list, billiard_error *error)
{
    size_t d = cloud->vectors.columns;
    size_t *choice = BL_NEW(pool, size_t, d);
    bl_matrix q = bl_matrix_zeros(pool, d, d), l = bl_matrix_zeros(pool, d, d);
    BL_TRY(reserve(pool, most, d, list, error));
    for (size_t k = 0; k < d; k++) {
        choice[k] = k;
    }
    do {
        for (size_t k = 0; k + 1 < d; k++) {
            memcpy(bl_row(&q, k), bl_row(&cloud->vectors, choice[k]), d * sizeof(double));
            bl_normalise(d, bl_row(&q, k));
        }
        /* Whatever the last row holds, it comes out orthogonal to the others. */
        BL_TRY(bl_lq(d, d, q.values, q.stride, l.values, l.stride, error));
        bool independent = true;
        for (size_t k = 0; k + 1 < d; k++) {
            independent = independent && fabs(bl_row(&l, k)[k]) > COPLANAR;
        }
        if (independent) {
            add_support(cloud, 1, bl_row(&q, d - 1), list);
        }
    } while (next_choice(choice, d - 1, cloud->vectors.rows));
    return BILLIARD_OK;
}

typedef struct listing {
    bl_pool *pool;
    facet_list *list;
} listing;

/* Lists nothing if Qhull merged facets that are not coplanar; pivoting then serves. */
static billiard_status read_qhull(qhT *qh, void *data, billiard_error *error)
{
    const listing *into = data;
    if (qh->max_outside - qh->min_vertex > 100 * COPLANAR) {
        return BILLIARD_OK;
    }
    BL_TRY(reserve(into->pool, (size_t)qh->num_facets, (size_t)qh->hull_dim, into->list, error));
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        add_facet(into->list, 1, facet->normal, -facet->offset);
    }
    return BILLIARD_OK;
}

static billiard_status list_by_qhull(bl_pool *pool, const bl_matrix *vectors, facet_list *list,
                                     billiard_error *error)
{
    size_t d = vectors->columns;
    double *points = BL_NEW(pool, double, vectors->rows *d);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < vectors->rows; i++) {
        memcpy(points + i * d, bl_row(vectors, i), d * sizeof *points);
    }
    return bl_run_qhull("Qx C-1e-13", d, vectors->rows, points, read_qhull, &(listing){pool, list},
                        error);
}

static billiard_status list_facets(bl_pool *pool, const bl_cloud *cloud, facet_list *list,
                                   billiard_error *error)
{
    size_t d = cloud->vectors.columns;
    if (d == 1) {
        return list_ends(pool, cloud, list, error);
    }
    if (cloud->vectors.rows == d + cloud->is_hull) {
        return list_regular(pool, cloud, list, error);
    }
    double most = most_facets(cloud);
    if (!worth_listing(cloud, most)) {
        return BILLIARD_OK;
    }
    return cloud->is_hull ? list_by_qhull(pool, &cloud->vectors, list, error)
                          : list_zones(pool, cloud, (size_t)most, list, error);
}

/* Sparse rows on the independent variables, and in an equation on one more. */
typedef struct user_rows {
    size_t count;
    double *values, *lower, *upper;
    size_t *starts, *columns;
    double *dense;
} user_rows;

/* A term that varies over the body by less than this share of another is a rounding error. */
#define NEGLIGIBLE 1e-13

/* If the facet in `dense` is a bound on a variable but for rounding, appends that bound exactly. */
static bool add_bound(const bl_cloud *cloud, user_rows *rows)
{
    size_t variable = 0;
    double largest = 0;
    double sum = 0;
    for (size_t k = 0; k < cloud->vectors.columns; k++) {
        size_t j = cloud->order[k];
        double range = fabs(rows->dense[j]) * (cloud->most[j] - cloud->least[j]);
        variable = range > largest ? j : variable;
        largest = fmax(largest, range);
        sum += range;
    }
    double bound = rows->dense[variable] > 0 ? cloud->most[variable] : -cloud->least[variable];
    if (sum - largest >= NEGLIGIBLE * largest || fabs(bound) >= BL_INFINITE_SIDE) {
        return false;
    }
    size_t at = rows->starts[rows->count];
    rows->columns[at] = variable;
    rows->values[at] = copysign(1, rows->dense[variable]);
    rows->lower[rows->count] = -INFINITY;
    rows->upper[rows->count] = bound;
    rows->starts[++rows->count] = at + 1;
    return true;
}

/* Appends normal . y <= offset in the user's variables, or with a `dependent` variable, the
 * equation normal . y = its distance from the origin. */
static void add_row(const bl_cloud *cloud, const double *normal, double offset,
                    const size_t *dependent, user_rows *rows)
{
    size_t d = cloud->vectors.columns, at = rows->starts[rows->count];
    bl_combine(&cloud->embedding.coordinates, normal, rows->dense);
    if (dependent == NULL && add_bound(cloud, rows)) {
        return;
    }
    for (size_t k = 0; k < d + (dependent != NULL); k++, at++) {
        rows->columns[at] = k < d ? cloud->order[k] : *dependent;
        rows->values[at] = k < d ? rows->dense[cloud->order[k]] : -1;
        offset += rows->values[at] * cloud->embedding.origin[rows->columns[at]];
    }
    /* A side of 1e30 would count as absent. */
    double scale = 1 / fmax(1, fabs(offset));
    size_t start = rows->starts[rows->count];
    bl_scale(at - start, scale, rows->values + start);
    rows->upper[rows->count] = scale * offset;
    rows->lower[rows->count] = dependent ? scale * offset : -INFINITY;
    rows->starts[++rows->count] = at;
}

billiard_status bl_cloud_list_facets(bl_pool *pool, const bl_cloud *cloud, billiard_body **body,
                                     billiard_error *error)
{
    size_t n = cloud->embedding.axes.columns, d = cloud->vectors.columns;
    facet_list list = {0};
    *body = NULL;
    if (d > 0) {
        BL_TRY(list_facets(pool, cloud, &list, error));
        if (list.normals.rows == 0) {
            return BILLIARD_OK;
        }
    }
    size_t count = list.normals.rows + n - d;
    user_rows rows = {.values = BL_NEW(pool, double, count *(d + 1)),
                      .lower = BL_NEW(pool, double, count),
                      .upper = BL_NEW(pool, double, count),
                      .starts = BL_NEW(pool, size_t, count + 1),
                      .columns = BL_NEW(pool, size_t, count * (d + 1)),
                      .dense = BL_NEW(pool, double, n)};
    bl_matrix slopes = bl_matrix_transposed(pool, &cloud->embedding.axes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < list.normals.rows; i++) {
        add_row(cloud, bl_row(&list.normals, i), list.offsets[i], NULL, &rows);
    }
    for (size_t k = d; k < n; k++) {
        add_row(cloud, bl_row(&slopes, cloud->order[k]), 0, &cloud->order[k], &rows);
    }
    billiard_polytope polytope = {.size = sizeof polytope,
                                  .variables = n,
                                  .rows = count,
                                  .values = rows.values,
                                  .starts = rows.starts,
                                  .columns = rows.columns,
                                  .row_lower = rows.lower,
                                  .row_upper = rows.upper};
    return billiard_body_constraints(body, &polytope, error);
}
