sources += files(
  'chain.c',
  'continue.c',
  'draw.c',
  'following_chain.c',
  'produce.c',
  'sampler.c',
  'starts.c',
)
