programs += {
  'rays_faces': [bodies, files('test_faces.c')],
  'rays_generators': [bodies, files('test_generators.c')],
}
