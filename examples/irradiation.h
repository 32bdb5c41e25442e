/* For view_factors.c: a picture of how many rays land on each unit of a chamber's far walls. */
#ifndef IRRADIATION_H
#define IRRADIATION_H

#include "example.h"

enum { COLUMNS = 200, ROWS = 140, SHADES = 16 };

/* Right, up, and towards the eye. */
static const double view[3][3] = {
    {0.819152, 0.573576, 0}, {-0.242404, 0.346189, 0.906308}, {0.519837, -0.742404, 0.422618}};

typedef struct irradiation {
    const double *centre;
    double pixel; /* Its width in the chamber. */
    double landed[ROWS][COLUMNS];
} irradiation;

static inline double dot(const double *x, const double *y)
{
    return x[0] * y[0] + x[1] * y[1] + x[2] * y[2];
}

static inline double offset_along(const irradiation *self, size_t axis, const double *x)
{
    return dot(view[axis], x) - dot(view[axis], self->centre);
}

/* Chooses the scale at which many points of the boundary just fit. */
static inline void frame_picture(irradiation *self, const billiard_body *body)
{
    billiard_info info;
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    check(billiard_body_info(body, &info, &error));
    self->centre = info.interior_point;
    for (int k = 0; k < 10000; k++) {
        double x[3];
        check(billiard_body_draw(body, BILLIARD_BOUNDARY, rng, x, NULL, NULL, &error));
        self->pixel = fmax(self->pixel, 2.1 * fmax(fabs(offset_along(self, 0, x)) / COLUMNS,
                                                   fabs(offset_along(self, 1, x)) / ROWS));
    }
    gsl_rng_free(rng);
}

/* A pixel covers more of a wall that is seen at a slant, so a ray there counts for less. */
static inline void irradiate(irradiation *self, const double *x, const double *normal)
{
    if (self != NULL && dot(view[2], normal) > 0) {
        double row = fmin(ROWS / 2.0 - offset_along(self, 1, x) / self->pixel, ROWS - 1);
        double column = fmin(COLUMNS / 2.0 + offset_along(self, 0, x) / self->pixel, COLUMNS - 1);
        self->landed[(size_t)fmax(row, 0)][(size_t)fmax(column, 0)] += dot(view[2], normal);
    }
}

/* How squarely the far wall at a corner of a pixel faces the eye; 0 if the chamber is not there. */
static inline double wall_at(const irradiation *self, const billiard_body *body, int row,
                             int column)
{
    double eye[3], away[3], normal[3] = {0};
    billiard_hit entry, far;
    for (size_t j = 0; j < 3; j++) {
        away[j] = -view[2][j];
        eye[j] = self->centre[j] +
                 self->pixel * ((column - COLUMNS / 2.0) * view[0][j] -
                                (row - ROWS / 2.0) * view[1][j] + COLUMNS * view[2][j]);
    }
    check(billiard_body_enter(body, eye, away, &entry, &far, NULL, NULL, &error));
    if (far.facet != BILLIARD_NO_FACET) {
        check(billiard_body_normal(body, self->centre, far.facet, normal, NULL, &error));
    }
    return dot(view[2], normal);
}

/* -1 outside the chamber and on a sharp edge. A wall that gets no ray has the shade 0. */
static inline int shade_at(const irradiation *self, const billiard_body *body, int row, int column,
                           double brightest)
{
    double wall = wall_at(self, body, row, column);
    for (int corner = 1; corner < 4; corner++) {
        if (wall == 0 ||
            fabs(wall_at(self, body, row + corner / 2, column + corner % 2) - wall) > 0.05) {
            return -1;
        }
    }
    return (int)ceil((SHADES - 1) * sqrt(self->landed[row][column] / brightest));
}

static inline void write_picture(const irradiation *self, const billiard_body *body,
                                 const char *path)
{
    static int shades[ROWS][COLUMNS + 1];
    double brightest = 1;
    for (int k = 0; k < ROWS * COLUMNS; k++) {
        brightest = fmax(brightest, self->landed[k / COLUMNS][k % COLUMNS]);
    }
    for (int k = 0; k < ROWS * COLUMNS; k++) {
        shades[k / COLUMNS][k % COLUMNS] =
            shade_at(self, body, k / COLUMNS, k % COLUMNS, brightest);
        shades[k / COLUMNS][COLUMNS] = -1;
    }
    if (freopen(path, "w", stdout) == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 -0.5 %d %d' "
           "shape-rendering='crispEdges'>\n",
           3 * COLUMNS, 3 * ROWS, COLUMNS, ROWS);
    puts("<title>Where the emission of one wall of a chamber lands on the others</title>");
    for (int shade = 0; shade < SHADES; shade++) {
        /* The source is grey, and the rest goes from violet to amber. */
        printf("<path stroke='rgb(%d,%d,%d)' d='", shade > 0 ? 20 + 15 * shade : 200,
               shade > 0 ? 20 + shade * shade * 9 / 10 : 200, shade > 0 ? 190 - 10 * shade : 205);
        for (int k = 0, run = 0; k < ROWS * (COLUMNS + 1); k++) {
            bool goes_on = shades[k / (COLUMNS + 1)][k % (COLUMNS + 1)] == shade;
            if (!goes_on && run > 0) {
                printf("M%d %dh-%d", k % (COLUMNS + 1), k / (COLUMNS + 1), run);
            }
            run = goes_on ? run + 1 : 0;
        }
        puts("'/>");
    }
    puts("</svg>");
}

#endif
