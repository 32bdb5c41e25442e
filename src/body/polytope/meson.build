sources += files(
  'bounds.c',
  'builtin.c',
  'constraints.c',
  'messages.c',
  'polytope.c',
  'row_oracles.c',
  'row_shape.c',
  'row_table.c',
)
