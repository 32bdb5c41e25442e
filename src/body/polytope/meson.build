sources += files(
  'builtin.c',
  'constraints.c',
  'names.c',
  'polytope.c',
  'row_oracles.c',
  'row_shape.c',
)
