sources += files(
  'array.c',
  'cdd.c',
  'lp.c',
  'lp_tokens.c',
  'model.c',
  'mps.c',
  'names.c',
  'reactions.c',
  'read.c',
  'text.c',
)
