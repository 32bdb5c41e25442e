#include "walk/sparse/line_table.h"

#include "core/numbers.h"
#include "core/order.h"
#include "rounding/sparse/null_basis.h"

#include <string.h>

/* What a slice, and each power in it, add to the cost of a step. */
#define SLICE_COST 20
#define POWER_COST 30

/* Values are worked out afresh after this many steps for each line, before rounding adds up. */
#define STEPS_PER_REFRESH 256

/* Points are written this many variables at a time, whose lanes stay in the first-level cache. */
#define VARIABLES_PER_TILE 64

static size_t pulls_of(const bl_sparse_target *target, size_t j)
{
    return target->hessian.starts[j + 1] - target->hessian.starts[j];
}

static bool has_power(const bl_sparse_target *target, size_t j)
{
    return target->powers != NULL && target->powers[j] != 0;
}

/* A column that neither bounds a chord nor weighs on it is left alone until the next refresh. */
static bool is_crossed(const bl_line_table *table, size_t j)
{
    return bl_sparse_wall_exists(&table->walls[j]) || pulls_of(table->target, j) > 0 ||
           has_power(table->target, j);
}

static void count_entries(const bl_line_table *table)
{
    const bl_sparse *directions = &table->directions;
    for (size_t k = 0; k < directions->rows; k++) {
        bl_sparse_line *next = &table->lines.lines[k + 1];
        *next = next[-1];
        for (size_t e = directions->starts[k]; e < directions->starts[k + 1]; e++) {
            next->first_crossing += is_crossed(table, directions->indices[e]);
            next->first_pull += pulls_of(table->target, directions->indices[e]);
            next->first_power += has_power(table->target, directions->indices[e]);
        }
    }
}

static bl_crossing crossing_of(const bl_sparse_wall *wall, size_t j, double rate)
{
    double to_lower = wall->lower.offset / rate;
    double to_upper = wall->upper.offset / rate;
    return (bl_crossing){j, rate, 1 / rate, bl_larger(bl_smaller(to_lower, to_upper), -BL_FAR),
                         bl_smaller(bl_larger(to_lower, to_upper), BL_FAR)};
}

static bl_power power_of(const bl_sparse_target *target, size_t j, double rate)
{
    double distance = target->form.centre[j] - target->poles[j];
    double sign = distance > 0 ? 1 : -1;
    return (bl_power){j,           fabs(distance),   sign, BL_ROUNDING * fabs(distance),
                      sign * rate, target->powers[j]};
}

/* `dense` is zero before and after. */
static void fill_line(const bl_line_table *table, size_t k, double *dense)
{
    const bl_sparse_target *target = table->target;
    const bl_sparse *directions = &table->directions;
    const bl_sparse_lines *lines = &table->lines;
    bl_sparse_line *line = &lines->lines[k];
    bl_sparse_line at = *line;
    double slope_terms = 0;
    bl_sparse_add(directions, k, 1, dense);
    for (size_t e = directions->starts[k]; e < directions->starts[k + 1]; e++) {
        size_t j = directions->indices[e];
        double rate = directions->values[e];
        if (is_crossed(table, j)) {
            lines->crossings[at.first_crossing++] = crossing_of(&table->walls[j], j, rate);
        }
        for (size_t h = target->hessian.starts[j]; h < target->hessian.starts[j + 1]; h++) {
            bl_pull pull = {target->hessian.indices[h], rate * target->hessian.values[h]};
            lines->pulls[at.first_pull++] = pull;
            line->curvature += pull.strength * dense[pull.column];
        }
        if (has_power(target, j)) {
            lines->powers[at.first_power++] = power_of(target, j, rate);
        }
        line->slope += rate * target->gradient[j];
        slope_terms += fabs(rate * target->gradient[j]);
    }
    bl_sparse_add(directions, k, -1, dense);
    line->slope = fabs(line->slope) > BL_ROUNDING * slope_terms ? line->slope : 0;
    line->curvature = bl_larger(line->curvature, 0);
}

bl_line_table bl_line_table_new(bl_pool *pool, const bl_sparse_target *target,
                                const bl_sparse *directions)
{
    size_t count = directions->rows;
    bl_line_table table = {
        .target = target,
        .directions = *directions,
        .by_column = bl_sparse_transposed(pool, directions),
        .visits = BL_NEW(pool, size_t, count),
        .lines = {.count = count, .lines = BL_NEW(pool, bl_sparse_line, count + 1)}};
    table.walls = pool->failed ? NULL : bl_find_sparse_walls(pool, target, &table.by_column);
    if (pool->failed) {
        return table;
    }
    count_entries(&table);
    const bl_sparse_line *ends = &table.lines.lines[count];
    table.lines.crossings = BL_NEW(pool, bl_crossing, ends->first_crossing + BL_SPARE_CROSSINGS);
    table.lines.pulls = BL_NEW(pool, bl_pull, ends->first_pull);
    table.lines.powers = BL_NEW(pool, bl_power, ends->first_power);
    double *dense = BL_NEW(pool, double, directions->columns);
    for (size_t k = 0; !pool->failed && k < count; k++) {
        fill_line(&table, k, dense);
    }
    bl_pool_release(pool, dense);
    return table;
}

double bl_line_cost(const bl_line_table *table, size_t k)
{
    const bl_sparse_line *line = &table->lines.lines[k];
    size_t powers = line[1].first_power - line->first_power;
    size_t slices = (size_t)(line->slope != 0 || line->curvature != 0) + 3 * (size_t)(powers > 0);
    return (double)(BL_STEP_OVERHEAD + line[1].first_crossing - line->first_crossing +
                    line[1].first_pull - line->first_pull + SLICE_COST * slices +
                    POWER_COST * powers);
}

