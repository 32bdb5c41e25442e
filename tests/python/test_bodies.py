"""Each constructor passes its arguments on, and bodies answer questions and can be pickled."""

import math
import pickle
import shutil

import numpy as np
import pytest
import scipy.sparse

import billiard
from checks import assert_estimate

TRIANGLES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]]
DISC = [[[1, 0], [0, 1]], [[1, 0], [0, -1]], [[0, 1], [1, 0]]]


def square_norm(x):
    return x @ x


def twice(x):
    return 2 * x


def in_disc(x):
    return x @ x <= 1 + 1e-12


def to_circle(x, v):
    return -(x @ v) + math.sqrt(max((x @ v) ** 2 + 1 - x @ x, 0))


def inwards(x, facet):
    return -x


VOLUMES = [
    (lambda: billiard.box([0, 1], [2, 4]), 6),
    (lambda: billiard.cube(3), 8),
    (lambda: billiard.simplex(3), 1 / 6),
    (lambda: billiard.birkhoff(2), 2),
    (lambda: billiard.ball(2, 3, [5, 5]), 9 * math.pi),
    (lambda: billiard.lp_ball(2, 1, 3), 18),
    (lambda: billiard.ellipsoid([2, 3]), 6 * math.pi),
    (lambda: billiard.cylinder(3, 2, 5), 20 * math.pi),
    (lambda: billiard.capsule(2, 1, 5), 10 + math.pi),
    (lambda: billiard.cone(3, 2, 0, 3), 4 * math.pi),
    (lambda: billiard.mesh(CORNERS, TRIANGLES), 1),
    (lambda: billiard.hull(np.array(CORNERS, np.float32, order="F")), 1),
    (lambda: billiard.zonotope([[1, 0], [0, 1], [1, 1]]), 12),
    (lambda: billiard.spectrahedron(DISC), math.pi),
    (lambda: billiard.correlations(3), math.pi ** 2 / 2),
    (lambda: billiard.polytope([[1, 2]], [2], lower=0), 1),
    (lambda: billiard.polytope(scipy.sparse.coo_matrix([[1, 0]]), 1, A_eq=[[1, -1]], b_eq=0,
                               lower=0), math.sqrt(2)),
    (lambda: billiard.constraints(scipy.sparse.csc_array([[1, 1], [1, -1]]), -1, 1), 2),
    (lambda: billiard.ball(2) & billiard.box(0, [5, 5]), math.pi / 4),
    (lambda: billiard.ball(2) * billiard.cube(1), 2 * math.pi),
    (lambda: billiard.ball(2).affine([[2, 1], [0, 3]], 1), 6 * math.pi),
    (lambda: billiard.ball(3).slice([[0, 0, 1]], 0.6), 0.64 * math.pi),
    (lambda: billiard.with_bounds(billiard.ball(2), {"x2": (0, None)}), math.pi / 2),
]


@pytest.mark.parametrize("make, volume", VOLUMES)
def test_volumes_survive_pickling(make, volume):
    body = pickle.loads(pickle.dumps(make()))
    assert_estimate(billiard.measure(body, 0.02, seed=1).log_volume, math.log(volume))


@pytest.mark.parametrize("make", [
    lambda: billiard.sublevel(square_norm, twice, 1, [0, 0]),
    lambda: billiard.membership(in_disc, [0, 0], 2),
    lambda: billiard.oracles(in_disc, to_circle, inwards, [0, 0]),
])
def test_bodies_with_callbacks(make):
    body = pickle.loads(pickle.dumps(make()))
    hit = billiard.intersect(body, [0, 0.6], [2, 0], normals=True)
    assert hit.distance == pytest.approx(0.4)
    assert hit.normal == pytest.approx([-0.8, -0.6], abs=1e-3)


def test_a_body_does_not_follow_later_changes(samples):
    upper = np.ones(2)
    box = billiard.box(0, upper)
    upper[:] = 9
    assert not billiard.contains(pickle.loads(pickle.dumps(box)), [2, 2])

    read = billiard.read(shutil.copy(samples / "chamber.obj", "copy.obj"))
    open("copy.obj", "w").close()
    assert pickle.loads(pickle.dumps(read)).facets_named("outlet") == [2, 3]
    assert "12 triangles" in read.notes[0]


def test_findings():
    body = billiard.constraints([[1, 1, 0]], 1, 1, lower=[0, 0, 2], upper=2, names="abc",
                                row_names=["sum"], objective=billiard.Objective([3, 1, 0], 1, True))
    assert (body.variables, body.dimension, body.names) == (3, 1, ("a", "b", "c"))
    assert body.info.status == "bounded" and list(body.info.fixed) == [2]
    assert billiard.contains(body, body.info.interior_point)
    assert body.facet_name(0) == "row sum"
    assert abs(body.basis()) == pytest.approx(np.sqrt([[0.5, 0.5, 0]]))
    value, point = body.optimise()
    assert value == pytest.approx(4) and point == pytest.approx([1, 0, 2])
    near = billiard.near_optimum(body, 0.75)
    assert near.optimise(billiard.Objective([1, 0, 0]))[0] == pytest.approx(0.5)
    assert billiard.near_optimum(body, 1).dimension == 0
    assert billiard.with_bounds(body, {"c": (None, 7), "a": 0.5}).bounds[1].tolist() == [0.5, 2, 7]


def test_defects_are_found_and_raised():
    empty = billiard.polytope([[1, 1]], [-1], lower=0)
    assert empty.info.status == "empty" and len(empty.info.conflict) == 3
    with pytest.raises(billiard.EmptyError, match="row 1"):
        billiard.sample(empty)
    with pytest.raises(billiard.UnboundedError):
        billiard.sample(billiard.polytope(lower=[0, 0]))


@pytest.mark.parametrize("call, error, words", [
    (lambda: billiard.polytope([[1, 2]], [1, 2]), ValueError, "shape"),
    (lambda: billiard.polytope([[1, math.nan]], 1), billiard.ArgumentError, "finite"),
    (lambda: billiard.polytope([[1, 2]]), billiard.ArgumentError, "needs b"),
    (lambda: billiard.polytope([[1, 2]], 1, names=["a"]), ValueError, "2 names"),
    (lambda: billiard.polytope(lower=0), billiard.ArgumentError, "give a matrix"),
    (lambda: billiard.ball(-1), ValueError, "whole number"),
    (lambda: billiard.ball(2.5), TypeError, "integer"),
    (lambda: billiard.ball(10 ** 9), billiard.LimitError, "limit"),
    (lambda: billiard.mesh(CORNERS, [[0, 1, 4]]), billiard.ArgumentError, "from 0 to 3"),
    (lambda: billiard.mesh(CORNERS, TRIANGLES[1:]), billiard.ArgumentError, "triangle"),
    (lambda: billiard.cube(2).variable("X2"), billiard.ArgumentError, "did you mean 'x2'"),
    (lambda: billiard.cube(2).objective, billiard.UnsupportedError, "no objective"),
    (lambda: billiard.with_bounds(billiard.cube(2), {"x1": (3, 2)}), ValueError, "no value"),
    (lambda: billiard.read("absent.lp"), FileNotFoundError, "absent.lp"),
    (lambda: billiard.read(__file__), billiard.FormatError, "test_bodies.py: the name must"),
    (lambda: billiard.sample(3), TypeError, "cobra.Model"),
])
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()
