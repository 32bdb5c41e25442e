#include "walk/modes/scouts.h"

#include <math.h>
#include <string.h>

/* The longest step, as a share of the body's width. Longer ones would leave small basins. */
#define LONGEST_STEP 0.25

/* The shortest, which the coordinates can still resolve. The search for a peak stops sooner, or it
 * would land on any pole that the density has at the boundary. */
#define SHORTEST_STEP 1e-13
#define SHORTEST_PEAK_STEP 1e-8

/* A step that is refused in both directions shrinks by this, and one that is taken grows by its
 * root, so that about two in three are taken. */
#define STEP_FACTOR 3.0

/* A scout has arrived when this many sweeps of the axes have gained it nothing. */
#define CALM_SWEEPS 4

/* The sweeps that a scout may take to settle, which follow a mode down to 1e-9 of the body, and
 * those that the few searches for a peak may take. */
#define SETTLING_SWEEPS 64
#define PEAK_SWEEPS 256

/* A scout that gains less than this has reached its peak, or only crawls along a valley. */
#define CRAWL 1e-3

/* Over this many sweeps, a step is on average this many deviations of a Gaussian. */
#define GAUGING_SWEEPS 256
#define STEP_DEVIATIONS 1.8

/* A bump in the energy below this height is no obstacle to any walk. */
#define HARMLESS_BUMP 1.0

/* A ridge is this many times as high as the energy wanders. */
#define RIDGE 2

/* How far the energy of a chain at rest wanders. */
static double energy_noise(size_t dimension) { return 1 + sqrt((double)dimension); }

bl_scout *bl_scouts_new(bl_pool *pool, size_t count, size_t dimension)
{
    bl_scout *scouts = BL_NEW(pool, bl_scout, count);
    bl_position *positions = bl_positions_new(pool, count, dimension);
    double *steps = BL_NEW(pool, double, count *dimension);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        scouts[i] = (bl_scout){positions[i], steps + i * dimension, false};
    }
    return scouts;
}

void bl_scout_copy(size_t dimension, const bl_scout *from, bl_scout *to)
{
    bl_position_copy(dimension, &from->position, &to->position);
    memmove(to->steps, from->steps, dimension * sizeof(double));
    to->has_led = from->has_led;
}

billiard_status bl_scout_place(bl_probe probe, const double *centre, const double *point,
                               const double *widths, bl_scout *scout, billiard_error *error)
{
    size_t n = bl_probe_dimension(probe);
    double time;
    for (size_t j = 0; j < n; j++) {
        probe.chain->kept.point[j] = point[j];
        probe.chain->velocity[j] = point[j] - (centre != NULL ? centre[j] : 0);
        scout->steps[j] = LONGEST_STEP * widths[j];
    }
    scout->has_led = false;
    BL_TRY(bl_probe_try(probe, centre, &time, error));
    bl_position_copy(n, &probe.chain->at, &scout->position);
    return BILLIARD_OK;
}

/* Steps along an axis, one way or else the other, if that raises the energy by at most `heat` times
 * an exponential number. Where the density is zero, every step is taken. */
static billiard_status step_along(bl_probe probe, size_t axis, double step, double heat,
                                  bool *taken, billiard_error *error)
{
    bl_chain_state *chain = probe.chain;
    double level = chain->kept.energy - heat * log(bl_probe_uniform(probe));
    double uniform = 2 * bl_probe_uniform(probe) - 1;
    step *= uniform + copysign(0.5, uniform);
    const bl_walls *walls = &probe.batch->tables->walls;
    double time;
    *taken = false;
    for (int way = -1; way <= 1 && !*taken; way += 2) {
        memcpy(chain->velocity, chain->kept.point, bl_probe_dimension(probe) * sizeof(double));
        chain->velocity[axis] += way * step;
        bl_along(walls->rows, probe.heights, way * step, bl_row(&walls->columns, axis),
                 chain->flight.speed);
        BL_TRY(bl_probe_try_aimed(probe, &time, error));
        *taken = !chain->rejected && chain->at.energy <= level;
    }
    if (*taken) {
        bl_probe_accept(probe);
        memcpy(probe.heights, chain->flight.speed, walls->rows * sizeof(double));
        bl_scale(walls->rows, time, probe.heights);
    }
    return BILLIARD_OK;
}

