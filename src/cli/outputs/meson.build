outputs_dep = declare_dependency(
  sources: files(
    '../../core/staged_file.c',
    'saved_results.c',
    'resumable_run.c',
    'columns.c',
    'destination.c',
    'gzip.c',
    'marginals.c',
    'share_work.c',
    'plot.c',
    'results.c',
    'summary_file.c',
    'draws_file.c',
    'traces.c',
  ),
  include_directories: [include_directories('.'), private_includes],
  dependencies: dependency('zlib'),
)
