outputs_dep = declare_dependency(
  sources: files(
    '../../core/staged_file.c',
    'archive.c',
    'checkpoint.c',
    'columns.c',
    'destination.c',
    'gzip.c',
    'marginals.c',
    'parallel.c',
    'plot.c',
    'results.c',
    'summary.c',
    'table.c',
    'traces.c',
  ),
  include_directories: [include_directories('.'), private_includes],
  dependencies: dependency('zlib'),
)
