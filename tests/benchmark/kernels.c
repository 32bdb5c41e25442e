/* Times the kernels alone, in cycles, for each instruction set that this processor has. */
#include "arrays.h"
#include "timing.h"
#include "walk/rounded/tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100, CHAINS = BL_BATCH_WIDTH / 2, STEPS = 10 * N, COLLISIONS = 3 * N };

typedef struct bench {
    const bl_kernels *kernels;
    bl_walk_tables tables;
    bl_matrix velocities, speeds; /* With which each flight starts. */
    bl_stream stream;
    double *points, *rows; /* Room for a block; `rows` has five vectors for each chain. */
} bench;

/* Each returns how many of its units it did. */
static double product(bench *b)
{
    const double *x[CHAINS];
    double *out[CHAINS];
    for (size_t c = 0; c < CHAINS; c++) {
        x[c] = bl_row(&b->tables.walls.normals, c);
        out[c] = b->rows + c * b->tables.walls.rows;
    }
    b->kernels->combine(&b->tables.walls.columns, CHAINS, x, out);
    return (double)(CHAINS * N * b->tables.walls.rows);
}

static double flight(bench *b)
{
    const bl_walls *walls = &b->tables.walls;
    bl_flight flights[CHAINS], *pointers[CHAINS];
    for (size_t c = 0; c < CHAINS; c++) {
        double *rows = b->rows + 5 * c * walls->rows;
        flights[c] = (bl_flight){.slack = rows,
                                 .speed = rows + walls->rows,
                                 .impulse = rows + 2 * walls->rows,
                                 .moment = rows + 3 * walls->rows,
                                 .point = b->points + 2 * c * N,
                                 .velocity = b->points + (2 * c + 1) * N,
                                 .left = INFINITY,
                                 .clock_left = INFINITY};
        memcpy(flights[c].slack, walls->upper, walls->rows * sizeof(double));
        memset(flights[c].point, 0, N * sizeof(double));

        memcpy(flights[c].velocity, bl_row(&b->velocities, c), N * sizeof(double));
        memcpy(flights[c].speed, bl_row(&b->speeds, c), walls->rows * sizeof(double));
        pointers[c] = &flights[c];
    }
    (walls->screen.gram != NULL ? b->kernels->fly_screened : b->kernels->fly)(walls, COLLISIONS,
                                                                              CHAINS, pointers);
    return (double)(CHAINS * COLLISIONS * walls->rows);
}

static double sweep(bench *b)
{
    memset(b->points, 0, BL_BATCH_WIDTH * N * sizeof(double));
    b->kernels->sweep(&b->tables.walls, &b->tables.axes, &b->stream, 0, STEPS, b->points, b->rows);
    return (double)(BL_BATCH_WIDTH * STEPS * b->tables.walls.normals.rows);
}

static double normals(bench *b)
{
    b->kernels->random(&b->stream, true, BL_BATCH_WIDTH, N, b->points, N);
    return BL_BATCH_WIDTH * N;
}

/* A chain of multiplications of integers, each of which takes three cycles on x86-64. */
static double cycles(bench *b)
{
    uint64_t x = b->stream.seed | 3;
    for (int i = 0; i < 100000; i++) {
        x *= x;
    }
    b->stream.seed = x;
    return 3e5;
}

static double per_second(double (*run)(bench *), bench *b)
{
    double units = 0, start = processor_seconds();
    while (processor_seconds() < start + 0.3) {
        for (int i = 0; i < 10; i++) {
            units += run(b);
        }
    }
    return units / (processor_seconds() - start);
}

static bool lay_out(bl_pool *pool, polytope p, bench *b)
{
    bl_rounded_body rounded = {.frame.inverse = bl_matrix_scalar(pool, N, 1),
                               .region = {N, bl_slabs_new(pool, p.rows, N), NULL}};
    rounded.region.slabs.normals = bl_matrix_from(pool, p.rows, N, p.a, N);
    for (size_t i = 0; !pool->failed && i < p.rows; i++) {
        rounded.region.slabs.lower[i] = -INFINITY;
        rounded.region.slabs.upper[i] = p.b[i];
    }
    free(p.a);
    b->points = BL_NEW(pool, double, BL_BATCH_WIDTH *N);
    b->rows = BL_NEW(pool, double, 5 * BL_BATCH_WIDTH * bl_padded(p.rows));
    if (pool->failed || bl_tables_new(pool, &rounded, &b->tables, NULL) != BILLIARD_OK) {
        return false;
    }
    double *directions = unit_vectors(CHAINS, N);
    bl_scale(CHAINS * N, sqrt(N), directions);
    b->velocities = bl_matrix_from(pool, CHAINS, N, directions, N);
    free(directions);
    b->speeds = bl_matrix_product(pool, &b->velocities, &b->tables.walls.columns);
    return bl_tables_add_gram(pool, &b->tables, NULL) == BILLIARD_OK &&
           bl_tables_add_axes(pool, &b->tables, NULL) == BILLIARD_OK;
}

int main(void)
{
    puts("# a cycle: multiply-adds, rows of a reflection, rows of a sweep's step, normal numbers");
    for (int large = 0; large < 2; large++) {
        bl_pool pool = {0};
        bench b = {0};
        bool ready = lay_out(&pool, large ? random_rows(N) : rotated_cube(N), &b);
        for (size_t rank = 0; ready && (b.kernels = bl_kernel_variant(rank)) != NULL; rank++) {
            double clock = per_second(cycles, &b);
            printf("%-8s %4zu rows at %.2f GHz: %6.2f %6.2f %6.2f %6.2f\n", b.kernels->name,
                   b.tables.walls.normals.rows, clock / 1e9, per_second(product, &b) / clock,
                   per_second(flight, &b) / clock, per_second(sweep, &b) / clock,
                   per_second(normals, &b) / clock);
        }
        bl_pool_free(&pool);
        if (!ready) {
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
