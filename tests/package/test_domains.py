import itertools

import numpy as np
import pytest

import simbook as sb
from simbook.domains import WithConstant

ORDERS = [1, 1.5, 2, 3, np.inf]
WEIGHTS = np.array([0.5, -2.0])
ANGLES = np.linspace(0, 2 * np.pi, 20_001)
CIRCLE = 3 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


@pytest.mark.parametrize("p", ORDERS)
def test_ball_against_a_search_of_its_rim(p):
    found = np.linalg.norm(CIRCLE * WEIGHTS, p, axis=1).max()
    assert sb.Ball(3).largest_norm(2, p, WEIGHTS) == pytest.approx(found)


@pytest.mark.parametrize("p", ORDERS)
def test_box_against_its_corners(p):
    corners = np.array(list(itertools.product([-3, 1], [0.5, 2])))
    found = np.linalg.norm(corners * WEIGHTS, p, axis=1).max()
    assert sb.Box([-3, 0.5], [1, 2]).largest_norm(2, p, WEIGHTS) == pytest.approx(found)


@pytest.mark.parametrize("p", ORDERS)
def test_a_constant_feature_joins_the_norm(p):
    points = np.column_stack([CIRCLE, np.ones(len(CIRCLE))])
    found = np.linalg.norm(points, p, axis=1).max()
    assert WithConstant(sb.Ball(3)).largest_norm(3, p) == pytest.approx(found)


@pytest.mark.parametrize(
    ("domain", "inside", "outside", "message"),
    [
        (sb.Ball(3), CIRCLE, [[3, 0.01]], "radius 3"),
        (sb.Box(1, [10, 5]), [[1, 5], [10, 1]], [[1, 6]], "feature 1 takes.* 6"),
        (sb.Box(1, 10), [[1, 10]], [[0, 5]], "feature 0 takes.* 0"),
        (WithConstant(sb.Ball(1)), [[1, 1]], [[0, 2]], "constant 1"),
    ],
)
def test_the_boundary_is_inside_and_beyond_it_is_refused(
    domain, inside, outside, message
):
    domain.check(inside)
    with pytest.raises(ValueError, match=message):
        domain.check(outside)


def test_unit_rows_in_single_precision_are_told_a_radius_that_will_do():
    X = np.random.default_rng(0).normal(size=(50, 7)).astype(np.float32)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    clf = sb.SimilarityClassifier(lam=0.01).fit(X, X[:, 0] > 0)
    with pytest.raises(ValueError, match=r"rounding.*Ball\(1.0001\)"):
        clf.bound(sb.Ball(1))
    assert clf.bound(sb.Ball(1.0001)).value > 0
