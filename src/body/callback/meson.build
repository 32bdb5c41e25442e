sources += files(
  'black_box.c',
  'membership.c',
  'numerical_normal.c',
  'sublevel.c',
  'user_oracles.c',
)
