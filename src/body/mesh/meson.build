sources += files(
  'convexity.c',
  'descent.c',
  'inertia.c',
  'mesh_body.c',
  'mesh_shape.c',
  'surface.c',
  'mesh_tables.c',
)
