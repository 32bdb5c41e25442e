sources += files(
  'chosen_facets.c',
  'plan.c',
  'warmup.c',
)
