"""Things that a user might have pickled: how to make each, and what to ask of it."""

from operator import itemgetter

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import simbook as sb

PLANS = ["basic", "plus", "none", "None", "", None]


def table(m, seed):
    """Return rows with text, blanks and the word "none", and their labels."""
    rng = np.random.default_rng(seed)
    plan, age = rng.integers(len(PLANS), size=m), rng.integers(18, 70, size=m)
    stays = (age - 40) / 10 + np.array([1, 2, -2, -2, -1, -1])[plan] > 0
    ages = [str(a) for a in age]
    ages[::9] = [["none", "?", "", "n/a"][i % 4] for i in range(len(ages[::9]))]
    X = pd.DataFrame(
        {
            "plan": pd.Series([PLANS[i] for i in plan], dtype=object),
            "age": pd.Series(ages, dtype=object),
            "zone": pd.Categorical(rng.choice(["10", "20", "30"], size=m)),
            "paid": rng.choice(["true", "FALSE"], size=m),
            "spend": np.where(rng.random(m) < 0.1, np.nan, rng.normal(size=m)),
        }
    )
    return X, np.where(stays, "stays", "leaves")


def points(m, seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(m, 3))
    return X, np.where(X @ [1, -1, 0.2] + 0.3 * rng.normal(size=m) > 0, 1, -1)


def rings(m, seed):
    X, _ = points(m, seed)
    return X, np.where(np.hypot(X[:, 0], X[:, 1]) < 0.75, "inside", "outside")


def thirds(m, seed):
    X, _ = points(m, seed)
    return X, X.argmax(axis=1)


def spelt_table(m, seed):
    """Add dates, durations, and a category that is spelt in several ways."""
    X, y = table(m, seed)
    days = np.random.default_rng(seed).integers(4, size=m)
    X["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D")
    X["waited"] = pd.to_timedelta(days[::-1], unit="h")
    X["town"] = np.array(["Leeds", "leeds", "New York", "NewYork"], dtype=object)[days]
    return X, y


def ask_model(model):
    X, y = table(30, seed=1)
    return {
        "printed": repr(model),
        "features": list(model.feature_names_),
        "scores": model.decision_function(X).tolist(),
        "labels": model.predict(X).tolist(),
        "accuracy": model.score(X, y),
    }


def ask_report(report):
    pairs = {"rounded": report, "holdout": report.holdout, "full": report.unrounded}
    return {
        "account": repr(report),
        "models": {name: ask_model(pair.model) for name, pair in pairs.items()},
        "bounds": {name: pair.bound for name, pair in pairs.items()},
        "ladder": {name: repr(rung) for name, rung in report.ladder.items()},
        "numbers": [report.delta, report.constant_error, report.progress, report.lam],
        "notes": list(report.notes),
    }


def ask_classifier(clf):
    X, _ = points(10, seed=1)
    return {
        "printed": repr(clf),
        "scores": clf.decision_function(X).tolist(),
        "labels": clf.predict(X).tolist(),
        "A": clf.A_.tolist(),
        "bound": clf.bound(sb.Box(-1, 1)).terms,
    }


def ask_arrays(*names):
    def ask(fit):
        arrays = {name: np.asarray(getattr(fit, name)).tolist() for name in names}
        return {"printed": repr(fit), **arrays}

    return ask


def ask_domain(domain):
    sizes = [domain.largest_norm(3, p) for p in (1, 2, np.inf)]
    return {"printed": repr(domain), "sizes": sizes}


def ask_distribution(rho):
    coef = np.linspace(1, 2, len(rho.signed_mean))
    return {"mean": rho.signed_mean.tolist(), "risk": rho.hinge_risk(coef)}


def ask_info(info):
    return {"name": info.name, "printed": repr(info)}


