sources += files(
  'barrier.c',
  'edges.c',
  'ends.c',
  'moments.c',
  'place.c',
  'polytope_frame.c',
  'prune.c',
  'slabs.c',
  'tableau.c',
  'truncated.c',
)
