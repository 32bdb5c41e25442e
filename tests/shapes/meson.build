meshes = files('meshes.c')
programs += {
  'meshes': [meshes, files('test_meshes.c')],
}
