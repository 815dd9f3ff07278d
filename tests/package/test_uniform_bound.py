import math
import pickle

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.tree import DecisionTreeClassifier

from simbook.bounds import (
    Loss,
    classifier_bound,
    draws_factor,
    margin_bound,
    uniform_bound,
)
from simbook.domains import Ball
from simbook.hypotheses import Finite, Fitted, LinearBall, Stumps
from simbook.rademacher import average, estimate

X = np.random.default_rng(0).normal(size=(30, 2))
UNIT = Loss(low=0, high=1, lipschitz=1)
NUMBER = {"rademacher": 0.1, "m": 100, "form": "expected"}


def drawn(hypotheses, n_draws=100):
    return average(hypotheses, X, n_draws=n_draws, random_state=0)


@pytest.mark.parametrize(
    ("form", "confidence"), [("expected", 0.4), ("empirical", 1.2)]
)
def test_terms_by_hand(form, confidence):
    loss = Loss(low=-1, high=3, lipschitz=5)
    given = {"rademacher": 0.1, "m": 100, "delta": math.exp(-2)}
    bound = uniform_bound(0.7, loss=loss, form=form, **given)
    expected = {"empirical": 0.7, "complexity": 1, "confidence": confidence}
    assert bound.terms == pytest.approx(expected)
    assert not bound.vacuous  # above 1, but below the largest loss
    assert uniform_bound(1.7, loss=loss, form=form, **given).vacuous
    assert "matrix" not in str(bound) + bound._repr_html_()
    assert pickle.loads(pickle.dumps(bound)) == bound


def test_draws_by_hand():
    found, delta = drawn(Stumps(), 400), 10 * math.exp(-4)
    bound = uniform_bound(0, rademacher=found, loss="zero-one", delta=delta)
    assert bound.terms["complexity"] == pytest.approx(found.value)
    assert bound.terms["draws"] == pytest.approx(found.value / 4)  # 1 / (1 - 0.2)
    assert bound.terms["confidence"] == pytest.approx(
        3 * math.sqrt((4 - math.log(9)) / 60)
    )


def test_classifiers_and_their_losses_give_one_bound():
    rows, y = X[:9], np.sign(X[9:18, 0])
    rules = [lambda X, k=k, t=t: np.sign(X[:, k] - t) for k in (0, 1) for t in (0, 0.5)]
    losses = [lambda X, h=h: h(X) != y for h in rules]
    first = uniform_bound(0.2, rademacher=average(Finite(rules), rows), loss="zero-one")
    second = uniform_bound(0.2, rademacher=average(Finite(losses), rows), loss=UNIT)
    assert first.terms == pytest.approx(second.terms)


@pytest.mark.parametrize("delta", [0.3, 0.001])
def test_one_coin_needs_the_confidence_term(delta):
    given = {"rademacher": 0, "m": 1000, "form": "expected", "delta": delta}
    allowance = uniform_bound(0, loss="zero-one", **given).value
    assert binom.cdf(1000 * (0.5 - allowance), 1000, 0.5) <= delta
    assert binom.cdf(1000 * (0.5 - allowance / 4), 1000, 0.5) > delta


def test_repeated_samples_of_noise_need_the_complexity_term():
    # Each feature is a classifier with error rate 1/2, and we keep the luckiest.
    m, d, rng = 200, 3000, np.random.default_rng(0)
    gaps, allowances = [], []
    for _ in range(40):
        rows = rng.choice([-1.0, 1.0], size=(m, d))
        error = (1 - np.abs(rows.mean(axis=0)).max()) / 2
        found = average(LinearBall(p=1), rows, n_draws=100, random_state=rng)
        loss = Loss(low=0, high=1, lipschitz=0.5)
        bound = uniform_bound(error, rademacher=found, loss=loss, delta=0.5)
        gaps.append(0.5 - error)
        allowances.append(bound.value - error)
    assert np.all(np.array(gaps) < allowances)
    assert np.mean(np.array(gaps) > np.array(allowances) / 5) > 0.5


