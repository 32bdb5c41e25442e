sources += files(
  'error.c',
  'hash.c',
  'lp.c',
  'order.c',
  'pool.c',
  'threads.c',
)
