sources += files(
  'cloud.c',
  'eigen.c',
  'facets.c',
  'hull.c',
  'lmi.c',
  'logdet.c',
  'pencil.c',
  'pivoted.c',
  'placement.c',
  'simplex.c',
  'span.c',
  'spectrahedron.c',
)
