sources += files(
  'cloud.c',
  'cloud_facets.c',
  'cloud_oracles.c',
  'convex_hull.c',
  'dual_simplex.c',
  'eigen.c',
  'embedding.c',
  'lmi.c',
  'logdet.c',
  'pencil.c',
  'spectrahedron.c',
)
