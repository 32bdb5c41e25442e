sources += files(
  'cylinder.c',
  'ellipsoid.c',
  'lp_ball.c',
  'quadric.c',
)