def ask_certified(rows):
    def ask(clf):
        X, y = rows(40, seed=1)
        return {
            "account": str(clf.summary()),
            "scores": clf.decision_function(X).tolist(),
            "labels": clf.predict(X).tolist(),
            "accuracy": clf.score(X, y),
            "bounds": [clf.bound_, *clf.recall_bounds_.values()],
            "certificate": ask_certificate(clf.certificate_),
            "held out": clf.held_out_.tolist(),
            "classes": clf.classes_.tolist(),
            "notes": list(clf.notes_),
            "parameters": [clf.delta, clf.holdout, clf.n_features_in_],
            "refitted": clone(clf).delta,
        }

    return ask


def ask_two_stages(model):
    X, _ = rings(20, seed=1)
    return {
        "scores": model.decision_function(X).tolist(),
        "choices": [model.kernel_, model.gamma_, model.penalty_],
        "weights": model.weights_.tolist(),
    }


def ask_encoder(encoder):
    return {
        "features": encoder.get_feature_names_out().tolist(),
        "rows": encoder.transform(spelt_table(60, seed=1)[0]).tolist(),
    }


def ask_certificate(found):
    numbers = [found.value, found.empirical, found.m, found.delta, found.vacuous]
    return {"printed": repr(found), "numbers": numbers, "details": found.details}


def ask_bound(bound):
    numbers = [bound.value, bound.delta, bound.vacuous]
    return {"printed": repr(bound), "numbers": numbers, "terms": bound.terms}


def ask_sparse_classifier(clf):
    X = sparse.csr_array(points(10, seed=1)[0])
    return {
        "scores": clf.decision_function(X).tolist(),
        "similarities": clf.similarity(X, X[:2]).tolist(),
        "A": clf.A_.toarray().tolist(),
        "landmarks": clf.landmarks_.toarray().tolist(),
        "bound": clf.bound(sb.Ball(2.0), adaptive=True).terms,
    }


def ask_wide_fit(fit):
    return {"A": fit.A.toarray().tolist(), "numbers": [fit.objective, fit.gap]}


def ask_class(functions):
    signs = np.where(points(3, seed=2)[0] > 0, 1.0, -1.0)
    return {"suprema": functions.supremum(signs, X[:3]).tolist()}


def ask_loss(loss):
    return {"numbers": [loss.low, loss.high, loss.lipschitz]}


def certified(rows, m, estimator=None, groups=None):
    model = sb.CertifiedClassifier(estimator, random_state=0)
    return model.fit(*rows(m, seed=0), groups=groups)


def with_kernel(kernel, clf):
    assert clf.estimator_.kernel_ == kernel
    return clf


def pipeline():
    return make_pipeline(sb.TableEncoder(), StandardScaler(), LogisticRegression())


def average():
    return sb.rademacher.average(sb.hypotheses.Stumps(), X, random_state=0)


def sparse_classifier(norm):
    return sb.SimilarityClassifier(norm=norm).fit(sparse.csr_array(X), y)


def sparse_fit(norm):
    return sb.learn_similarity(sparse.csr_array(X), y, norm=norm, lam=0.02)


def classifier(norm):
    return sb.SimilarityClassifier(norm=sb.get_norm(norm), lam=0.02).fit(X, y)


