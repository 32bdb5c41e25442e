#include "sparse_rows.h"
#include "linalg/sparse.h"

sparse_rows start_rows(size_t variables, size_t entries, double lower, double upper)
{
    sparse_rows s = {.variables = variables};
    s.starts = BL_NEW(&s.pool, size_t, entries + 1);
    s.columns = BL_NEW(&s.pool, size_t, entries);
    s.values = BL_NEW(&s.pool, double, entries);
    s.row_lower = BL_NEW(&s.pool, double, entries);
    s.row_upper = BL_NEW(&s.pool, double, entries);
    s.lower = BL_NEW(&s.pool, double, variables);
    s.upper = BL_NEW(&s.pool, double, variables);
    assert_false(s.pool.failed);
    for (size_t j = 0; j < variables; j++) {
        s.lower[j] = lower;
        s.upper[j] = upper;
    }
    return s;
}

void put_entry(sparse_rows *s, size_t column, double value)
{
    s->columns[s->entries] = column;
    s->values[s->entries++] = value;
}

void end_row(sparse_rows *s, double lower, double upper)
{
    s->row_lower[s->rows] = lower;
    s->row_upper[s->rows++] = upper;
    s->starts[s->rows] = s->entries;
}

billiard_polytope description_of(const sparse_rows *s)
{
    return (billiard_polytope){.size = sizeof(billiard_polytope),
                               .variables = s->variables,
                               .rows = s->rows,
                               .values = s->values,
                               .starts = s->starts,
                               .columns = s->columns,
                               .row_lower = s->row_lower,
                               .row_upper = s->row_upper,
                               .lower = s->lower,
                               .upper = s->upper};
}

billiard_body *body_of(sparse_rows *s)
{
    billiard_body *body = described_body(description_of(s));
    bl_pool_free(&s->pool);
    return body;
}

sparse_rows random_network(unsigned long seed, size_t metabolites)
{
    size_t m = metabolites > 2 ? metabolites : 2;
    size_t n = 2 * m + 2;
    gsl_rng *rng = seeded_rng(seed);
    sparse_rows s = start_rows(n, 3 * n, 0, 1000);
    bl_sparse reactions = bl_sparse_new(&s.pool, n, m, 3 * n);
    size_t next = 0;
    for (size_t j = 0; j < n; j++) {
        /* The first make each metabolite from an earlier one, and the rest join any two. */
        size_t to = j < m ? j : gsl_rng_uniform_int(rng, m);
        size_t reach = j < m ? j : m;
        if (j > 0) {
            size_t from = j < m ? gsl_rng_uniform_int(rng, reach)
                                : (to + 1 + gsl_rng_uniform_int(rng, m - 1)) % m;
            reactions.indices[next] = j + 1 == n ? m - 1 : from;
            reactions.values[next++] = -1;
        }
        if (j + 1 < n) {
            reactions.indices[next] = to;
            reactions.values[next++] = (double)(1 + gsl_rng_uniform_int(rng, 7)) / 7;
        }
        reactions.starts[j + 1] = next;
        s.lower[j] = j >= m && j % 5 == 0 && j + 1 < n ? -1000 : 0;
    }
    s.upper[0] = 10;
    bl_sparse balances = bl_sparse_transposed(&s.pool, &reactions);
    for (size_t i = 0; i < m; i++) {
        for (size_t k = balances.starts[i]; k < balances.starts[i + 1]; k++) {
            put_entry(&s, balances.indices[k], balances.values[k]);
        }
        end_row(&s, 0, 0);
    }
    gsl_rng_free(rng);
    return s;
}
