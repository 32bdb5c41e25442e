usage = static_library('usage', 'catalogue.c', 'usage.c', dependencies: test_dep)
wrapped = {'allocation': ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=free']}
foreach name : ['allocation', 'arguments', 'host', 'saved', 'soak']
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    c_args: [
      '-D_GNU_SOURCE',
      '-DSAVED="@0@"'.format(meson.current_source_dir() / 'saved'),
      '-DSAMPLES="@0@"'.format(meson.project_source_root() / 'tests/io/files'),
      '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
    ],
    link_args: wrapped.get(name, []),
    link_with: usage,
    dependencies: test_dep,
  )
  test(name, program, timeout: 600)
endforeach
