sources += files(
  'dense.c',
  'svd.c',
)
