"""Each bound in a report is about the right model, on the right rows, at the user's δ.

A rung handed the wrong prior or the wrong half of the rows still gives a plausible
number, and repeated sampling seldom exposes it. So we work each one out again from
what the report makes public.
"""

import math

import numpy as np
import pytest
from scipy.stats import binom

import simbook as sb
from simbook import certificates
from simbook.certification.counting import split_rows

DELTA = 0.002
X, Y = sb.datasets.TwoBalls(d=3, offset=0.5, radius=0.7).sample(200, random_state=0)
COUNTED = split_rows(200, None, 0.5, 0)[1]


@pytest.fixture(scope="module")
def report():
    return sb.certify(X, Y, delta=DELTA, random_state=0)


def counted_rows(report):
    return report.model.transform(X[COUNTED]), Y[COUNTED]


def test_every_rung_carries_the_users_delta(report):
    assert {rung.delta for rung in report.ladder.values()} == {DELTA}


def test_the_holdout_bound_spends_exactly_delta(report):
    errors = np.sum(report.holdout.model.predict(X[COUNTED]) != Y[COUNTED])
    assert binom.cdf(errors, 100, report.holdout.bound) == pytest.approx(DELTA, 1e-5)


def test_the_rademacher_rungs_by_hand(report):
    rows, signs = counted_rows(report)
    hinge = np.maximum(0, 1 - signs * (rows @ report.unrounded.model.coef_[0])).mean()
    # On the unit ball X* = 1, and the Rademacher average of 100 rows is at most 0.1.
    slack = (2 * 0.1 + math.sqrt(2 * math.log(1 / DELTA) / 100)) / report.lam
    assert report.ladder["sharpened"].value == pytest.approx(hinge + slack)
    assert report.ladder["paper"].value == pytest.approx(hinge + 2 * slack)


def test_any_row_lands_in_the_unit_ball_that_those_rungs_assume(report):
    lengths = np.linalg.norm(report.model.transform(np.vstack([X, 1e6 * X])), axis=1)
    assert lengths.max() <= 1 + 1e-12


@pytest.mark.parametrize("name", ["ramp", "pac_bayes", "shifted_threshold", "occam"])
def test_the_uniform_rungs_are_about_the_unrounded_model(report, name):
    coef = report.unrounded.model.coef_[0]
    expected = getattr(certificates, name)(coef, *counted_rows(report), delta=DELTA)
    assert report.ladder[expected.name].value == pytest.approx(expected.value)


def test_the_prior_is_the_model_that_never_saw_the_counted_rows(report):
    coef, prior = report.unrounded.model.coef_[0], report.holdout.model.coef_[0]
    rows, signs = counted_rows(report)
    honest = certificates.learnt_prior(coef, rows, signs, prior=prior, delta=DELTA)
    leaky = certificates.learnt_prior(coef, rows, signs, prior=coef, delta=DELTA)
    assert leaky.value < honest.value - 1e-4  # so that this sample tells them apart
    assert report.unrounded.bound == pytest.approx(honest.value)


def test_the_unrounded_bound_is_not_the_best_of_several_rungs():
    # With one feature Occam's rung is the tighter, but choosing it would cost δ.
    y = np.tile([-1, 1], 50)
    report = sb.certify(y[:, None], y, random_state=0)
    assert report.ladder["Occam"].value < report.ladder["learnt prior"].value
    assert report.unrounded.bound == report.ladder["learnt prior"].value
