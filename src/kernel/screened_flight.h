/* Flights among many more walls than dimensions. Every wall is followed in single precision, which
 * halves the work and the traffic from the Gram matrix, but that only screens them. The point, the
 * velocity and each collision are computed in double precision, and so is every wall that comes
 * within the screen's error bound. The path is therefore the one that flight.h would fly. */
#ifndef BL_KERNEL_SCREENED_FLIGHT_H
#define BL_KERNEL_SCREENED_FLIGHT_H

#include "kernel/flight.h"
#include "kernel/single.h"

#include <float.h>

/* Stands for a distance of zero. */
#define SINGLE_NEAR 1e-20

/* A wall that is further off in time than this is never met. */
#define NEVER 1e20

/* This many flights take turns, so that one's pass hides the next one's wait for memory. */
#define SCREENED_TOGETHER 3

typedef float single __attribute__((may_alias));

/* A wall ahead, in double precision. */
typedef struct encounter {
    size_t row;
    double time, speed;
} encounter;

typedef struct screened {
    bl_flight *flight;
    single *slack, *speed;
    encounter next;
    double pace;  /* The length of the velocity, which no speed exceeds. */
    double reach; /* No slack of a wall that is met exceeds this. */
    double speed_error;
} screened;

/* What a pass finds: the wall that looks soonest, and the least distance to any wall. */
typedef struct screening {
    singles best, closest;
    single_bits rows;
} screening;

INLINE void screen_rows(const bl_walls *walls, const screened *self, size_t from, size_t to,
                        bool two_sided, const singles move[2], const float *const couplings[2],
                        screening *found)
{
    /* The row's number replaces the last bits of its rate, so that one maximum finds both. */
    int32_t row_bits = (int32_t)(~0U >> __builtin_clz((unsigned)walls->screen.rows));
    single *slacks = self->slack;
    single *speeds = self->speed;
    const float *widths = walls->screen.width;
    const float *coupling = couplings[0];
    const float *upcoming = couplings[1];
    _Pragma("GCC unroll 2") for (size_t i = from; i < to; i += SINGLE_LANES)
    {
        singles speed = *(singles *)(speeds + i);
        singles distance = single_madd(move[0], speed, *(singles *)(slacks + i));
        speed = single_madd(move[1], *(const singles *)(coupling + i), speed);
        __builtin_prefetch(upcoming + i, 0, 2);
        *(singles *)(slacks + i) = distance;
        *(singles *)(speeds + i) = speed;
        found->closest = single_least(found->closest, distance);
        if (two_sided) {
            singles behind = *(const singles *)(widths + i) - distance;
            found->closest = single_least(found->closest, behind);
            distance = single_if_less(speed, single_splat(0), behind, distance);
            speed = single_magnitude(speed);
        }
        singles rate = speed * single_reciprocal(single_most(distance, single_splat(SINGLE_NEAR)));
        found->best =
            single_most(found->best, (singles)(((single_bits)rate & ~row_bits) | found->rows));
        found->rows += SINGLE_LANES;
    }
}

INLINE const float *screen_coupling(const bl_walls *walls, size_t row)
{
    return walls->screen.gram + row * walls->screen.rows;
}

/* Flies the screen for `time`, and adds `kick` times the coupling of `row` to its speeds. Sets the
 * flight's next row, and returns whether some wall is within the error bound of where it ends. */
static bool screen(const bl_walls *walls, screened *self, double time, double kick, size_t row,
                   size_t upcoming_row)
{
    const singles move[] = {single_splat(-time), single_splat(kick)};
    const float *couplings[] = {screen_coupling(walls, row), screen_coupling(walls, upcoming_row)};
    screening found = {single_splat(0), single_splat(FLT_MAX), single_lane_numbers()};
    screen_rows(walls, self, 0, walls->screen.two_sided, true, move, couplings, &found);
    screen_rows(walls, self, walls->screen.two_sided, walls->screen.rows, false, move, couplings,
                &found);
    single_bits best = (single_bits)single_splat(single_lane_most(found.best));
    size_t soonest = (unsigned)best[0] & ~0U >> __builtin_clz((unsigned)walls->screen.rows);
    self->flight->row = soonest < walls->normals.rows ? soonest : 0;
    return !(-single_lane_most(-found.closest) > self->flight->slack_error);
}

/* Widens the error bounds for a pass. Each term is a rounding of what that pass computes. */
INLINE void allow_for_pass(screened *self, double time)
{
    self->reach += 2 * self->pace * fabs(time);
    self->flight->slack_error += 2 * FLT_EPSILON * self->reach + fabs(time) * self->speed_error;
    self->speed_error += 3 * FLT_EPSILON * self->pace;
}

INLINE encounter encounter_with(const bl_walls *walls, const bl_flight *flight, size_t row)
{
    const double *normal = bl_row(&walls->normals, row);
    double slack = walls->upper[row] - dot(walls->normals.columns, normal, flight->point);
    double speed = dot(walls->normals.columns, normal, flight->velocity);
    return (encounter){row, time_to_side(slack, walls->width[row], speed), speed};
}

