#include "walk/modes/face_modes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The most directions for the walls, and as many for the curved pieces. */
#define MOST_AIMS 1024

/* A piece is tried from the body's own axes, which find the ends of a cylinder or a cone, and from
 * this many points. */
#define RANDOM_STARTS 256

/* The approach to a nearest point ends at once on a flat face, and geometrically on a curved one.
 */
#define MOST_APPROACHES 64

/* It goes on while the distance falls by this share. */
#define CLOSER 1e-13

/* Distances, and the cosines of directions, that agree to this are the same. */
#define SAME 1e-9

/* Of the directions that lead equally far, as all those to a sphere do, only this many are kept. */
#define MOST_ALIKE 64

typedef struct side {
    double distance;
    size_t number; /* Twice the row, plus one for its lower side. */
} side;

static int nearest_first(const void *a, const void *b)
{
    const side *x = a;
    const side *y = b;
    if (x->distance != y->distance) {
        return x->distance < y->distance ? -1 : 1;
    }
    return x->number < y->number ? -1 : 1;
}

static void aim_at_walls(bl_pool *pool, const bl_walls *walls, bl_matrix *aims)
{
    size_t count = 2 * walls->normals.rows;
    side *sides = BL_NEW(pool, side, count);
    if (pool->failed) {
        return;
    }
    for (size_t row = 0; row < walls->normals.rows; row++) {
        sides[2 * row] = (side){walls->upper[row], 2 * row};
        sides[2 * row + 1] = (side){walls->width[row] - walls->upper[row], 2 * row + 1};
    }
    qsort(sides, count, sizeof *sides, nearest_first);
    for (size_t i = 0; i < count && i < MOST_AIMS && sides[i].distance < BL_FAR / 2; i++) {
        double *aim = bl_row(aims, aims->rows++);
        bl_along(aims->columns, aim, sides[i].number % 2 == 0 ? 1 : -1,
                 bl_row(&walls->normals, sides[i].number / 2), aim);
    }
}

typedef struct approach {
    const bl_shape *piece;
    void *scratch;
    const double *origin;
    double *middle; /* The origin of the body's own frame. */
    double *direction, *normal;
    double *distances; /* Of each aim. */
    bl_matrix *aims;
    size_t room;
} approach;

static bool is_new(const approach *self, double distance)
{
    size_t alike = 0;
    for (size_t i = 0; i < self->aims->rows; i++) {
        if (fabs(self->distances[i] - distance) < SAME * distance) {
            double cosine = bl_dot(self->aims->columns, bl_row(self->aims, i), self->direction);
            alike += cosine > 1 - SAME ? MOST_ALIKE : 1;
        }
    }
    return alike < MOST_ALIKE;
}

/* Starts where the ray from the middle along `direction` leaves the piece. The ray from the origin
 * against the normal there meets the piece no later than it meets the tangent plane, and so on. */
static billiard_status approach_origin(approach *self, billiard_error *error)
{
    const bl_shape *piece = self->piece;
    size_t n = piece->size;
    double distance = INFINITY;
    billiard_hit hit;
    BL_TRY(piece->oracles->cast(piece, self->middle, self->direction, &hit, self->normal,
                                self->scratch, error));
    for (int done = 0; done < MOST_APPROACHES && isfinite(hit.distance); done++) {
        bl_along(n, self->normal, -2, self->normal, self->direction);
        BL_TRY(piece->oracles->cast(piece, self->origin, self->direction, &hit, self->normal,
                                    self->scratch, error));
        if (!(hit.distance < distance * (1 - CLOSER))) {
            break;
        }
        distance = hit.distance;
    }
    if (isfinite(distance) && self->aims->rows < self->room && is_new(self, distance)) {
        self->distances[self->aims->rows] = distance;
        memcpy(bl_row(self->aims, self->aims->rows++), self->direction, n * sizeof(double));
    }
    return BILLIARD_OK;
}

static billiard_status aim_at_piece(approach *self, const bl_matrix *axes, const bl_matrix *points,
                                    billiard_error *error)
{
    size_t n = points->columns;
    for (size_t i = 0; i < 2 * n; i++) {
        for (size_t j = 0; j < n; j++) {
            self->direction[j] = (i % 2 == 0 ? 1 : -1) * bl_matrix_at(axes, i / 2, j);
        }
        BL_TRY(approach_origin(self, error));
    }
    for (size_t i = 0; i < RANDOM_STARTS && i < points->rows; i++) {
        bl_along(n, bl_row(points, i), -1, self->middle, self->direction);
        BL_TRY(approach_origin(self, error));
    }
    return BILLIARD_OK;
}

billiard_status bl_aim_at_faces(bl_pool *pool, const bl_problem *problem, const bl_matrix *points,
                                bl_matrix *aims, billiard_error *error)
{
    size_t n = points->columns;
    const bl_frame *own = &problem->target.body->frame;
    *aims = bl_matrix_zeros(pool, 2 * MOST_AIMS, n);
    aims->rows = 0;
    aim_at_walls(pool, &problem->tables.walls, aims);
    approach self = {.origin = BL_NEW(pool, double, n),
                     .middle = BL_NEW(pool, double, n),
                     .direction = BL_NEW(pool, double, 2 * own->axes.columns),
                     .normal = BL_NEW(pool, double, n),
                     .distances = BL_NEW(pool, double, 2 * MOST_AIMS),
                     .aims = aims,
                     .room = aims->rows + MOST_AIMS};
    if (pool->failed || problem->tables.curved == NULL) {
        return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    bl_frame_coordinates(&problem->rounded.frame, own->origin, self.middle, self.direction);
    bl_matrix axes = bl_frame_axes_in(pool, own, &problem->rounded.frame);
    for (size_t number = 0;; number++) {
        size_t index = number;
        self.piece = bl_shape_piece(problem->tables.curved, pool, &index);
        self.scratch = self.piece != NULL ? BL_NEW(pool, char, self.piece->scratch_bytes) : NULL;
        if (pool->failed || self.piece == NULL) {
            return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
        }
        BL_TRY(aim_at_piece(&self, &axes, points, error));
    }
}
