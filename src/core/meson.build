sources += files(
  'error.c',
  'hash.c',
  'lp.c',
  'pool.c',
  'threads.c',
)
