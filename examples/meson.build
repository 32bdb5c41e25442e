examples = {}
foreach name : [
  'boundary_picture', 'clausing_tube', 'coordinate_mixing', 'cylinder_mixing', 'decision_analysis',
  'direction_limits', 'flux_sampling', 'inside_by_boundary', 'lattice_walk', 'step_kernel',
  'step_size', 'view_factors',
]
  examples += {name: executable(name, name + '.c', c_args: strict, dependencies: billiard_dep)}
endforeach
chamber = files('chamber.obj')
toy_model = files('branch.lp')

mpi = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
if mpi.found()
  mpi_chains = executable('mpi_chains', 'mpi_chains.c', c_args: strict, dependencies: [billiard_dep, mpi])
endif
