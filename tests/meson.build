# Tests link the library's objects, so that they can reach what it does not export.
internals = static_library(
  'internals',
  objects: libbilliard.extract_all_objects(recursive: true),
  link_whole: kernel_variants,
)
# GLPK is the reference for some linear programmes.
glpk = cc.find_library('glpk', has_headers: 'glpk.h')
test_dep = declare_dependency(
  link_with: internals,
  include_directories: [private_includes, include_directories('.')],
  dependencies: [cmocka, glpk, gsl, private_dependencies],
)

# Each folder adds 'name': files(...) for its CMocka programs.
programs = {}
subdir('support')
subdir('core')
subdir('polytope')
subdir('body')
subdir('shapes')
subdir('implicit')
subdir('density')
subdir('walk')
subdir('rays')
subdir('stats')
subdir('sampler')
subdir('sparse')
subdir('measure')
subdir('io')
subdir('robustness')
subdir('benchmark')
if is_variable('examples')
  subdir('examples')
endif

foreach name, program_sources : programs
  program = executable('test_' + name, program_sources, dependencies: test_dep)
  # The longest starts first, so that the others run beside it.
  test(name, program, timeout: 600, priority: name == 'exact' ? 1 : 0)
endforeach
