"""No bound fails too often, where the true error is known.

Repeated sampling finds a leak from the rows into a bound. It cannot find a bound that
is a little too small, since most have room to spare at an ordinary δ. So we also work
out the chance of failure exactly, at a tiny δ, where each bound is nearly tight.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import binom

import simbook as sb
from simbook import certificates

DELTA = 0.05
TINY = 1e-80


class Noise:
    """Labels independent of the features: every rule errs half the time."""

    def sample(self, m, rng):
        return rng.normal(size=(m, 50)), rng.choice([-1, 1], size=m)

    def error_rate(self, coef):
        return 0.5 if np.any(coef) else 1.0


def sparse_population():
    """Return 0/1 rows, nearly half of them zero; the rest are easy to classify."""
    rng = np.random.default_rng(0)
    X = (rng.random((2000, 8)) < 0.1).astype(float)
    scores = X @ np.array([1, -2, 4, -8, 16, -32, 64, -128])
    y = np.where(scores == 0, rng.choice([-1, 1], size=2000), np.sign(scores))
    return sb.datasets.Finite(X, y)


POPULATIONS = {
    "noise": (Noise(), 60),
    "sparse": (sparse_population(), 600),
    "balls": (sb.datasets.TwoBalls(d=3, offset=0.5, radius=0.5, flip=0.1), 600),
}


def assert_covers(failures):
    """Reject a failure rate that a valid bound exceeds once in a thousand runs."""
    most = binom.isf(0.001, len(failures), DELTA)
    assert np.all(np.sum(failures, axis=0) <= most)


def chance_of_failure(bound, errors, m):
    """If the true rate is just above the bound, how likely are so few errors?"""
    return binom.cdf(errors, m, min(bound, 1))


def assert_true_and_nearly_tight(certificate, errors, m):
    cut = certificate.value - (certificate.value - certificate.empirical) / 4
    assert chance_of_failure(certificate.value, errors, m) <= certificate.delta
    assert chance_of_failure(cut, errors, m) > certificate.delta


def least_squares(X, y):
    return np.linalg.lstsq(X, y)[0]


W = np.array([1.0, 0.0])
BOUNDS = {
    "ramp": partial(certificates.ramp, W),
    "pac_bayes": partial(certificates.pac_bayes, W),
    "shifted_threshold": partial(certificates.shifted_threshold, W),
    "learnt_prior": partial(certificates.learnt_prior, W, prior=W),
    "occam": partial(certificates.occam, W),
    "rounded": partial(certificates.rounded, [1], centre=0 * W, basis=W[:, None]),
    "holdout": partial(certificates.holdout, W),
    "from_weights": partial(certificates.from_weights, W),
}


@pytest.mark.parametrize("name", BOUNDS)
def test_a_quarter_less_slack_would_make_a_bound_false(name):
    # Each row is a coin: right by the widest margin, or wrong by the narrowest.
    X = np.repeat([[1.0, 0.0], [0.0, 1.0]], [11_000, 9000], axis=0)
    found = BOUNDS[name](X, np.ones(20_000), delta=TINY)
    assert_true_and_nearly_tight(found, 9000, 20_000)


@pytest.mark.slow
@pytest.mark.parametrize("name", POPULATIONS)
def test_rungs_for_an_overfitted_classifier(name):
    (population, m), rng = POPULATIONS[name], np.random.default_rng(1)
    failures = []
    for _ in range(30):
        X, y = population.sample(m, rng)
        v, prior = least_squares(X, y), least_squares(X[: m // 2], y[: m // 2])
        second = X[m // 2 :], y[m // 2 :]
        basis = 0.05 * np.eye(len(v))
        moves = np.round((v - prior) / 0.05)
        exact = certificates.holdout(prior, *second, delta=DELTA)
        errors = np.sum(second[1] * (second[0] @ prior) <= 0)
        assert_true_and_nearly_tight(exact, errors, m // 2)
        rungs = [
            (v, certificates.ramp(v, X, y, delta=DELTA)),
            (v, certificates.pac_bayes(v, X, y, delta=DELTA)),
            (v, certificates.shifted_threshold(v, X, y, delta=DELTA)),
            (v, certificates.learnt_prior(v, *second, prior=prior, delta=DELTA)),
            (v, certificates.occam(v, X, y, delta=DELTA)),
            (v, certificates.from_weights(v, X, y, DELTA)),
            (prior, exact),
            (
                prior + basis @ moves,
                certificates.rounded(
                    moves, *second, centre=prior, basis=basis, delta=DELTA
                ),
            ),
        ]
        failures.append([rung.value < population.error_rate(w) for w, rung in rungs])
    assert_covers(failures)


def test_rademacher_rungs_bound_the_hinge_risk():
    population = sb.datasets.TwoBalls(offset=0.8, radius=0.2, flip=0.05)
    terms = {"rademacher": 2000**-0.5, "x_star": 1, "m": 2000, "lam": 0.3}
    for seed in range(10):
        X, y = population.sample(2000, seed)
        A = sb.learn_similarity(X, y, norm="frobenius", lam=0.3).A
        fit = sb.learn_separator(X, y, A)
        sharp = certificates.sharpened(fit.objective, **terms, delta=DELTA).value
        loose = certificates.paper(fit.objective, **terms, delta=DELTA).value
        assert population.hinge_risk(fit.coef) < sharp < loose < 1


@pytest.mark.parametrize("p", [0.02, 0.3, 0.9])
def test_holdout_uses_nearly_all_of_delta(p):
    k = np.arange(401)
    bounds = np.array([certificates.binomial_inverse(j, 400, -np.log(0.1)) for j in k])
    assert 0.03 < binom.pmf(k, 400, p) @ (bounds < p) <= 0.1


def test_the_noise_population_exposes_a_leak():
    rng, failures = np.random.default_rng(2), []
    for _ in range(20):
        X, y = Noise().sample(60, rng)
        v = least_squares(X, y)
        leaky = certificates.learnt_prior(v, X, y, prior=v, delta=DELTA)
        failures.append(leaky.value < 0.5)
    with pytest.raises(AssertionError):
        assert_covers(failures)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("norm", "signal", "highest"), [("l1", 1.5, 0.3), ("l1", 0, 1), ("frobenius", 0, 1)]
)
def test_error_bound_with_more_features_than_rows(norm, signal, highest):
    rng, shift = np.random.default_rng(4), signal * (np.arange(400) < 2)
    bounds, truths = [], []
    for _ in range(12):
        y = rng.choice([-1, 1], size=150)
        X = rng.normal(np.outer(y, shift))
        largest, fits = sb.lambda_max(X, y, norm=norm), []
        for share in (0.5, 0.05):  # we keep the lam whose bound is least
            clf = sb.SimilarityClassifier(norm, share * largest, fit_intercept=False)
            w = clf.fit(X, y).coef_[0]
            truth = ndtr(-w @ shift / np.linalg.norm(w))
            fits.append((clf.error_bound(X, y, DELTA).value, truth))
        bounds.append(min(fits)[0])
        truths.append(min(fits)[1])
    assert_covers(np.less(bounds, truths))
    assert np.median(bounds) <= highest


def test_from_weights_covers_the_best_of_many_noisy_features():
    """The cost of naming the support is all that keeps this bound true."""
    rng, failures = np.random.default_rng(5), []
    for _ in range(10):
        X, y = rng.choice([-1.0, 1.0], size=(20, 30_000)), rng.choice([-1, 1], size=20)
        best = np.arange(30_000) == np.argmax(y @ X)
        named = certificates.from_weights(best, X, y, 0.5)
        hidden = certificates.from_weights([1], X[:, best], y, 0.5)
        failures.append([named.value < 0.5, hidden.value < 0.5])
    assert np.sum(failures, axis=0).tolist() == [0, 10]


@pytest.mark.slow
def test_certify_would_be_false_with_a_quarter_less_slack():
    rng = np.random.default_rng(6)
    sides = rng.choice([-1, 1], size=8000)
    X = rng.normal(sides, 0.01)[:, None]
    y = np.where(rng.random(8000) < 0.2, -sides, sides)
    report = sb.certify(X, y, delta=TINY, random_state=0)
    seen = list(report.ladder.values())[-1]  # the hold-out bound
    for pair in (report, report.holdout, report.unrounded):
        assert (pair.model.predict(X) == sides).all()  # so all three err alike
        found = replace(seen, value=pair.bound)
        assert_true_and_nearly_tight(found, round(seen.empirical * seen.m), seen.m)


@pytest.mark.slow
@pytest.mark.parametrize("name", POPULATIONS)
@pytest.mark.parametrize("sort", [False, True])
def test_certify(name, sort):
    (population, m), rng = POPULATIONS[name], np.random.default_rng(3)
    if name == "balls":  # the model has an intercept, so we need a finite population
        population = sb.datasets.Finite(*population.sample(5000, rng))

    def true_error(model):
        return 0.5 if name == "noise" else 1 - model.score(population.X, population.y)

    failures, lowest = [], []
    for _ in range(12):
        X, y = population.sample(min(m, 300), rng)
        order = np.argsort(y) if sort else np.arange(len(y))
        report = sb.certify(X[order], y[order], delta=DELTA, random_state=rng)
        pairs = [report, report.holdout, report.unrounded]
        failures.append([pair.bound < true_error(pair.model) for pair in pairs])
        lowest.append(report.bound)
        seen = list(report.ladder.values())[-1]
        found = replace(seen, value=report.holdout.bound)
        assert_true_and_nearly_tight(found, round(seen.empirical * seen.m), seen.m)
    assert_covers(failures)
    assert name == "noise" or np.median(lowest) < 0.45
