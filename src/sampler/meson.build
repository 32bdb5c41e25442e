sources += files(
  'chain.c',
  'draw.c',
  'produce.c',
  'sampler.c',
)
