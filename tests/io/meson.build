programs += {'file_arguments': files('test_file_arguments.c')}
programs += {'decimal': [files('test_decimal.c'), decimal_source]}

scratch = static_library('scratch', 'scratch.c', dependencies: test_dep)
foreach name : ['parsers', 'mesh_files', 'read', 'command', 'sample', 'outputs', 'measure_command']
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', link_with: scratch, dependencies: test_dep),
    env: {
      'COMMAND_FOLDER': command_folder,
      'SAMPLES': meson.current_source_dir() / 'files',
    },
    depends: command,
    timeout: 600,
  )
endforeach

test(
  'tables',
  executable('test_tables', 'test_tables.c', '../../src/cli/spelling.c', link_with: scratch,
             dependencies: [test_dep, inputs_dep]),
)
test(
  'models',
  executable('test_models', 'test_models.c', link_with: scratch, c_args: model_arguments,
             dependencies: test_dep),
  env: {'COMMAND_FOLDER': command_folder, 'SAMPLES': meson.current_source_dir() / 'files'},
  depends: command,
  timeout: 600,
)
