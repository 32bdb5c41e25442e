sources += files(
  'alias.c',
  'direct.c',
  'face_tiles.c',
  'facet_rows.c',
  'flat_solids.c',
  'formula.c',
  'polar.c',
  'rates.c',
  'round_solids.c',
  'sizes.c',
  'tiled_solid.c',
  'vertex_system.c',
)
