#include "handwritten.h"

#include <math.h>

/* The cosine law about the third axis. */
static inline void draw_upright(const gsl_rng *rng, double w[3])
{
    double u = gsl_rng_uniform(rng);
    double angle = 2 * M_PI * gsl_rng_uniform(rng);
    w[0] = sqrt(u) * cos(angle);
    w[1] = sqrt(u) * sin(angle);
    w[2] = sqrt(1 - u);
}

void bounce_in_box(const gsl_rng *rng, size_t count, double x[3], double v[3])
{
    for (size_t i = 0; i < count; i++) {
        double time = INFINITY;
        int axis = 0;
        for (int j = 0; j < 3; j++) {
            double t = (copysign(1, v[j]) - x[j]) / v[j];
            axis = t < time ? j : axis;
            time = t < time ? t : time;
        }
        double side = copysign(1, v[axis]);
        double w[3];
        for (int j = 0; j < 3; j++) {
            x[j] += time * v[j];
        }
        x[axis] = side;
        draw_upright(rng, w);
        v[axis] = -side * w[2];
        v[(axis + 1) % 3] = w[0];
        v[(axis + 2) % 3] = w[1];
    }
}

void bounce_in_sphere(const gsl_rng *rng, size_t count, double x[3], double v[3])
{
    for (size_t i = 0; i < count; i++) {
        double b = x[0] * v[0] + x[1] * v[1] + x[2] * v[2];
        double c = x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1;
        double time = sqrt(b * b > c ? b * b - c : 0) - b;
        double n[3], w[3];
        for (int j = 0; j < 3; j++) {
            x[j] += time * v[j];
        }
        double scale = -1 / sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
        for (int j = 0; j < 3; j++) {
            n[j] = scale * x[j];
        }
        draw_upright(rng, w);
        double sign = copysign(1, n[2]);
        double a = -1 / (sign + n[2]);
        double cross = n[0] * n[1] * a;
        v[0] = w[0] * (1 + sign * n[0] * n[0] * a) + w[1] * cross + w[2] * n[0];
        v[1] = w[0] * sign * cross + w[1] * (sign + n[1] * n[1] * a) + w[2] * n[1];
        v[2] = -w[0] * sign * n[0] - w[1] * n[1] + w[2] * n[2];
    }
}

void bounce_in_tube(const gsl_rng *rng, size_t count, double x[3], double v[3])
{
    for (size_t i = 0; i < count; i++) {
        double a = v[1] * v[1] + v[2] * v[2];
        double b = x[1] * v[1] + x[2] * v[2];
        double discriminant = b * b - a * (x[1] * x[1] + x[2] * x[2] - 1);
        double to_wall = (sqrt(discriminant > 0 ? discriminant : 0) - b) / a;
        double to_cap = (copysign(2, v[0]) - x[0]) / v[0];
        double w[3];
        for (int j = 0; j < 3; j++) {
            x[j] += (to_wall < to_cap ? to_wall : to_cap) * v[j];
        }
        draw_upright(rng, w);
        if (to_wall < to_cap) {
            double scale = 1 / sqrt(x[1] * x[1] + x[2] * x[2]);
            v[0] = w[0];
            v[1] = scale * (w[1] * x[2] - w[2] * x[1]);
            v[2] = -scale * (w[1] * x[1] + w[2] * x[2]);
        } else {
            v[0] = -copysign(w[2], x[0]);
            v[1] = w[0];
            v[2] = w[1];
        }
    }
}
