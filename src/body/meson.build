sources += files(
  'body.c',
  'frame.c',
  'oracle.c',
  'pullback.c',
  'remarks.c',
)
subdir('polytope')
subdir('basic')
subdir('implicit')
subdir('combine')