/* The cycle has BL_MOST_VISITS parts, and each takes its lines in order, which suits the cache. */
static size_t part_of_visit(const bl_line_table *table, size_t k, size_t visit)
{
    return (visit * BL_MOST_VISITS + k * BL_MOST_VISITS / table->lines.count) / table->visits[k];
}

void bl_lay_out_cycle(bl_pool *pool, bl_line_table *table)
{
    bl_sparse_lines *lines = &table->lines;
    size_t starts[BL_MOST_VISITS + 1] = {0};
    table->cycle_cost = 0;
    for (size_t k = 0; k < lines->count; k++) {
        table->cycle_cost += (double)table->visits[k] * bl_line_cost(table, k);
        for (size_t visit = 0; visit < table->visits[k]; visit++) {
            starts[part_of_visit(table, k, visit) + 1]++;
        }
    }
    for (size_t part = 0; part < BL_MOST_VISITS; part++) {
        starts[part + 1] += starts[part];
    }
    bl_pool_release(pool, lines->order);
    lines->turns = starts[BL_MOST_VISITS];
    lines->order = BL_NEW(pool, uint32_t, lines->turns);
    for (size_t k = 0; lines->order != NULL && k < lines->count; k++) {
        for (size_t visit = 0; visit < table->visits[k]; visit++) {
            lines->order[starts[part_of_visit(table, k, visit)]++] = (uint32_t)k;
        }
    }
}

bl_line_batch bl_line_batch_new(bl_pool *pool, const bl_line_table *table)
{
    size_t size = table->lines.count * BL_BATCH_WIDTH;
    return (bl_line_batch){.coordinates = BL_NEW(pool, double, size),
                           .values = BL_NEW(pool, double, table->by_column.rows *BL_BATCH_WIDTH),
                           .end_weights = BL_NEW(pool, double, size),
                           .kept = BL_NEW(pool, double, size)};
}

void bl_line_batch_load(const bl_line_table *table, const bl_line_batch *batch, size_t count,
                        const double *rows, size_t stride)
{
    for (size_t k = 0; k < table->lines.count; k++) {
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            batch->coordinates[k * BL_BATCH_WIDTH + c] = c < count ? rows[c * stride + k] : 0;
        }
    }
    bl_line_batch_refresh(table, batch);
}

void bl_line_batch_store(const bl_line_table *table, const bl_line_batch *batch, size_t count,
                         double *rows, size_t stride)
{
    for (size_t k = 0; k < table->lines.count; k++) {
        for (size_t c = 0; c < count; c++) {
            rows[c * stride + k] = batch->coordinates[k * BL_BATCH_WIDTH + c];
        }
    }
}

void bl_line_batch_refresh(const bl_line_table *table, const bl_line_batch *batch)
{
    const bl_sparse *rates = &table->by_column;
    bl_kernel_variant(0)->multiply_lanes(rates->rows, rates->starts, rates->indices, rates->values,
                                         batch->coordinates, batch->values);
}

void bl_line_batch_sweep(const bl_line_table *table, const bl_line_batch *batch, bl_stream *stream,
                         uint64_t first_turn, size_t steps, bool backwards)
{
    size_t turns = table->lines.turns;
    size_t most = STEPS_PER_REFRESH * table->lines.count;
    size_t first =
        backwards ? turns - (size_t)((first_turn + steps) % turns) : (size_t)(first_turn % turns);
    for (size_t done = 0; done < steps; done += most) {
        bl_kernel_variant(0)->sweep_lines(&table->lines, stream, first + done,
                                          steps - done < most ? steps - done : most, backwards,
                                          batch->coordinates, batch->values);
        bl_line_batch_refresh(table, batch);
    }
}

static void write_variable(const bl_sparse_target *target, const double *values, size_t j,
                           double least, double most, double *restrict lanes)
{
    const bl_standard_form *form = &target->form;
    size_t column = form->column[j];
    double offset = form->offset[j];
    if (column == BL_NO_COLUMN) {
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            lanes[c] = bl_smaller(bl_larger(offset, least), most);
        }
        return;
    }
    double factor = form->factor[j];
    double origin = target->form.centre[column];
    double lower = target->form.lower[column];
    double upper = target->form.upper[column];
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        double value =
            bl_smaller(bl_larger(origin + values[column * BL_BATCH_WIDTH + c], lower), upper);
        lanes[c] = bl_smaller(bl_larger(offset + factor * value, least), most);
    }
}

void bl_line_batch_points(const bl_line_table *table, const bl_line_batch *batch, size_t count,
                          const double *least, const double *most, double *points)
{
    size_t variables = table->target->form.variables;
    double tile[VARIABLES_PER_TILE][BL_BATCH_WIDTH];
    for (size_t first = 0; first < variables; first += VARIABLES_PER_TILE) {
        size_t now =
            variables - first < VARIABLES_PER_TILE ? variables - first : VARIABLES_PER_TILE;
        for (size_t j = 0; j < now; j++) {
            write_variable(table->target, batch->values, first + j, least[first + j],
                           most[first + j], tile[j]);
        }
        for (size_t c = 0; c < count; c++) {
            for (size_t j = 0; j < now; j++) {
                points[c * variables + first + j] = tile[j][c];
            }
        }
    }
}
