programs += {
  'density_arguments': files('test_density_arguments.c'),
  'density_callbacks': files('test_callbacks.c', 'problems.c', '../sampler/known.c'),
  'density_forms': files('test_forms.c', 'exact_moments.c', 'problems.c', '../sampler/known.c'),
  'dirichlet': files('test_dirichlet.c', 'problems.c', '../sampler/known.c'),
  'gaussian_arguments': files('test_gaussian_arguments.c'),
  'gaussian_kernels': files('test_gaussian_kernels.c'),
  'gaussian_step': files('test_gaussian_step.c', 'exact_moments.c'),
  'integrals': files('test_integrals.c', 'exact_moments.c', 'problems.c', '../sampler/known.c'),
}
