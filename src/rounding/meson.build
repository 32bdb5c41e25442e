sources += files(
  'barrier.c',
  'edges.c',
  'moments.c',
  'prune.c',
  'slabs.c',
  'tableau.c',
  'truncated.c',
)
