sources += files(
  'draw.c',
  'sampler.c',
)