/* `taken` gets how many of the steps were. */
static billiard_status sweep(bl_probe probe, const double *widths, double heat, double *steps,
                             size_t *taken, billiard_error *error)
{
    bl_combine(&probe.batch->tables->walls.columns, probe.chain->kept.point, probe.heights);
    for (size_t j = 0; j < bl_probe_dimension(probe); j++) {
        bool moved;
        BL_TRY(step_along(probe, j, steps[j], heat, &moved, error));
        steps[j] *= moved ? sqrt(STEP_FACTOR) : 1 / STEP_FACTOR;
        steps[j] = fmin(fmax(steps[j], (heat > 0 ? SHORTEST_STEP : SHORTEST_PEAK_STEP) * widths[j]),
                        LONGEST_STEP * widths[j]);
        *taken += moved;
    }
    return bl_probe_report(probe, error);
}

static billiard_status descend(bl_probe probe, const double *widths, double heat, int most_sweeps,
                               bl_scout *scout, billiard_error *error)
{
    size_t n = bl_probe_dimension(probe);
    bl_position *position = &probe.chain->kept;
    bl_position_copy(n, &scout->position, position);
    double noise = heat > 0 ? energy_noise(n) : CRAWL;
    for (int sweeps = 0; sweeps < most_sweeps; sweeps += CALM_SWEEPS) {
        double before = position->energy;
        size_t taken = 0;
        for (int done = 0; done < CALM_SWEEPS; done++) {
            BL_TRY(sweep(probe, widths, heat, scout->steps, &taken, error));
        }
        /* While most steps are refused, they are still too long to tell. */
        if (2 * taken >= CALM_SWEEPS * n && before < INFINITY &&
            before - position->energy < noise) {
            break;
        }
    }
    bl_position_copy(n, position, &scout->position);
    return BILLIARD_OK;
}

billiard_status bl_scout_settle(bl_probe probe, const double *widths, bl_scout *scout,
                                billiard_error *error)
{
    return descend(probe, widths, 1, SETTLING_SWEEPS, scout, error);
}

billiard_status bl_scout_find_peak(bl_probe probe, const double *widths, bl_scout *scout,
                                   billiard_error *error)
{
    return descend(probe, widths, 0, PEAK_SWEEPS, scout, error);
}

billiard_status bl_scout_gauge(bl_probe probe, const double *widths, double *work, bl_scout *scout,
                               billiard_error *error)
{
    size_t n = bl_probe_dimension(probe);
    size_t taken = 0;
    bl_position_copy(n, &scout->position, &probe.chain->kept);
    for (size_t j = 0; j < n; j++) {
        work[j] = scout->steps[j];
        scout->steps[j] = 1 / STEP_DEVIATIONS;
    }
    for (int done = 0; done < GAUGING_SWEEPS; done++) {
        BL_TRY(sweep(probe, widths, 1, work, &taken, error));
        for (size_t j = 0; j < n; j++) {
            scout->steps[j] *= pow(work[j], 1.0 / GAUGING_SWEEPS);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_try_way(bl_probe probe, const bl_position *from, const bl_position *to,
                           bl_way *way, billiard_error *error)
{
    /* The ridge around a narrow mode is close to it. */
    static const double shares[] = {0.5, 0.2, 0.8, 0.04, 0.96};
    size_t n = bl_probe_dimension(probe);
    bl_chain_state *chain = probe.chain;
    bl_position_copy(n, from, &chain->kept);
    double ridge = fmax(from->energy, to->energy) + RIDGE * energy_noise(n);
    *way = BL_CONVEX;
    for (size_t i = 0; *way != BL_RIDGE && i < sizeof shares / sizeof *shares; i++) {
        double time;
        bl_along(n, to->point, -1, from->point, chain->velocity);
        bl_along(n, from->point, shares[i], chain->velocity, chain->velocity);
        BL_TRY(bl_probe_try(probe, NULL, &time, error));
        double chord = from->energy + shares[i] * (to->energy - from->energy);
        if (chain->at.energy > chord + HARMLESS_BUMP + 1e-12 * fabs(chord)) {
            *way = chain->at.energy > ridge ? BL_RIDGE : BL_OPEN;
        }
    }
    return BILLIARD_OK;
}
