programs += {
  'gaussian_step': files('test_gaussian_step.c', 'exact_moments.c'),
  'gaussian_arguments': files('test_gaussian_arguments.c'),
  'gaussian_kernels': files('test_gaussian_kernels.c'),
}
