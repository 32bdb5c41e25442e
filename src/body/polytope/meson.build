sources += files(
  'builtin.c',
  'constraints.c',
  'names.c',
  'oracles.c',
  'polytope.c',
  'walls.c',
)
