programs += {'kernels': files('test_kernels.c')}
programs += {'dense': files('test_dense.c')}
