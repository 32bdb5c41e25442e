sources += files(
  'changing.c',
  'covariance.c',
  'density.c',
  'factor.c',
  'measurements.c',
  'orbits.c',
  'precision.c',
  'triangular.c',
)
