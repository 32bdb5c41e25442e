sbml = dependency('libsbml', version: '>= 5.19.5', required: get_option('sbml'))
jansson = dependency('jansson', required: get_option('json'))

model_sources = files('models.c', 'network.c')
model_arguments = [
  '-DHAVE_SBML=@0@'.format(sbml.found().to_int()),
  '-DHAVE_JSON=@0@'.format(jansson.found().to_int()),
]
model_dependencies = [inputs_dep, jansson]
if jansson.found()
  model_sources += files('cobra_json.c')
endif
if sbml.found()
  # Only the headers are used here; sbml_library.h says why.
  model_sources += files('sbml.c', 'sbml_library.c')
  model_dependencies += [
    sbml.partial_dependency(compile_args: true, includes: true),
    cc.find_library('dl', required: false),
  ]
  sbml_name = host_machine.system() == 'darwin' ? 'libsbml.@0@.dylib' : 'libsbml.so.@0@'
  sbml_folder = sbml.get_variable(pkgconfig: 'libdir', default_value: '')
  sbml_path = sbml_folder / sbml_name.format(sbml.version().split('.')[0])
  model_arguments += '-DSBML_LIBRARY_PATH="@0@"'.format(sbml_path)
endif

models_dep = declare_dependency(
  sources: model_sources,
  include_directories: include_directories('.'),
  compile_args: model_arguments,
  dependencies: model_dependencies,
)
