project(
  'libbilliard',
  'c',
  version: '1.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

cc = meson.get_compiler('c')
# Fused multiply-adds are written out, so that inlining cannot change the bits of a draw.
add_project_arguments('-D_DEFAULT_SOURCE', '-ffp-contract=off', '-fno-math-errno', language: 'c')

gsl = dependency('gsl')
math = cc.find_library('m')
threads = dependency('threads')
camd = [cc.find_library('camd', has_headers: 'suitesparse/camd.h'), cc.find_library('suitesparseconfig')]
private_dependencies = [math, threads, camd, dependency('qhull_r'), dependency('zlib')]
cc.has_header('lapack.h', required: true)
cc.find_library('lapack_pic', required: get_option('blas').length() == 0)
foreach name : get_option('blas')
  private_dependencies += dependency(name)
endforeach

public_includes = include_directories('include')
subdir('src')
if get_option('python')
  subdir_done()
endif

install_subdir('include/billiard', install_dir: get_option('includedir'))
if get_option('examples') and not meson.is_subproject()
  subdir('examples')
endif
cmocka = dependency('cmocka', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if cmocka.found()
  subdir('tests')
endif
