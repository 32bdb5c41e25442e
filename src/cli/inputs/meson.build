inputs_dep = declare_dependency(
  sources: files(
    'cell_numbers.c',
    'covariance_file.c',
    'grid.c',
    'measurements_file.c',
    'name_finder.c',
    'named_grid.c',
    'whole_file.c',
  ),
  include_directories: include_directories('.', '..'),
  compile_args: '-D_GNU_SOURCE',
  dependencies: dependency('zlib'),
)
