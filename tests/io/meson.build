programs += {'file_arguments': files('test_file_arguments.c')}
programs += {'decimal': [files('test_decimal.c'), decimal_source]}

scratch = static_library('scratch', 'scratch.c', dependencies: test_dep)
foreach name : ['parsers', 'read', 'command', 'sample', 'measure_command']
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', link_with: scratch, dependencies: test_dep),
    env: {
      'COMMAND_FOLDER': command_folder,
      'SAMPLES': meson.current_source_dir() / 'files',
      'OPENBLAS_NUM_THREADS': '1',
    },
    depends: command,
    timeout: 600,
  )
endforeach
