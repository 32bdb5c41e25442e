/* The vertices and faces of a mesh, as the STL, OBJ and OFF parsers gather them. */
#ifndef BL_IO_POLYGONS_H
#define BL_IO_POLYGONS_H

#include "io/array.h"
#include "io/formats.h"

/* The ways in which a file can name its faces, the most telling first. */
typedef enum bl_naming { BL_BY_GROUP, BL_BY_MATERIAL, BL_BY_OBJECT, BL_NAMINGS } bl_naming;

typedef struct bl_triangle_source {
    const char *names[BL_NAMINGS];
    size_t face; /* From 0. */
    size_t line;
} bl_triangle_source;

/* Starts with a pool, a text and zeros. Failures name the text's current line. */
typedef struct bl_polygons {
    bl_pool *pool;
    bl_text text;
    BL_ARRAY(double) coordinates;
    BL_ARRAY(size_t) corners; /* Three for each triangle. */
    BL_ARRAY(bl_triangle_source) sources;
    bl_triangle_source current;   /* Of the face being read. */
    size_t first, latest, so_far; /* Its first and latest corners, and how many it has. */
} bl_polygons;

billiard_status bl_polygons_add_vertex(bl_polygons *mesh, const double vertex[3]);

/* Adds the vertex whose coordinates are the next three words of the line. */
billiard_status bl_polygons_read_vertex(bl_polygons *mesh);

/* Gives a name, which may be empty, to the faces that follow. */
billiard_status bl_polygons_name(bl_polygons *mesh, bl_naming naming, bl_span name);

/* Adds a vertex, counted from 0, to the face being read. A face becomes a fan of triangles. */
billiard_status bl_polygons_add_corner(bl_polygons *mesh, size_t vertex);
billiard_status bl_polygons_end_face(bl_polygons *mesh);

/* Ends the parse. */
billiard_status bl_polygons_describe(bl_polygons *mesh, bl_file_contents *contents);

#endif
