shared_sources = files('arrays.c', 'timing.c')
bench = executable(
  'bench',
  shared_sources,
  files('calls.c', 'kinds.c', 'main.c', 'polytopes.c', 'sampler.c', 'textbook.c', 'volumes.c'),
  files('bounces.c', 'handwritten.c'),
  dependencies: [billiard_dep, private_dependencies, dependency('blas')],
)
bench_kernels = executable('bench_kernels', shared_sources, 'kernels.c', dependencies: test_dep)

foreach group, patterns : {
  'polytopes': ['sampler/*', 'chain/*', 'textbook/*'],
  'calls': ['direction/*', 'diagnostics/*', 'first-draws/*'],
  'rays': ['ray/*'],
  'threads': ['threads/*'],
  'densities': ['density/*'],
  'kinds': ['kind/*'],
  'volumes': ['volume/*'],
  'dimensions': ['dimension/*'],
  'kernels': [],
}
  program = group == 'kernels' ? bench_kernels : bench
  settings = {'args': patterns, 'env': {'OPENBLAS_NUM_THREADS': '1'}, 'timeout': 1800}
  if meson.version().version_compare('>= 0.62')
    benchmark(group, program, kwargs: settings, verbose: true)
  else
    benchmark(group, program, kwargs: settings)
  endif
endforeach

benchmark(
  'factorisations',
  executable('bench_factorisations', shared_sources, 'factorisations.c', dependencies: test_dep),
)
benchmark(
  'factorisations-by-system',
  executable('bench_factorisations_by_system', shared_sources, 'factorisations.c',
             '../../src/linalg/dense.c',
             dependencies: [test_dep, dependency('lapack'), dependency('blas')]),
)
