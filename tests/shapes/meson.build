meshes = files('meshes.c')
exact_bodies = [bodies, meshes, files('exact_bodies.c')]
programs += {
  'meshes': [meshes, files('test_meshes.c')],
  'formulas': [exact_bodies, files('test_formulas.c')],
  'independent': [exact_bodies, files('test_independent.c')],
  'mesh_soak': [meshes, files('test_mesh_soak.c')],
  'shape_arguments': [bodies, files('test_shape_arguments.c')],
}
