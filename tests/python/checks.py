import numpy as np

# With fixed seeds nothing is left to chance, and a right sampler misses by this much once in 10^7.
SIGMAS = 5.5


def assert_mean(values, mean, ess):
    values = np.asarray(values, dtype=float)
    assert np.all(np.abs(values.mean(axis=0) - mean) <= SIGMAS * values.std(axis=0) / np.sqrt(ess))


def assert_estimate(estimate, value):
    assert abs(estimate.value - value) <= SIGMAS * estimate.standard_error + 1e-9
