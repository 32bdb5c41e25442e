"""Batches of rays against geometry."""

import numpy as np
import pytest

import billiard
from checks import assert_mean

BOX = billiard.box(0, [1, 2, 3])


def test_membership_keeps_the_shape():
    points = np.full((2, 4, 3), 0.5)
    points[1, 2, 0] = 1.5
    assert np.argwhere(~billiard.contains(BOX, points)).tolist() == [[1, 2]]


def test_hits():
    hits = billiard.intersect(BOX, [0.5, 0.5, 0.5], 2 * np.eye(3), points=True, normals=True)
    assert hits.distance == pytest.approx([0.25, 0.75, 1.25])
    assert hits.facet.tolist() == [1, 3, 5] and np.allclose(hits.normal, -np.eye(3))
    assert np.diag(hits.point).tolist() == [1, 2, 3]
    assert billiard.intersect(BOX, [0.5, 0.5, 0.5], -np.eye(3), out=hits) is hits
    assert hits.facet.tolist() == [0, 2, 4]
    with pytest.raises(billiard.OutsideError):
        billiard.intersect(BOX, [[0.5, 0.5, 0.5], [9, 0, 0]], [1, 0, 0])
    with pytest.raises(ValueError, match="3 coordinates"):
        billiard.intersect(BOX, np.zeros((3, 2)), np.ones((3, 2)))


def test_a_placed_obstacle():
    turn = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    hits = billiard.enter(BOX, [0, 0.5, 1], [[1, 0, 0], [-1, 0, 0]], placement=(turn, [10, 0, 0]))
    assert hits.distance == pytest.approx([8, np.inf]) and hits.facet.tolist() == [3, -1]
    assert hits.exit_distance[0] == pytest.approx(10) and hits.exit_facet[0] == 2


def test_the_mean_chord_is_four_volumes_over_the_area():
    starts = billiard.sample(BOX, 20000, boundary=True, normals=True, seed=1)
    particles = billiard.Particles(starts, seed=2)
    particles.scatter(BOX, starts.normals)
    half = billiard.Particles(starts[1::2], seed=2, numbers=np.arange(1, 20000, 2))
    half.scatter(BOX, starts.normals[1::2])
    for _ in range(3):
        assert_mean(particles.bounce(BOX).distance, 4 * 6 / 22, 10000)
        half.bounce(BOX)
    particles.keep(particles.numbers % 2 == 1)
    assert np.array_equal(particles.x, half.x) and np.array_equal(particles.bounces, half.bounces)
