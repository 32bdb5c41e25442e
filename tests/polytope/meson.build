foreach name : ['awkward', 'constructors', 'invariance', 'large', 'rounding', 'walls']
  programs += {'polytope_' + name: files('test_' + name + '.c', 'fixtures.c')}
endforeach
programs += {'bounds_arguments': files('test_bounds_arguments.c')}
foreach name : ['arguments', 'forgiveness', 'optimise', 'sparse']
  programs += {'polytope_' + name: files('test_' + name + '.c', 'fixtures.c', 'sparse_rows.c')}
endforeach
