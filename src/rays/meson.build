sources += files(
  'entry.c',
  'keyed.c',
  'oracle.c',
  'packets.c',
  'query.c',
  'ray_batch.c',
  'trace.c',
  'workspace.c',
)
