sources += files(
  'bridges.c',
  'budget.c',
  'ladder.c',
  'mean.c',
  'measure.c',
  'narrowed.c',
  'probability.c',
  'tilting.c',
  'volume.c',
)
