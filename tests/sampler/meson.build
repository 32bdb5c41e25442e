programs += {
  'chosen_facets': files('test_chosen_facets.c', 'known.c'),
  'going_on': files('test_going_on.c', 'known.c'),
  'densities': files('test_densities.c', 'known.c'),
  'exact': files('test_exact.c', 'known.c'),
  'face_weights': files('test_face_weights.c', 'known.c'),
  'modes': files('test_modes.c', 'known.c'),
  'many_rows': files('test_many_rows.c', 'known.c'),
  'narrow': files('test_narrow.c', 'known.c'),
  'promises': files('test_promises.c', 'known.c'),
}
executable('smallest_mode', 'smallest_mode.c', 'known.c', dependencies: test_dep)
