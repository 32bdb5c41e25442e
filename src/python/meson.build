python = import('python').find_installation()

# The library is linked in whole and hidden, so that the package needs no libbilliard.so.
python.extension_module(
  '_native',
  files(
    'native/conversions.c',
    'native/body_facts.c',
    'native/call.c',
    'native/callbacks.c',
    'native/constructors.c',
    'native/estimates.c',
    'native/gibbs.c',
    'native/module.c',
    'native/ray_batches.c',
    'native/sampling.c',
  ),
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  dependencies: [billiard_dep, python.dependency()],
  gnu_symbol_visibility: 'hidden',
  subdir: 'billiard',
  install: true,
)
python.install_sources(
  files(
    'billiard/__init__.py',
    'billiard/_native.pyi',
    'billiard/arrays.py',
    'billiard/body.py',
    'billiard/callbacks.py',
    'billiard/cobra_models.py',
    'billiard/density.py',
    'billiard/draws.py',
    'billiard/errors.py',
    'billiard/files.py',
    'billiard/gaussian.py',
    'billiard/measures.py',
    'billiard/options.py',
    'billiard/polytopes.py',
    'billiard/progress.py',
    'billiard/py.typed',
    'billiard/rays.py',
    'billiard/sampler.py',
    'billiard/shapes.py',
  ),
  pure: false,
  subdir: 'billiard',
)
