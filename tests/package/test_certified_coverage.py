"""CertifiedClassifier keeps its promises where the truth is known, and a leak shows.

Rows are drawn from a finite population, on which every rate can be worked out. The
model is a full tree, which is right on any row that it has seen.
"""

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.tree import DecisionTreeClassifier

import simbook as sb
from simbook.certification import counting
from simbook.certification.counting import split_rows

DELTA, RUNS = 0.3, 100
#: A valid bound fails more often than this once in a thousand experiments.
MOST_FAILURES = binom.isf(0.001, RUNS, DELTA)
N_GROUPS, N_CLASSES = 2000, 5

RNG = np.random.default_rng(0)
# A group's rows are copies. The large groups are easy, and the single rows are noise.
SIZES = RNG.choice([1, 6], size=N_GROUPS)
Y = RNG.integers(N_CLASSES, size=N_GROUPS)
X = np.where(SIZES > 1, Y + RNG.normal(0, 0.2, N_GROUPS), RNG.uniform(5, 9, N_GROUPS))
X = X[:, None]


def failures(grouped):
    """Count the runs in which the error bound fails, and in which any recall does."""
    rng, counts = np.random.default_rng(1), np.zeros(2, dtype=int)
    for _ in range(RUNS):
        drawn = rng.integers(N_GROUPS, size=400)
        groups = np.repeat(np.arange(400), SIZES[drawn]) if grouped else None
        rows = drawn[groups] if grouped else drawn
        clf = sb.CertifiedClassifier(DecisionTreeClassifier(), DELTA, rng, strict=False)
        right = clf.fit(X[rows], Y[rows], groups).predict(X) == Y
        recalls = clf.recall_bounds_.items()
        counts += [
            clf.bound_ < 1 - right.mean(),
            any(bound > right[label == Y].mean() for label, bound in recalls),
        ]
    return counts


@pytest.mark.parametrize("grouped", [False, True])
def test_the_bounds_fail_no_more_often_than_delta(grouped):
    errors, recalls = failures(grouped)
    assert 0 < errors <= MOST_FAILURES and recalls <= MOST_FAILURES


def test_learning_from_a_tenth_of_the_counted_rows_is_caught(monkeypatch):
    def leaky(*arguments):
        learning, held_out = split_rows(*arguments)
        return np.concatenate([learning, held_out[::10]]), held_out

    monkeypatch.setattr(counting, "split_rows", leaky)
    assert failures(grouped=False)[0] > MOST_FAILURES


def test_giving_every_class_the_whole_of_delta_is_caught(monkeypatch):
    def unshared(wrong, in_class, share, groups):
        return sb.certificates.formulas.recall_bound(wrong, in_class, DELTA, groups)

    monkeypatch.setattr(counting, "recall_bound", unshared)
    assert failures(grouped=False)[1] > MOST_FAILURES


@pytest.mark.parametrize("step", ["split_rows", "from_mistakes"])
def test_forgetting_the_groups_in_splitting_or_counting_is_caught(monkeypatch, step):
    honest = getattr(counting, step)
    forgetful = {
        "split_rows": lambda m, groups, *rest: honest(m, None, *rest),
        "from_mistakes": lambda wrong, delta, groups: honest(wrong, delta),
    }
    monkeypatch.setattr(counting, step, forgetful[step])
    assert failures(grouped=True)[0] > MOST_FAILURES


def test_the_default_model_owes_nothing_to_the_counted_rows():
    rng = np.random.default_rng(2)
    rows, new = rng.normal(size=(2, 80, 3))
    labels = rows[:, 0] * rows[:, 1] > 0
    clf = sb.CertifiedClassifier(random_state=0).fit(rows, labels)
    scores = clf.decision_function(new)
    rows[clf.held_out_], labels[clf.held_out_] = np.nan, True
    assert (clf.fit(rows, labels).decision_function(new) == scores).all()
