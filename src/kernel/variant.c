/* Compiled once for each instruction set, with BL_VARIANT as its name. */
#include "kernel/dense_loops.h"
#include "kernel/exponentials.h"
#include "kernel/flight.h"
#include "kernel/line_sweep.h"
#include "kernel/matrix_product.h"
#include "kernel/mesh.h"
#include "kernel/normal_tail.h"
#include "kernel/orbit.h"
#include "kernel/pivoting.h"
#include "kernel/random.h"
#include "kernel/ray_table.h"
#include "kernel/screened_flight.h"
#include "kernel/slice.h"
#include "kernel/sweep.h"
#include "kernel/symmetric.h"

#define TABLE_OF(variant) const bl_kernels bl_kernels_##variant
#define TABLE(variant) TABLE_OF(variant)
#define NAME_OF(variant) #variant
#define NAME(variant) NAME_OF(variant)

TABLE(BL_VARIANT) = {
    .name = NAME(BL_VARIANT),
    .rays = &ray_kernels,
    .dot = dot,
    .along = along,
    .scale = scale,
    .largest = largest,
    .project = project,
    .combine = combine,
    .add_matrix_product = add_matrix_product,
    .multiply = multiply,
    .add_products = add_products,
    .shift = shift,
    .combine_panels = combine_panels,
    .update_and_square = update_and_square,
    .dot_pair = dot_pair,
    .furthest_outside = furthest_outside,
    .list_below = list_below,
    .factor = factor,
    .reduce = reduce,
    .tridiagonalise = tridiagonalise,
    .random = random_numbers,
    .gaussians = gaussians,
    .exponentials = exponentials,
    .truncated_normals = truncated_normals,
    .orbit = orbit,
    .gibbs = gibbs,
    .mesh_cast = mesh_cast,
    .mesh_contains = mesh_contains,
    .within = within,
    .chord = chord,
    .next_wall = next_wall,
    .fly = fly,
    .fly_screened = fly_screened,
    .sweep = sweep,
    .sweep_lines = sweep_lines,
    .weigh_chords = weigh_chords,
    .multiply_lanes = multiply_lanes,
};
