sources += files(
  'metric.c',
  'saved_matrix.c',
  'saddle.c',
  'saddle_order.c',
  'sparse.c',
  'stretch.c',
)

if get_option('blas').length() > 0
  sources += files('dense.c')
else
  # dense.c, the LAPACK routines that it needs and the BLAS beneath them become one object that shows
  # only the names of dense.h, so a host's own BLAS and LAPACK neither replace them nor are replaced.
  lapack_callers = static_library(
    'dense',
    files('blas/matrices.c', 'blas/runtime.c', 'blas/vectors.c', 'dense.c'),
    c_args: strict,
    include_directories: private_includes,
    gnu_symbol_visibility: 'hidden',
    override_options: ['b_lto=false'],
  )
  with_lapack = custom_target(
    input: lapack_callers,
    output: 'with_lapack.partial',
    command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--whole-archive', '@INPUT@',
              '-Wl,--no-whole-archive', '-llapack_pic'],
  )
  sources += custom_target(
    input: with_lapack,
    output: 'dense_private.o',
    command: [find_program('objcopy'), '--wildcard', '--keep-global-symbol=bl_*', '@INPUT@', '@OUTPUT@'],
  )
endif
