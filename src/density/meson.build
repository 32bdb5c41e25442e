sources += files(
  'changing.c',
  'covariance.c',
  'density.c',
  'description.c',
  'factor.c',
  'measurements.c',
  'orbits.c',
  'precision.c',
  'target.c',
  'triangular.c',
)
