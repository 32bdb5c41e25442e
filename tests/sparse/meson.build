programs += {
  'sparse_laws': files('test_sparse_laws.c', 'generated.c'),
  'sparse_promises': files('test_sparse_promises.c', 'generated.c'),
}
