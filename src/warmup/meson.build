sources += files(
  'plan.c',
  'warmup.c',
)
