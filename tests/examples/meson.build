arguments = {
  'flux_sampling': [toy_model, meson.current_build_dir() / 'branch.checkpoint', '9', '3', '3', '3', '18'],
  'view_factors': [chamber],
}
foreach name, example : examples
  test(name, example, args: ['--quick', arguments.get(name, [])], suite: 'examples', timeout: 600)
endforeach

mpirun = find_program('mpirun', required: get_option('mpi'))
if mpi.found() and mpirun.found()
  # On this machine alone, through shared memory, whoever runs it and on however few cores.
  local = {
    'OMPI_ALLOW_RUN_AS_ROOT': '1',
    'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
    'OMPI_MCA_btl': 'self,vader',
    'OMPI_MCA_pml': 'ob1',
    'OMPI_MCA_plm': 'isolated',
    'OMPI_MCA_oob_tcp_if_include': 'lo',
    'ASAN_OPTIONS': 'detect_leaks=0', # Open MPI keeps memory past MPI_Finalize().
  }
  test('mpi_chains', find_program('same-for-any-ranks'), args: [mpirun.full_path(), mpi_chains],
       env: local, suite: 'examples', timeout: 600)
endif
