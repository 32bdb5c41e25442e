sources += files(
  'bounds.c',
  'builtin.c',
  'constraints.c',
  'findings.c',
  'lazy_rounding.c',
  'messages.c',
  'optimise.c',
  'polytope.c',
  'row_oracles.c',
  'row_shape.c',
  'row_table.c',
)
