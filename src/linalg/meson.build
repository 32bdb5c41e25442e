sources += files(
  'dense.c',
  'sparse.c',
  'svd.c',
)
