sources += files(
  'matrix.c',
)

variants = {'portable': []}
if host_machine.cpu_family() == 'x86_64' and get_option('widest_kernel') != 'portable'
  variants += {'avx2': ['-mavx2', '-mfma']}
  if get_option('widest_kernel') == 'avx512'
    variants += {'avx512': ['-mavx512f', '-mavx512dq', '-mfma']}
  endif
endif

kernel_variants = []
built = []
foreach name, flags : variants
  built += '-DBL_HAVE_' + name.to_upper()
  kernel_variants += static_library(
    'kernel_' + name,
    'variant.c',
    c_args: [strict, flags, '-DBL_VARIANT=' + name],
    include_directories: private_includes,
    gnu_symbol_visibility: 'hidden',
  )
endforeach
kernel_variants += static_library(
  'kernel_dispatch',
  'dispatch.c',
  c_args: [strict, built],
  include_directories: private_includes,
  gnu_symbol_visibility: 'hidden',
)
