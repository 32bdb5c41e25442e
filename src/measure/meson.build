sources += files(
  'budget.c',
  'ladder.c',
  'mean.c',
  'volume.c',
)
