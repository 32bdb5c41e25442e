#include "traces.h"

#include "allocate.h"

/* A full trace drops every other point. */
enum { ROOM = 256 };

static size_t count_values(const traces *all) { return all->chosen.count * all->traced * ROOM; }

traces new_traces(const billiard_body *body, selection chosen, size_t chains)
{
    traces all = {.chosen = chosen,
                  .variables = billiard_body_variables(body),
                  .chains = chains,
                  .traced = chains < MOST_TRACED ? chains : MOST_TRACED};
    all.values = NEW(double, count_values(&all));
    return all;
}

/* The spacing of a trace whose last draw has this number. */
static uint64_t spacing_at(uint64_t number)
{
    uint64_t spacing = 1;
    while (number / spacing >= ROOM) {
        spacing *= 2;
    }
    return spacing;
}

static double *points_of(const traces *all, size_t k, size_t chain)
{
    return all->values + (k * all->traced + chain) * ROOM;
}

static void add_point(const traces *all, size_t chain, uint64_t number, const double *point)
{
    uint64_t spacing = spacing_at(number);
    bool full = spacing > 1 && number == spacing * (ROOM / 2);
    for (size_t k = 0; number % spacing == 0 && k < all->chosen.count; k++) {
        double *points = points_of(all, k, chain);
        for (size_t i = 0; full && i < ROOM / 2; i++) {
            points[i] = points[2 * i];
        }
        points[number / spacing] = point[selected(&all->chosen, k)];
    }
}

void add_to_traces(traces *all, const billiard_draws *draws)
{
    for (size_t row = 0; row < draws->count; row++, all->draws++) {
        size_t chain = all->draws % all->chains;
        if (chain < all->traced) {
            add_point(all, chain, all->draws / all->chains, draws->points + row * all->variables);
        }
    }
}

trace trace_of(const traces *all, size_t k, size_t chain)
{
    if (all->draws <= chain) {
        return (trace){.spacing = 1};
    }
    uint64_t last = (all->draws - 1 - chain) / all->chains;
    uint64_t spacing = spacing_at(last);
    return (trace){points_of(all, k, chain), (size_t)(last / spacing) + 1, spacing};
}

void transfer_traces(traces *all, archive *saved)
{
    TRANSFER(saved, all->draws);
    transfer(saved, all->values, count_values(all) * sizeof(double));
}
