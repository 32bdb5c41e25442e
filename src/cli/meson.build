subdir('inputs')
subdir('models')

decimal_source = files('decimal.c')
command = executable(
  'billiard',
  decimal_source,
  'spelling.c',
  files(
    'bodies.c', 'density.c', 'info.c', 'main.c', 'measure.c', 'numbers.c', 'output.c', 'print.c',
    'progress.c', 'request.c', 'sample.c', 'table.c',
  ),
  c_args: [strict, '-D_GNU_SOURCE'],
  dependencies: [billiard_dep, threads, models_dep],
  install: true,
)
command_folder = meson.current_build_dir()
install_man(meson.project_source_root() / 'docs/billiard.1')
