"""One run of each experiment: the code behind a few rows of a stored table."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from simbook import rademacher
from simbook.certification import CertifiedClassifier
from simbook.classifier import SimilarityClassifier
from simbook.domains import WithConstant
from simbook.norms import NORMS, get_norm
from simbook.similarity import signed_mean
from simbook.study import (
    METHODS,
    Split,
    choose,
    lifted,
    motif_domain,
    motif_split,
    similarity,
    split,
)
from simbook.support.matrices import features_used, with_constant

Row = dict[str, Any]

GAMMAS = (0.01, 0.03, 0.1)
#: What is given to CertifiedClassifier, which fits a copy. None is its default.
MODELS: dict[str, Any] = {
    "default": None,
    "SVC": make_pipeline(StandardScaler(), SVC(C=3)),
    "boosting": HistGradientBoostingClassifier(random_state=0),
}


def comparison_rows(name: str, seed: int) -> Iterator[Row]:
    """Tune, refit and test every method on one split."""
    raw = split(name, seed)
    data, seen = raw.standardised(), set(map(tuple, raw.X))
    is_new = np.array([tuple(row) not in seen for row in raw.X_test])
    for method, (fit, settings) in METHODS.items():
        setting = choose(fit, settings, data.X, data.y)
        model = fit(data.X, data.y, setting)
        wrong = model.predict(data.X_test) != data.y_test
        yield {
            "data": name,
            "seed": seed,
            "method": method,
            "setting": setting,
            "error": wrong.mean(),
            "new_share": is_new.mean(),
            "new_error": wrong[is_new].mean(),
            **(_inside(model, data) if method in NORMS else {}),
        }


def _inside(model: SimilarityClassifier, data: Split) -> Row:
    """Test the plain vote that stage two starts from, and count what is used."""
    vote = model.A_ @ signed_mean(with_constant(data.X), data.y)
    predicted = np.where(with_constant(data.X_test) @ vote > 0, 1, -1)
    return {
        "vote_error": np.mean(predicted != data.y_test),
        "landmarks": len(model.landmarks_),
        "features": np.sum(features_used(model.A_) < data.X.shape[1]),
    }


def certificate_row(name: str, seed: int, model: str) -> Row:
    """Certify one of ``MODELS`` on the raw training rows, and then test it.

    The seed fixes the held-out half too, which is the same for every model.
    """
    data = split(name, seed)
    clf = CertifiedClassifier(MODELS[model], delta=0.05, random_state=seed)
    clf.fit(data.X, data.y)
    return {
        "data": name,
        "seed": seed,
        "model": model,
        "bound": clf.bound_,
        "held_out_error": clf.certificate_.empirical,
        "error": data.test_error(clf),
        "constant": min(np.mean(data.y > 0), np.mean(data.y < 0)),
        "counted": clf.certificate_.m,
        "tested": len(data.y_test),
        "kernel": getattr(clf.estimator_, "kernel_", None),
    }


def kernel_row(seed: int, centres: int) -> Row:
    """On Letter, tune the kernel's γ, refit and test."""
    data, fit = split("letter", seed).standardised(), partial(lifted, centres=centres)
    gamma = choose(fit, GAMMAS, data.X, data.y)
    error = data.test_error(fit(data.X, data.y, gamma))
    return {"seed": seed, "centres": centres, "gamma": gamma, "error": error}


def motif_row(seed: int, longest: int, norm: str, share: float) -> Row:
    """Fit one norm at one share of ``lambda_max``, test it and bound its hinge risk."""
    data, domain = motif_split(longest, seed), motif_domain(longest)
    model = similarity(data.X, data.y, share, norm)
    bound = model.bound(domain, delta=0.05, adaptive=True)
    average = rademacher.estimate(
        with_constant(data.X),
        norm=norm,
        domain=WithConstant(domain),
        n_draws=100,
        random_state=seed,
    )
    d = data.X.shape[1]
    return {
        "seed": seed,
        "longest": longest,
        "norm": norm,
        "share": share,
        "d": d,
        "error": data.test_error(model),
        "kept": np.sum(features_used(model.A_) < d),
        "rademacher": average.value,
        "hinge": bound.terms["empirical"],
        "matrix_norm": get_norm(norm).value(model.A_),
        "bound": bound.value,
    }
