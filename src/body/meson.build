sources += files(
  'axis_fit.c',
  'body.c',
  'construct.c',
  'faces.c',
  'formulas.c',
  'frame.c',
  'oracle.c',
  'pullback.c',
  'remarks.c',
  'run_qhull.c',
)
subdir('polytope')
subdir('callback')
subdir('basic')
subdir('mesh')
subdir('implicit')
subdir('combine')