@pytest.mark.parametrize(("n_draws", "delta"), [(100, 0.05), (1000, 0.005)])
def test_the_factor_for_draws_is_enough_and_not_wasteful(n_draws, delta):
    # On two rows the constants score 0 or 1 with equal chances: the average is 1/2.
    factor = draws_factor(n_draws, delta)
    assert binom.cdf(n_draws / 2 / factor, n_draws, 0.5) <= delta
    assert binom.cdf(n_draws / 2 / (1 + (factor - 1) / 4), n_draws, 0.5) > delta


def test_an_offset_in_the_functions_does_not_move_the_estimate():
    # Without the pairs of opposite patterns it would, and the factor would not hold.
    near = drawn(Finite([lambda X: X[:, 0], lambda X: X[:, 1]]))
    far = drawn(Finite([lambda X: X[:, 0] + 1000, lambda X: X[:, 1] + 1000]))
    assert far.value == pytest.approx(near.value)


def test_no_bound_takes_an_estimate_from_below():
    found = average(Fitted(DecisionTreeClassifier()), X[:3], n_draws=None)
    with pytest.raises(ValueError, match="from below"):
        uniform_bound(0, rademacher=found, loss=UNIT)
    with pytest.raises(ValueError, match="from below"):
        uniform_bound(0, rademacher=found.value, m=3, form="empirical", loss=UNIT)
    with pytest.raises(ValueError, match="from below"):
        classifier_bound(0, rademacher=found.value, x_star=1, m=3, lam=1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rademacher": drawn(LinearBall(radius=1e-9))}, "ramp"),
        ({"rademacher": drawn(Finite([lambda X: X[:, 0] > 0]))}, "-1 and"),
        ({"rademacher": drawn(Stumps(), 10)}, "too few"),
        ({"rademacher": drawn(Stumps()), "m": 3000}, "same rows"),
        ({"rademacher": drawn(Stumps()), "form": "expected"}, "Leave out"),
        (NUMBER | {"rademacher": drawn(Stumps()).value}, "whole result"),
        (NUMBER | {"form": None}, "form"),
        (NUMBER | {"loss": "hinge"}, "loss must"),
        (NUMBER | {"loss": Loss(low=0, high=0.1, lipschitz=1)}, "between 0 and 0.1"),
        (NUMBER | {"delta": 95}, "delta"),
    ],
)
def test_what_would_void_the_bound_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        uniform_bound(0.2, **{"loss": "zero-one"} | changes)


@pytest.mark.parametrize(("form", "c"), [("expected", 1), ("empirical", 3)])
def test_margin_bound_by_hand(form, c):
    margins = [-1.0, 0.0, 0.125, 0.5, 9.0] * 40  # their losses are 1, 1, 3/4, 0 and 0
    found = margin_bound(margins, 0.5, rademacher=0.02, form=form, delta=math.exp(-4))
    assert found.value == pytest.approx(2.75 / 5 + 2 * 0.02 / 0.5 + c * 0.1)
    assert "says something" not in repr(found)  # the classes' shares are not known


def test_margin_bound_takes_a_whole_average_of_the_same_rows():
    found = drawn(LinearBall())
    terms = margin_bound(np.ones(30), 0.5, rademacher=found).terms
    assert terms["complexity"] == pytest.approx(4 * found.value) and terms["draws"] > 0
    with pytest.raises(ValueError, match="on the same rows"):
        margin_bound(np.ones(29), rademacher=found)
    with pytest.raises(ValueError, match="as a vector"):
        margin_bound(np.ones((30, 1)), rademacher=found)


def test_the_value_of_an_estimate_enters_no_bound():
    value = estimate(X, norm="l1", domain=Ball(9), random_state=0).value
    with pytest.raises(ValueError, match="only an estimate.*upper_bound"):
        classifier_bound(0.1, rademacher=value, x_star=1, m=30, lam=1)
    with pytest.raises(ValueError, match="only an estimate.*upper_bound"):
        margin_bound(np.ones(30), rademacher=value, form="empirical")