X, y = points(40, seed=0)
CASES = {
    "report": (lambda: sb.certify(*table(200, 0), random_state=0), ask_report),
    "model": (lambda: sb.certify(*table(200, 0), random_state=0).model, ask_model),
    **{
        f"classifier-{norm}": (lambda norm=norm: classifier(norm), ask_classifier)
        for norm in ("l1", "frobenius", "l21", "trace")
    },
    "similarity-fit": (
        lambda: sb.learn_similarity(X, y, norm="l1", lam=0.02),
        ask_arrays("A", "objective", "gap", "beta", "n_iter"),
    ),
    "separator-fit": (
        lambda: sb.learn_separator(X, y, np.eye(3)),
        ask_arrays("alpha", "coef", "objective", "gap", "beta", "n_iter"),
    ),
    "path": (
        lambda: sb.similarity_path(X, y, norm="trace", lams=3),
        ask_arrays("lams", "A", "objective", "gap", "beta", "n_iter"),
    ),
    "bound": (
        lambda: classifier("l1").bound(sb.Box(-1, 1)),
        lambda bound: {"value": bound.value, "terms": bound.terms},
    ),
    "estimate": (
        lambda: sb.rademacher.estimate(
            X, norm="l1", domain=sb.Box(-1, 1), random_state=0
        ),
        ask_arrays("value", "stderr"),
    ),
    "box": (lambda: sb.Box([-1, 0, 0], 2), ask_domain),
    "ball": (lambda: sb.Ball(2.0), ask_domain),
    "two-balls": (lambda: sb.datasets.TwoBalls(flip=0.1), ask_distribution),
    "finite": (lambda: sb.datasets.Finite(X, y), ask_distribution),
    "info": (lambda: sb.datasets.info("breast"), ask_info),
    "certified-linear": (
        lambda: with_kernel("linear", certified(points, 120)),
        ask_certified(points),
    ),
    "certified-gaussian": (
        lambda: with_kernel("Gaussian", certified(rings, 160)),
        ask_certified(rings),
    ),
    "certified-table": (lambda: certified(table, 120), ask_certified(table)),
    "certified-three-classes": (lambda: certified(thirds, 120), ask_certified(thirds)),
    "certified-pipeline": (
        lambda: certified(spelt_table, 200, pipeline()),
        ask_certified(spelt_table),
    ),
    "certified-groups": (
        lambda: certified(points, 120, groups=np.arange(120) // 3),
        ask_certified(points),
    ),
    "certified-unfitted": (
        lambda: sb.CertifiedClassifier(LogisticRegression(), 0.1, 0),
        lambda clf: {"held out": clf.fit(X, y).held_out_.tolist()},
    ),
    "summary": (
        lambda: certified(points, 60, LogisticRegression()).summary(),
        lambda summary: {"text": str(summary), "page": summary._repr_html_()},
    ),
    "two-stages": (
        lambda: sb.certification.TwoStageClassifier().fit(*rings(80, seed=0)),
        ask_two_stages,
    ),
    "encoder": (lambda: sb.TableEncoder().fit(spelt_table(80, 0)[0]), ask_encoder),
    "report-recalls": (
        lambda: sb.certify(*table(120, 0), norm="l1", random_state=0),
        lambda report: {
            "recalls": [[str(r.label), r.bound] for r in report.recalls],
            "rows": report.n_rows,
        },
    ),
    **{
        f"sparse-classifier-{norm}": (
            lambda norm=norm: sparse_classifier(norm),
            ask_sparse_classifier,
        )
        for norm in ("l1", "frobenius")
    },
    "sparse-fit": (lambda: sparse_fit("l1"), ask_wide_fit),
    "factored-fit": (lambda: sparse_fit("trace"), ask_wide_fit),
    "sparse-path": (
        lambda: sb.similarity_path(sparse.csr_array(X), y, norm="frobenius", lams=3),
        lambda path: {"A": [A.toarray().tolist() for A in path.A]},
    ),
    "certificate": (
        lambda: sb.certificates.from_predictions(y, np.where(X[:, 0] > 0, 1, -1)),
        ask_certificate,
    ),
    "adaptive-bound": (
        lambda: classifier("l21").bound(sb.Box(-1, 1), adaptive=True),
        ask_bound,
    ),
    "uniform-bound": (
        lambda: sb.bounds.uniform_bound(0.1, rademacher=average(), loss="zero-one"),
        ask_bound,
    ),
    "average": (average, ask_arrays("value", "stderr", "m", "n_draws", "binary")),
    "loss": (lambda: sb.bounds.Loss(low=0, high=2, lipschitz=3), ask_loss),
    "stumps": (lambda: sb.hypotheses.Stumps(), ask_class),
    "linear-ball": (lambda: sb.hypotheses.LinearBall(1, 2.0), ask_class),
    "kernel-ball": (lambda: sb.hypotheses.KernelBall(rbf_kernel, 2.0), ask_class),
    "finite-class": (lambda: sb.hypotheses.Finite([itemgetter((..., 0))]), ask_class),
    "fitted-class": (lambda: sb.hypotheses.Fitted(LogisticRegression()), ask_class),
}
