sources += files(
  'cone.c',
  'cylinder.c',
  'ellipsoid.c',
  'lp_ball.c',
  'quadric.c',
)
