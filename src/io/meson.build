sources += files(
  'array.c',
  'cdd.c',
  'cplex.c',
  'cplex_tokens.c',
  'flatten.c',
  'model.c',
  'mps.c',
  'name_index.c',
  'range_slacks.c',
  'reactions.c',
  'read.c',
  'text.c',
)
