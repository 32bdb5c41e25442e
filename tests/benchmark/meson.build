shared_sources = files('arrays.c', 'timing.c')
# Rays in meshes are compared with Embree's where that is installed.
embree = cc.find_library('embree3', has_headers: 'embree3/rtcore.h', required: false)
with_embree = declare_dependency()
if embree.found()
  with_embree = declare_dependency(
    sources: 'embree.c',
    compile_args: '-DHAVE_EMBREE',
    dependencies: embree,
  )
endif
peer_algebra = [dependency('blas'), dependency('lapack')]
bench = executable(
  'bench',
  shared_sources,
  files('calls.c', 'kinds.c', 'main.c', 'polytopes.c', 'sampler.c', 'textbook.c', 'volumes.c'),
  files('preparation.c'),
  files('bounces.c', 'handwritten.c'),
  files('formulas.c'),
  files('large.c'),
  files('modes.c'),
  files('statistics.c'),
  meshes,
  include_directories: [private_includes, include_directories('..')],
  dependencies: [with_embree, billiard_dep, private_dependencies, peer_algebra],
)
bench_kernels = executable('bench_kernels', shared_sources, 'kernels.c', dependencies: test_dep)

foreach group, patterns : {
  'polytopes': ['sampler/*', 'chain/*', 'textbook/*'],
  'calls': ['direction/*', 'diagnostics/*', 'first-draws/*'],
  'rays': ['ray/*'],
  'points': ['point/*', 'new-body/*'],
  'preparation': ['prepare/*'],
  'threads': ['threads/*'],
  'large': ['large/*'],
  'densities': ['density/*'],
  'statistics': ['statistics/*'],
  'modes': ['modes/*'],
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
