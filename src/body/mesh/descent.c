#include "body/mesh/descent.h"
#include "core/order.h"

/* A barycentric weight this far below 0 is a rounding error. */
#define ON_EDGE 1e-12

/* The same for the thinnest triangles, between which a descent can go to and fro. */
#define ON_THIN_EDGE 1e-4

#define TINY 1e-200  /* Keeps quotients finite. */
#define HALVINGS 56  /* Take a time to the last bit. */
#define BEHIND 1e-12 /* A hit further behind the origin, in widths, is no rounding error. */

/* The triangle in the cell of p. The factor just below a half keeps the rim inside the square. */
static inline size_t start_at(const bl_triangles *mesh, bl_xyz p)
{
    int side = (int)mesh->side;
    double scale = 0.499999 * side / (fabs(p.x) + fabs(p.y) + fabs(p.z) + TINY);
    int row = (int)((p.x + p.y) * scale + 0.5 * side);
    int column = (int)((p.x - p.y) * scale + 0.5 * side);
    return mesh->cells[((p.z < 0) * side + row) * side + column];
}

bl_xyz bl_cell_direction(const bl_triangles *mesh, size_t cell)
{
    size_t side = mesh->side, row = cell / side % side;
    double sum = (double)(2 * row + 1) / (double)side - 1;
    double difference = (double)(2 * (cell % side) + 1) / (double)side - 1;
    double height = 1 - fmax(fabs(sum), fabs(difference));
    return (bl_xyz){(sum + difference) / 2, (sum - difference) / 2,
                    cell < side * side ? height : -height};
}

/* The least barycentric weight of p, where the weights add up to `sum`, and the neighbour across
 * the edge at which that weight is zero. */
static inline double least_weight(const bl_triangles *mesh, size_t triangle, bl_xyz p, double sum,
                                  size_t *neighbour)
{
    double first = bl_xyz_dot(bl_triangle_form(mesh, triangle, 0), p);
    double second = bl_xyz_dot(bl_triangle_form(mesh, triangle, 1), p);
    double third = sum - first - second;
    double lesser = first < second ? first : second;
    size_t row = (size_t)(second < first) | (size_t)(third < lesser) << 1;
    *neighbour = mesh->items[triangle].rows[row < 2 ? row : 2].neighbour;
    return third < lesser ? third : lesser;
}

/* Brent's test: a descent that goes round in circles comes back to the triangle that it was on when
 * its number of steps was last a power of two. */
static inline bool has_circled(size_t step, size_t triangle, size_t *landmark)
{
    bool circled = triangle == *landmark;
    *landmark = (step & (step - 1)) == 0 ? triangle : *landmark;
    return circled;
}

/* The triangle that p is least outside of, of all. */
__attribute__((cold)) static size_t search_all(const bl_triangles *mesh, bl_xyz p, size_t best)
{
    double highest = -INFINITY;
    for (size_t triangle = 0, unused; triangle < mesh->count; triangle++) {
        double sum = bl_xyz_dot(bl_triangle_form(mesh, triangle, BL_PLANE_ROW), p);
        if (sum > TINY && bl_can_be_hit(mesh, triangle)) {
            double weight = least_weight(mesh, triangle, p, sum, &unused) / sum;
            best = weight > highest ? triangle : best;
            highest = fmax(highest, weight);
        }
    }
    return best;
}

static inline size_t locate(const bl_triangles *mesh, bl_xyz p, size_t triangle, double *gauge)
{
    for (size_t step = 1, landmark = SIZE_MAX, next;; step++, triangle = next) {
        *gauge = bl_xyz_dot(bl_triangle_form(mesh, triangle, BL_PLANE_ROW), p);
        double weight = least_weight(mesh, triangle, p, *gauge, &next);
        if (weight >= -ON_EDGE * *gauge) {
            return triangle;
        }
        if (has_circled(step, triangle, &landmark)) {
            triangle = weight >= -ON_THIN_EDGE * *gauge ? triangle : search_all(mesh, p, triangle);
            *gauge = bl_xyz_dot(bl_triangle_form(mesh, triangle, BL_PLANE_ROW), p);
            return triangle;
        }
    }
}

