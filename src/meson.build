strict = cc.get_supported_arguments(
  '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wundef',
  '-Wformat=2', '-Wno-psabi',
)
private_includes = [public_includes, include_directories('.')]

# Each folder uses only those before it.
sources = []
subdir('core')
subdir('kernel')
subdir('linalg')
subdir('presolve')
subdir('rounding')
subdir('body')
subdir('density')
subdir('walk')
subdir('rays')
subdir('stats')
subdir('warmup')
subdir('sampler')
subdir('checkpoint')
subdir('measure')
subdir('io')

symbol_versions = meson.current_source_dir() / 'billiard.map'
libbilliard = library(
  'billiard',
  sources,
  c_args: strict,
  include_directories: private_includes,
  dependencies: [gsl, private_dependencies],
  link_whole: kernel_variants,
  link_args: '-Wl,--version-script=' + symbol_versions,
  link_depends: symbol_versions,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: not get_option('python'),
)
billiard_dep = declare_dependency(
  link_with: libbilliard,
  include_directories: public_includes,
  dependencies: [gsl, math],
)
if get_option('python')
  subdir('python')
  subdir_done()
endif

meson.override_dependency('billiard', billiard_dep)
import('pkgconfig').generate(
  libbilliard,
  name: 'billiard',
  description: 'Sampling from the boundary and the interior of convex bodies',
  requires: gsl,
  libraries: math,
)

subdir('cli')
