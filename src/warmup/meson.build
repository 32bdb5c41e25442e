sources += files(
  'chosen_facets.c',
  'nearness.c',
  'plan.c',
  'warmup.c',
)
