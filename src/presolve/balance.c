#include "presolve/balance.h"
#include "core/numbers.h"
#include "core/order.h"
#include <math.h>
#include <string.h>

#define MOST_TERMS 64

typedef struct network {
    const bl_rows *rows;
    const bl_slabs *slabs;
    size_t *slab;   /* For each variable, the slab that it is most likely a multiple of. */
    double *factor; /* That multiple. */
    double *work;
} network;

/* A sum of slabs' normals that vanishes but for a residual. */
typedef struct balance {
    size_t count;
    size_t slabs[MOST_TERMS];
    double weights[MOST_TERMS];
    double residual;
} balance;

/* Parallel vectors make one angle with any third. */
static void match_variables(const network *net, const bl_matrix *columns, double *keys)
{
    const bl_matrix *normals = &net->slabs->normals;
    size_t d = normals->columns;
    for (size_t k = 0; k < d; k++) {
        net->work[k] = bl_test_entry(k);
    }
    bl_project(normals, net->work, keys);
    for (size_t j = 0; j < columns->rows; j++) {
        const double *column = bl_row(columns, j);
        double length = bl_length(d, column);
        double key = length > 0 ? fabs(bl_dot(d, column, net->work)) / length : 0;
        size_t best = 0;
        for (size_t i = 1; i < normals->rows; i++) {
            best = fabs(fabs(keys[i]) - key) < fabs(fabs(keys[best]) - key) ? i : best;
        }
        net->slab[j] = best;
        net->factor[j] = bl_dot(d, column, bl_row(normals, best));
    }
}

static balance read_balance(const network *net, size_t i)
{
    const bl_rows *rows = net->rows;
    const bl_matrix *normals = &net->slabs->normals;
    balance b = {0};
    for (size_t e = rows->starts[i]; e < rows->starts[i + 1]; e++) {
        size_t j = rows->columns[e];
        size_t k = 0;
        while (k < b.count && b.slabs[k] != net->slab[j]) {
            k++;
        }
        if (k == MOST_TERMS) {
            return (balance){0};
        }
        b.count += k == b.count;
        b.slabs[k] = net->slab[j];
        b.weights[k] += rows->values[e] * net->factor[j];
    }
    memset(net->work, 0, normals->columns * sizeof *net->work);
    for (size_t k = 0; k < b.count; k++) {
        bl_along(normals->columns, net->work, b.weights[k], bl_row(normals, b.slabs[k]), net->work);
    }
    b.residual = bl_length(normals->columns, net->work);
    return b;
}

/* By how much the other terms let term `own` pass the given end of its slab. */
static double excess(const bl_slabs *slabs, const balance *b, size_t own, size_t end)
{
    double most = 0;
    for (size_t k = 0; k < b->count; k++) {
        double share = -bl_side_sign(end) * b->weights[k] / b->weights[own];
        if (k != own && share != 0) {
            most += share * *bl_end_bound(slabs, 2 * b->slabs[k] + (share > 0));
        }
    }
    return most - bl_side_sign(end) * *bl_end_bound(slabs, end);
}

static void prune(const network *net, const bl_matrix *tolerances)
{
    for (size_t i = 0; i < net->rows->count; i++) {
        balance b = bl_is_equation(net->rows, i) ? read_balance(net, i) : (balance){0};
        for (size_t k = 0; k < 2 * b.count; k++) {
            size_t end = 2 * b.slabs[k / 2] + k % 2;
            double tolerance = *bl_row(tolerances, end / 2);
            if (b.residual < tolerance * fabs(b.weights[k / 2]) &&
                excess(net->slabs, &b, k / 2, end) <= tolerance) {
                bl_end_drop(net->slabs, end);
            }
        }
    }
}

billiard_status bl_prune_by_balances(const bl_rows *rows, const bl_matrix *columns, bl_slabs *slabs,
                                     bl_matrix *tolerances, billiard_error *error)
{
    bl_pool work = {0};
    network net = {.rows = rows, .slabs = slabs};
    net.slab = BL_NEW(&work, size_t, rows->variables);
    net.factor = BL_NEW(&work, double, rows->variables);
    net.work = BL_NEW(&work, double, slabs->normals.columns);
    double *keys = BL_NEW(&work, double, slabs->normals.rows);
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    if (status == BILLIARD_OK && slabs->normals.rows > 0) {
        match_variables(&net, columns, keys);
        prune(&net, tolerances);
        bl_slabs_tidy(slabs, tolerances);
    }
    bl_pool_free(&work);
    return status;
}
