/* Meshes as programs write them: each triangle with its own three vertices. */
#ifndef TESTS_SHAPES_MESHES_H
#define TESTS_SHAPES_MESHES_H

#include <billiard/billiard.h>

typedef struct soup {
    size_t count;
    double (*corners)[3][3]; /* Free it with free(). */
} soup;

/* The unit sphere by latitude and longitude, with a seam and with slivers at the poles. It has
 * 2 bands meridians triangles, of which 2 meridians have no area. */
soup globe(size_t bands, size_t meridians);

/* A sphere of 20 frequency^2 triangles of about equal size. */
soup geodesic_sphere(size_t frequency);

/* The cube [-1, 1]^3, with 2 cuts^2 triangles on each side, in the order of a box's facets. */
soup tiled_cube(size_t cuts);

/* A prism about the first axis, of radius 1 and length 2, whose caps are fans from one corner. */
soup fanned_prism(size_t sides);

/* Turns the mesh to no special direction, and moves it by `shift` along the first axis. */
void turn_soup(soup *mesh, double shift);

void round_to_single(soup *mesh);
void round_to_six_digits(soup *mesh);

billiard_status soup_body(billiard_body **body, const soup *mesh, billiard_error *error);

/* The normal of a triangle that points away from `inner`, with the area for its length. */
void area_normal(const soup *mesh, size_t triangle, const double inner[3], double normal[3]);

#endif
