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
)
subdir('polytope')
subdir('callback')
subdir('basic')
subdir('implicit')
subdir('combine')
