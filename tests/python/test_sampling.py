"""Draws, densities and measures against exact values, and samplers as objects."""

import math
import pickle

import numpy as np
import pandas
import pytest
import scipy.sparse

import billiard
from billiard import Density
from checks import assert_estimate, assert_mean

WIDE = billiard.box([-20, -20], 20)


def cut_cube(variables):
    """A body that has no exact sampler."""
    return billiard.polytope([np.ones(variables)], 1, lower=0, upper=0.6)


def test_draws_reach_an_ess():
    draws = billiard.sample(billiard.simplex(4), ess=4000, seed=1)
    assert draws.diagnostics.ess >= 4000 and draws.diagnostics.verdict == "mixed"
    assert_mean(draws, 1 / 5, 4000)
    with pytest.raises(AssertionError):
        assert_mean(draws, 1 / 4, 4000)


def test_views_share_the_points():
    sampler = billiard.Sampler(cut_cube(5), chains=4, seed=0)
    assert sampler.settings.seed == 0 and len(sampler.draw(3)) == 3
    draws = sampler.draw(1e3)
    for view in (np.asarray(draws), draws.to_pandas().values, draws.by_chain(), draws["x2"],
                 draws.to_dict()["x5"]):
        assert np.shares_memory(view, draws.points)
    assert list(draws.to_pandas().columns) == ["x1", "x2", "x3", "x4", "x5"]
    alone = billiard.sample(cut_cube(5), 250, chains=1, first_chain=2, seed=0)
    assert np.array_equal(draws.by_chain()[2], alone.points[1:])
    assert np.all(billiard.rank_statistics(draws.by_chain()).rhat < 1.1)


@pytest.mark.parametrize("stop", [{"n": 2000}, {"ess": 2000}])
def test_boundary(stop):
    draws = billiard.sample(billiard.box(0, [1, 3]), boundary=True, normals=True, seed=2, **stop)
    assert_mean(draws.facets < 2, 3 / 4, 2000)
    assert np.allclose(draws.normals[draws.facets == 3], [0, -1])
    assert np.all(draws["x2"][draws.facets == 3] == 3)


def test_chosen_facets(samples):
    draws = billiard.sample(samples / "chamber.obj", on_facets=["inlet", 2], seed=3)
    assert set(draws.facets) == {0, 1, 2}


def log_normal(x):
    return -((x[..., 0] - 1) ** 2 + (x[..., 1] - 2) ** 2) / 2


NAMED = pandas.DataFrame([[1, 0], [0, 4]], ["x2", "x1"], ["x2", "x1"])


@pytest.mark.parametrize("density, variances", [
    (Density(mean=[1, 2], sd=[2, 1]), [4, 1]),
    (Density(mean=pandas.Series({"x2": 2, "x1": 1}), covariance=NAMED), [4, 1]),
    (Density(rate=[-1, -8], precision=scipy.sparse.diags([1.0, 4.0])), [1, 0.25]),
    (Density(measured={"x2": (2, 1), "x1": (1, 2)}), [4, 1]),
    (Density(measured=([[1, 1], [1, -1]], [3, -1], 2)), [2, 2]),
    (Density(log_density=log_normal, gradient=lambda x: [1, 2] - x, vectorised=True), [1, 1]),
])
def test_densities(density, variances):
    draws = billiard.sample(WIDE, ess=1000, density=density, seed=4)
    assert_mean(draws, [1, 2], 1000)
    assert_mean((draws.points - [1, 2]) ** 2, variances, 1000)


def test_dirichlet():
    shares = billiard.polytope(A_eq=[[1, 1, 1]], b_eq=1, lower=0)
    draws = billiard.sample(shares, ess=1000, density=Density(dirichlet={"x3": 4}), seed=5)
    assert_mean(draws, [1 / 6, 1 / 6, 4 / 6], 1000)


def test_measures():
    orthant = billiard.polytope(lower=[0, 0])
    found = billiard.measure(orthant, 0.02, density=Density(covariance=[[2, 1], [1, 2]]), seed=6)
    assert_estimate(found.log_probability, math.log(1 / 3))
    shares, errors = billiard.facet_shares(billiard.box(0, [1, 3]), 0.01, seed=6)
    assert np.all(abs(shares - np.array([3, 3, 1, 1]) / 8) <= 5.5 * errors + 1e-12)
    assert_estimate(billiard.mean(billiard.ball(3), lambda x: x[0] ** 2, 0.01, boundary=True,
                                  seed=6), 1 / 3)


def test_checkpoints_and_pickles_go_on_alike():
    body = cut_cube(5)
    sampler = billiard.Sampler(body, density=Density(rate=1), seed=7)
    sampler.draw(45)
    sampler.save("run")
    copies = [billiard.Sampler.load("run", body, threads=2), pickle.loads(pickle.dumps(sampler))]
    following = sampler.draw(100).points
    for copy in copies:
        assert np.array_equal(copy.draw(100).points, following)
    with pytest.raises(billiard.MismatchError):
        billiard.Sampler.load("run", cut_cube(6))
    with pytest.raises(OSError, match="No such file"):
        sampler.save("absent/run")


def test_chains_go_on():
    sampler = billiard.Sampler(cut_cube(5), chains=8, seed=8)
    assert billiard.Sampler(cut_cube(5), starts=sampler.points()).settings.chains == 8
    smaller = billiard.with_bounds(cut_cube(5), {"x1": (0.1, None)})
    assert sampler.continue_in(smaller).draw(200)["x1"].min() >= 0.1


def test_unconverged_draws_come_with_the_exception():
    with pytest.raises(billiard.NotConvergedError) as caught:
        billiard.sample(cut_cube(5), 320, ess=1e6, seed=9)
    draws = pickle.loads(pickle.dumps(caught.value)).draws
    assert draws.points.shape == (320, 5) and draws.diagnostics.ess < 1e6


def test_truncated_gaussian():
    gaussian = billiard.TruncatedGaussian(lower=[0, -np.inf])
    gaussian.update(mean=[0, 3], covariance=[[4, 0], [0, 1]])
    rng, points = np.random.default_rng(10), [[1, 1]]
    for _ in range(4000):
        points.append(gaussian.step(points[-1], rng))
    assert_mean(points, [2 * math.sqrt(2 / math.pi), 3], 1000)
    with pytest.raises(billiard.OutsideError):
        gaussian.step([-1, 0], rng)


@pytest.mark.parametrize("options, words", [
    ({"n": -1}, "whole number"),
    ({"ess": 0}, "above 0"),
    ({"seed": -1}, "whole number"),
    ({"chains": 0}, "at least 1"),
    ({"walk": "hit-and-ran"}, "did you mean 'hit-and-run'"),
    ({"normals": True}, "boundary"),
    ({"on_facets": []}, "at least one"),
    ({"density": Density(sd=[1, 2, 3])}, "sd has the shape"),
    ({"density": Density(gradient=abs)}, "needs log_density"),
    ({"density": Density(log_density=lambda x: x)}, "should give"),
    ({"starts": np.zeros((2, 2)), "chains": 3}, "array of 6"),
    ({"fraction_of_optimum": 90}, "from 0 to 1"),
])
def test_bad_options(options, words):
    with pytest.raises(ValueError, match=words):
        billiard.sample(WIDE, **options)
