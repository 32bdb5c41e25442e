sources += files(
  'archive.c',
  'error.c',
  'hash.c',
  'lp.c',
  'order.c',
  'pool.c',
  'staged_file.c',
  'threads.c',
)
