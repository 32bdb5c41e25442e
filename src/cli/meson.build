subdir('inputs')
subdir('models')
subdir('outputs')

decimal_source = files('decimal.c')
command = executable(
  'billiard',
  decimal_source,
  files(
    'allocate.c',
    'bodies.c',
    'changes.c',
    'density_options.c',
    'facets.c',
    'info.c',
    'main.c',
    'measure_command.c',
    'names.c',
    'typed_numbers.c',
    'option_table.c',
    'print.c',
    'progress_line.c',
    'request.c',
    'sample.c',
    'signals.c',
    'spelling.c',
    'verdict.c',
  ),
  c_args: [strict, '-D_GNU_SOURCE'],
  dependencies: [billiard_dep, threads, models_dep, outputs_dep],
  install: true,
)
command_folder = meson.current_build_dir()
install_man(meson.project_source_root() / 'docs/billiard.1')
