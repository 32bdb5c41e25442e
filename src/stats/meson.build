sources += files(
  'batches.c',
  'diagnose.c',
  'rank.c',
  'series.c',
  'sort.c',
  'summary.c',
)
