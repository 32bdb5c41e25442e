programs += {
  'rays_arguments': [bodies, files('test_ray_arguments.c')],
  'rays_bodies': [table, files('test_every_body.c')],
  'rays_laws': [bodies, files('test_bounces.c')],
  'rays_faces': [bodies, files('test_faces.c')],
  'rays_generators': [bodies, files('test_generators.c')],
}