size_t bl_locate_from(const bl_triangles *mesh, bl_xyz p, size_t start)
{
    double gauge;
    return locate(mesh, p, start, &gauge);
}

double bl_mesh_gauge(const bl_triangles *mesh, bl_xyz p, size_t *triangle)
{
    double gauge;
    *triangle = locate(mesh, p, start_at(mesh, p), &gauge);
    return gauge;
}

/* Every direction from the origin has a triangle, so bisection between a point inside and one
 * outside always ends on the surface. */
__attribute__((cold)) static double bisect(const bl_triangles *mesh, bl_xyz y, bl_xyz w,
                                           size_t *triangle)
{
    double inside = 0, outside = 3 * mesh->radius / bl_xyz_length(w);
    bl_mesh_gauge(mesh, bl_xyz_along(y, outside, w), triangle);
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (inside + outside) / 2;
        size_t there;
        if (bl_mesh_gauge(mesh, bl_xyz_along(y, middle, w), &there) > 1) {
            outside = middle;
            *triangle = there;
        } else {
            inside = middle;
        }
    }
    return inside;
}

/* The time to the side of the box that lies ahead along one axis. */
static inline double leave_slab(const bl_triangles *mesh, size_t axis, double y, double w)
{
    return (mesh->half[axis] - copysign(1, w) * (y - mesh->middle[axis])) / (fabs(w) + TINY);
}

static inline bl_xyz leave_bounds(const bl_triangles *mesh, bl_xyz y, bl_xyz w)
{
    double along = bl_xyz_dot(y, w), square = bl_xyz_dot(w, w);
    double gap = fabs(mesh->radius * mesh->radius - bl_xyz_dot(y, y));
    double to_ball = (sqrt(along * along + square * gap) - along) * (1 / square);
    double to_box =
        bl_smaller(leave_slab(mesh, 0, y.x, w.x),
                   bl_smaller(leave_slab(mesh, 1, y.y, w.y), leave_slab(mesh, 2, y.z, w.z)));
    return bl_xyz_along(y, bl_larger(bl_smaller(to_box, to_ball), 0), w);
}

static inline double descend(const bl_triangles *mesh, bl_xyz y, bl_xyz w, size_t at,
                             size_t *triangle)
{
    for (size_t step = 1, landmark = SIZE_MAX, next;; step++, at = next) {
        bl_xyz plane = bl_triangle_form(mesh, at, BL_PLANE_ROW);
        double speed = bl_xyz_dot(plane, w), slack = 1 - bl_xyz_dot(plane, y);
        /* Where the plane is met, times the speed. If it never is, the descent turns to w. */
        bl_xyz p = speed > TINY ? bl_xyz_along(bl_xyz_times(speed, y), slack, w) : w;
        double weight = least_weight(mesh, at, p, speed, &next);
        if (weight >= -ON_EDGE * speed && speed > TINY) {
            if (slack < 0 && -slack * bl_xyz_length(w) > BEHIND * speed) {
                break;
            }
            *triangle = at;
            return slack > 0 ? slack / speed : 0;
        }
        if (step <= BL_JUMP_STEPS) {
            next = weight < -BL_JUMP_HEIGHTS * speed && speed > TINY ? start_at(mesh, p) : next;
        } else if (has_circled(step, at, &landmark)) {
            break;
        }
    }
    return bisect(mesh, y, w, triangle);
}

double bl_mesh_exit(const bl_triangles *mesh, bl_xyz y, bl_xyz w, size_t *triangle)
{
    /* The triangle ahead comes from memory while the origin is checked. */
    size_t ahead = start_at(mesh, leave_bounds(mesh, y, w));
    __builtin_prefetch(&mesh->items[ahead].rows[0]);
    __builtin_prefetch(&mesh->items[ahead].rows[2]);
    double gauge;
    locate(mesh, y, start_at(mesh, y), &gauge);
    return gauge <= mesh->origin ? descend(mesh, y, w, ahead, triangle) : -1;
}
