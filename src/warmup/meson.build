sources += files(
  'boundary.c',
  'local_moves.c',
  'plan.c',
  'sweep_axes.c',
  'warmup.c',
)
