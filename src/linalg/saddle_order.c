/* The analysis of a saddle-point matrix: the order of its pivots, and the pattern of its factor. */
#include "linalg/saddle.h"
#include <billiard/body.h>
#include <suitesparse/camd.h>

/* The groups of nodes, in the order of their elimination. */
enum { EARLY_COLUMNS, EARLY_ROWS, LATE_COLUMNS, LATE_ROWS };

typedef SuiteSparse_long amd_index;

/* A node joins all its later neighbours to one another. It is put off if that makes more entries
 * than it would take to join it to everything. */
static bool is_dense(size_t neighbours, size_t others)
{
    return (double)neighbours * (double)neighbours > 2 * (double)others + 1600;
}

static void choose_groups(const bl_saddle *saddle, const bool *weightless, amd_index *groups)
{
    const bl_sparse *a = saddle->a;
    for (size_t k = 0; k < bl_sparse_entries(a); k++) {
        groups[a->indices[k]]++;
    }
    size_t late_columns = 0;
    for (size_t j = 0; j < a->columns; j++) {
        saddle->late[j] =
            (weightless != NULL && weightless[j]) || is_dense((size_t)groups[j], a->rows);
        groups[j] = saddle->late[j] ? LATE_COLUMNS : EARLY_COLUMNS;
        late_columns += saddle->late[j];
    }
    size_t late_rows = 0;
    for (size_t i = 0; i < a->rows; i++) {
        size_t neighbours = 0;
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            neighbours += saddle->late[a->indices[k]];
        }
        /* More late rows than late columns would make a larger dense block than they save. */
        bool late = is_dense(neighbours, late_columns) && late_rows++ < late_columns / 8;
        groups[a->columns + i] = late ? LATE_ROWS : EARLY_ROWS;
    }
}

static bool order_nodes(bl_pool *work, const bl_saddle *saddle, const bool *weightless)
{
    const bl_sparse *a = saddle->a;
    amd_index *groups = BL_NEW(work, amd_index, saddle->nodes);
    amd_index *starts = BL_NEW(work, amd_index, saddle->nodes + 1);
    amd_index *indices = BL_NEW(work, amd_index, bl_sparse_entries(a));
    amd_index *order = BL_NEW(work, amd_index, saddle->nodes);
    if (work->failed) {
        return false;
    }
    choose_groups(saddle, weightless, groups);
    for (size_t i = 0; i < a->rows; i++) {
        starts[a->columns + i + 1] = (amd_index)a->starts[i + 1];
    }
    for (size_t k = 0; k < bl_sparse_entries(a); k++) {
        indices[k] = (amd_index)a->indices[k];
    }
    /* CAMD wants the groups' numbers below the number of nodes, and few nodes need no care. */
    if (a->rows > 0 && saddle->nodes > LATE_ROWS) {
        if (camd_l_order((amd_index)saddle->nodes, starts, indices, order, NULL, NULL, groups) <
            0) {
            return false;
        }
    } else {
        for (size_t k = 0; k < saddle->nodes; k++) {
            order[k] = (amd_index)k;
        }
    }
    size_t next = 0;
    for (amd_index group = EARLY_COLUMNS; group <= LATE_ROWS; group++) {
        for (size_t k = 0; k < saddle->nodes; k++) {
            if (groups[order[k]] == group) {
                saddle->order[next++] = (size_t)order[k];
            }
        }
    }
    return true;
}

static void permute(bl_saddle *saddle, size_t *places)
{
    const bl_sparse *a = saddle->a;
    bl_sparse *earlier = &saddle->earlier;
    for (size_t k = 0; k < saddle->nodes; k++) {
        places[saddle->order[k]] = k;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < a->rows; i++) {
            size_t row = places[a->columns + i];
            for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
                size_t column = places[a->indices[k]];
                size_t later = row > column ? row : column;
                if (pass == 0) {
                    earlier->starts[later + 2]++;
                    continue;
                }
                size_t entry = earlier->starts[later + 1]++;
                earlier->indices[entry] = row + column - later;
                earlier->values[entry] = a->values[k];
            }
        }
        for (size_t k = 2; k <= saddle->nodes && pass == 0; k++) {
            earlier->starts[k] += earlier->starts[k - 1];
        }
    }
}

/* Row k of L has an entry at each node on the paths of the tree from its own entries up to k. The
 * count stops past the limit, since the factor will then never be made. */
static void count_entries(bl_saddle *saddle, size_t *visited)
{
    const bl_sparse *earlier = &saddle->earlier;
    for (size_t k = 0; k < saddle->nodes && saddle->entries <= BILLIARD_MAX_ENTRIES; k++) {
        saddle->parents[k] = UINT32_MAX;
        visited[k] = k;
        for (size_t e = earlier->starts[k]; e < earlier->starts[k + 1]; e++) {
            for (size_t i = earlier->indices[e]; visited[i] != k; i = saddle->parents[i]) {
                if (saddle->parents[i] == UINT32_MAX) {
                    saddle->parents[i] = (uint32_t)k;
                }
                visited[i] = k;
                saddle->work += (double)++saddle->starts[i + 1];
                saddle->entries++;
            }
        }
    }
    for (size_t k = 0; k < saddle->nodes; k++) {
        saddle->starts[k + 1] += saddle->starts[k];
    }
}

billiard_status bl_saddle_analyse(bl_pool *pool, const bl_sparse *a, const bool *weightless,
                                  bl_saddle *saddle, billiard_error *error)
{
    size_t nodes = a->columns + a->rows;
    *saddle = (bl_saddle){.a = a, .nodes = nodes};
    saddle->order = BL_NEW(pool, size_t, nodes);
    saddle->starts = BL_NEW(pool, size_t, nodes + 1);
    saddle->earlier = bl_sparse_new(pool, nodes, nodes, bl_sparse_entries(a));
    saddle->parents = BL_NEW(pool, uint32_t, nodes);
    saddle->late = BL_NEW(pool, bool, a->columns);
    bl_pool work = {0};
    size_t *marks = BL_NEW(&work, size_t, nodes);
    bool ordered = !pool->failed && order_nodes(&work, saddle, weightless);
    if (ordered) {
        permute(saddle, marks);
        count_entries(saddle, marks);
    }
    bl_pool_free(&work);
    return ordered ? BILLIARD_OK : BL_NO_MEMORY(error);
}
