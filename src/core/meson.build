sources += files(
  'archive.c',
  'error.c',
  'hash.c',
  'order.c',
  'pool.c',
  'staged_file.c',
  'threads.c',
)