/* The soonest of `best` and the walls that the screen shows within `margin`. */
static encounter soonest_within(const bl_walls *walls, const screened *self, double margin,
                                encounter best)
{
    for (size_t first = 0; first < walls->normals.rows; first += SINGLE_LANES) {
        singles slack = *(singles *)(self->slack + first);
        singles room = single_least(slack, *(const singles *)(walls->screen.width + first) - slack);
        if (-single_lane_most(-room) > margin) {
            continue;
        }
        for (size_t k = 0; k < SINGLE_LANES && first + k < walls->normals.rows; k++) {
            if (!(room[k] > margin)) {
                encounter other = encounter_with(walls, self->flight, first + k);
                best = other.time < best.time ? other : best;
            }
        }
    }
    return best;
}

static void launch_screened(const bl_walls *walls, bl_flight *flight, screened *self)
{
    size_t dimension = walls->normals.columns;
    *self = (screened){.flight = flight,
                       .slack = (single *)flight->impulse,
                       .speed = (single *)flight->moment,
                       .pace = sqrt(dot(dimension, flight->velocity, flight->velocity)),
                       .reach = 2 * sqrt(dot(dimension, flight->point, flight->point))};
    self->reach += walls->screen.nearest;
    for (size_t i = 0; i < walls->rows; i += LANES) {

        *(half_singles *)(self->slack + i) =
            __builtin_convertvector(least(load(flight->slack + i), splat(NEVER)), half_singles);
        *(half_singles *)(self->speed + i) =
            __builtin_convertvector(load(flight->speed + i), half_singles);
    }
    for (size_t i = walls->normals.rows; i < walls->screen.rows; i++) {
        self->slack[i] = (float)NEVER;
        self->speed[i] = 0;
    }
    allow_for_pass(self, 0);
    screen(walls, self, 0, 0, 0, 0);
}

/* A grazing wall can look ahead to the screen although it is not, and then all are asked. */
INLINE void aim_screened(const bl_walls *walls, screened *self)
{
    self->next = encounter_with(walls, self->flight, self->flight->row);
    if (!(self->next.time < NEVER)) {
        self->next = soonest_within(walls, self, INFINITY, self->next);
    }
}

/* Takes the screen through the next collision, or to the end of the flight's time. If that shows
 * another wall to come sooner, the pass is undone and that wall is taken. */
INLINE void confirm(const bl_walls *walls, screened *self, size_t upcoming_row)
{
    bl_flight *flight = self->flight;
    for (;;) {
        encounter next = self->next;
        bool collides = next.time < flight->left;
        double time = collides ? next.time : flight->left;
        double kick = collides ? -2 * next.speed : 0;
        allow_for_pass(self, time);
        /* The wall that is met is known to be near, so it is held back from raising the alarm. */
        float slack = self->slack[next.row];
        float held_back = collides ? (float)copysign(3 * flight->slack_error, next.speed) : 0;
        self->slack[next.row] = slack + held_back;
        if (screen(walls, self, time, kick, next.row, upcoming_row)) {
            self->next = soonest_within(walls, self, flight->slack_error, next);
        }
        if (!(self->next.time < time)) {
            self->next = next;
            return;
        }
        allow_for_pass(self, 0);
        screen(walls, self, 0, -kick, next.row, next.row);
        allow_for_pass(self, time);
        screen(walls, self, -time, 0, next.row, next.row);
        self->slack[next.row] = slack;
    }
}

/* Returns whether the flight goes on. */
INLINE bool advance_screened(const bl_walls *walls, size_t limit, screened *self)
{
    bl_flight *flight = self->flight;
    size_t dimension = walls->normals.columns;
    encounter next = self->next;
    if (next.time < flight->left) {
        self->slack[next.row] = next.speed > 0 ? 0 : walls->screen.width[next.row];
        self->speed[next.row] = (float)-next.speed;
    }
    bool goes_on = bl_flight_meets(flight, limit, &next.time, walls->weight[next.row]);
    along(dimension, flight->point, next.time, flight->velocity, flight->point);
    if (goes_on) {
        along(dimension, flight->velocity, -2 * next.speed, bl_row(&walls->normals, next.row),
              flight->velocity);
        for (size_t j = 0; j < dimension; j += BL_PAD) {
            __builtin_prefetch(bl_row(&walls->normals, flight->row) + j);
        }
        return true;
    }
    for (size_t i = 0; i < walls->normals.rows; i++) {
        flight->slack[i] = self->slack[i];
    }
    flight->row = next.row;
    flight->speed[next.row] = next.speed;
    return false;
}

static void fly_screened(const bl_walls *walls, size_t limit, size_t count,
                         bl_flight *const *flights)
{
    screened air[SCREENED_TOGETHER];
    size_t flying = 0;
    for (size_t launched = 0; launched < count || flying > 0;) {
        for (; launched < count && flying < SCREENED_TOGETHER; launched++) {
            launch_screened(walls, flights[launched], &air[flying++]);
        }
        for (size_t i = 0; i < flying; i++) {
            aim_screened(walls, &air[i]);
        }
        for (size_t i = 0; i < flying;) {
            confirm(walls, &air[i], air[i + 1 < flying ? i + 1 : 0].flight->row);
            if (advance_screened(walls, limit, &air[i])) {
                i++;
            } else {
                air[i] = air[--flying];
            }
        }
    }
}

#endif
