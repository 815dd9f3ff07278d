"""The steps of :func:`certify`, in the order that keeps its bounds true."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from simbook import certificates, rademacher
from simbook.certificates import Certificate
from simbook.certification import safeguards, summary
from simbook.certification.counting import split_table
from simbook.certification.ladder._model import Model, learn_encoder
from simbook.certification.ladder._report import CertifiedModel, Report
from simbook.certification.new_rows import learn_profile
from simbook.certification.rows import read_cells
from simbook.domains import Ball
from simbook.norms import Norm, get_norm
from simbook.similarity import hinge_loss
from simbook.solvers import two_stages
from simbook.solvers.tuning import choose_lam
from simbook.support import checks
from simbook.support.checks import Array, Seed
from simbook.support.labels import class_labels, misaligned, two_classes
from simbook.support.matrices import unit
from simbook.support.progress import clock
from simbook.tables import doubts
from simbook.tables.frames import as_table, column_names

FEWEST_ROWS = 20

#: A bound for one classifier, as a function of the counted rows, their signs and δ.
Rung = Callable[..., Certificate]
#: Applies a rung to the counted rows, with this δ.
Count = Callable[[Rung, float], Certificate]


def certify(
    X: Any,
    y: Any,
    *,
    norm: str | Norm = "frobenius",
    delta: float = 0.05,
    random_state: Seed = None,
    strict: bool = True,
) -> Report:
    """Train a classifier on raw data, and bound its error rate on new rows.

    The rows are shuffled and cut in two. The first half fixes the encoding and λ, and
    every bound counts the second half. The report holds three models, each with a
    bound of its own:

    ``report.holdout.model``
        The paper's classifier fitted to the first half. Its bound is nearly always
        the least of the three.
    ``report.unrounded.model``
        The paper's classifier fitted to every row. Its bound is usually the largest.
    ``report.model``
        A compromise, and **not the paper's classifier**: the second model rounded to
        a lattice around the first, with the bound of
        :func:`simbook.certificates.rounded`. The lattice point is picked to keep
        ``report.bound`` within twice the hold-out bound, if any can. With a few
        hundred rows that often allows only a small step from the hold-out model;
        ``report.progress`` says how far it went.

    If the rows are independent draws from one distribution, then ``report.bound`` is
    below the error rate of ``report.model`` with probability at most ``delta``, and
    likewise for the other two. That is :book:`Theorem 9.14 <09c-certify#theorem-9-14>`,
    a promise about one call: to keep the best of n calls, with other norms, columns or
    seeds, pass ``delta / n``.

    Parameters
    ----------
    X : DataFrame or array of shape (m, d)
        Raw features, at least 20 rows: do not scale, fill in, select or resample them
        first. They are read as :class:`simbook.TableEncoder` reads them: a column holds
        numbers if most of its values are, unless a categorical dtype declares them to
        be codes. NaN, None, infinity, "", "?" and "NA" are missing values.
    y : array of shape (m,)
        Any two labels, matched to the rows by position.
    norm : str or Norm
        The penalty on the similarity matrix: "l1", "frobenius", "l21", "trace", or a
        norm of your own.
    delta : float
        The largest probability with which a bound may fail.
    random_state : int, Generator or None
        Seeds the shuffle. By default each call draws a fresh one, which is valid for
        rows in any order. A seed makes the result repeatable: choose it before you
        see any result, and only if the rows have not been sorted by their values.
    strict : bool
        Whether to act on :book:`the checks <09c-certify#what-is-checked>`. The bounds
        are then widened if repeated rows may be copies. An id that repeats, or indexes
        in different orders, are refused, and the models refuse new rows that are
        plainly unlike the old. False turns each of these into a note or a warning.

    Returns
    -------
    Report
        The models and their bounds. Print it for an account in words.

    Examples
    --------
    >>> import numpy as np
    >>> import simbook as sb
    >>> X = np.random.default_rng(1).normal(size=(2000, 3))
    >>> y = np.where(X[:, 0] > 0.5, "tall", "short")
    >>> report = sb.certify(X, y, random_state=0)
    >>> report.bound < 0.05
    True
    >>> report.model.predict([[2.0, 0.0, 0.0], [-1.0, None, 1.0]]).tolist()
    ['tall', 'short']
    """
    norm, delta, table = get_norm(norm), checks.delta(delta), as_table(X)
    if len(table) < FEWEST_ROWS:
        raise ValueError(
            f"certify needs at least {FEWEST_ROWS} rows, half to learn from and half "
            f"to count errors on; got {len(table)}. A useful bound takes a few hundred."
        )
    labels, cells = class_labels(y, "y", len(table), any_two=True), read_cells(table)
    classes = two_classes(labels, "Use CertifiedClassifier, which takes any number.")
    faults = [*misaligned(X=X, y=y), *safeguards.repeated_ids(cells)]
    notes = safeguards.refuse(faults, strict)
    split = split_table(cells, labels, None, 0.5, random_state)
    signs = np.where(labels == classes[1], 1.0, -1.0)

    # All that the bounds take as fixed in advance is learnt from the first half.
    encoder = learn_encoder(table.iloc[split.learning])
    features = encoder.transform(table)
    X1, y1 = features[split.learning], signs[split.learning]
    with clock("Trying values of λ"):
        lam = choose_lam(X1, y1, norm, folds=3).lam
    with clock("Fitting the first half"):
        half_fit = two_stages(X1, y1, norm, lam).coef
        lattice = learn_lattice(half_fit, X1)

    # From here on every row may be used, and the bounds count the second half.
    with clock("Fitting all the rows"):
        full_fit = two_stages(features, signs, norm, lam).coef
    counting = split if strict else split.trusting()

    def count(rung: Rung, delta: float) -> Certificate:
        return counting.weakest(
            lambda rows: rung(features[rows], signs[rows], delta=delta)
        )

    holdout = count(partial(certificates.holdout, half_fit), delta)
    _, constant_error = counting.guessing()
    limit = min(2 * holdout.value, (holdout.value + constant_error) / 2)
    with clock("Working out the bounds"):
        rounding = round_to_lattice(full_fit, lattice, count, limit, delta)
        rungs = []
        for rung in _lower_rungs(full_fit, half_fit, norm, lam):
            with suppress(NotImplementedError):  # a custom norm may lack rungs 0 and 1
                rungs.append(count(rung, delta))
    ladder = {rung.name: rung for rung in [*rungs, rounding.certificate, holdout]}

    wrong = (features @ half_fit > 0) != (signs > 0)
    notes += summary.on_repeats(split, wrong, delta, strict)
    notes += safeguards.notes(cells, split, random_state)
    notes += doubts.on_columns(encoder.columns, table)
    if not full_fit.any():
        notes.append(
            "On all the rows the method learns the zero classifier: the signed mean "
            "is too small for it to find a direction."
        )
    profile = learn_profile(table, cells, split)

    def model(coef: Array) -> Model:
        return Model(coef[None, :], classes, encoder, column_names(X), profile, strict)

    return Report(
        model=model(rounding.coef),
        bound=rounding.certificate.value,
        holdout=CertifiedModel(model(half_fit), holdout.value),
        unrounded=CertifiedModel(model(full_fit), min(ladder["learnt prior"].value, 1)),
        ladder=ladder,
        delta=delta,
        constant_error=constant_error,
        progress=rounding.progress,
        lam=lam,
        n_rows=len(table),
        notes=tuple(notes),
        recalls=counting.recalls(wrong, delta),
    )


def _lower_rungs(coef: Array, prior: Array, norm: Norm, lam: float) -> list[Rung]:
    """Return rungs 0 to 6 for the unrounded fit, as functions of the counted rows."""
    d, ball = len(coef), Ball(1.0)

    def from_hinge(rung: Rung, X: Array, y: Array, delta: float) -> Certificate:
        average = rademacher.upper_bound(m=len(y), d=d, norm=norm, domain=ball)
        size = rademacher.x_star(norm=norm, domain=ball, d=d)
        loss, m = hinge_loss(coef, X, y), len(y)
        return rung(loss, rademacher=average, x_star=size, m=m, lam=lam, delta=delta)

    return [
        partial(from_hinge, certificates.paper),
        partial(from_hinge, certificates.sharpened),
        partial(certificates.ramp, coef),
        partial(certificates.pac_bayes, coef),
        partial(certificates.shifted_threshold, coef),
        partial(certificates.learnt_prior, coef, prior=prior),
        partial(certificates.occam, coef),
    ]


# Rung 7 holds for every point of a lattice at once. So only learn_lattice bears on the
# truth of the bound: the search for a good point may use any row in any way.

# The spacings, in units of 1/√m for m first rows. They share δ equally.
SPACINGS = (4.0, 2.0, 1.0, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
ENOUGH_PROGRESS = 0.5


@dataclass(frozen=True, eq=False)
class Lattice:
    """The points ``centre + spacing * basis @ moves``, for whole numbers ``moves``.

    The basis is the principal axes of the first rows, scaled so that the distance
    between two classifiers' coordinates is the root mean square difference of their
    scores on those rows. ``to_coordinates`` is its left inverse.
    """

    centre: Array
    basis: Array
    to_coordinates: Array
    spacings: Array


@dataclass(frozen=True, eq=False)
class Rounding:
    """A point of the lattice, and the share of the distance to its target it saves."""

    coef: Array
    certificate: Certificate
    progress: float


def learn_lattice(coef: Array, X: Array) -> Lattice:
    """Centre a lattice on the direction of ``coef``, using the first rows ``X``."""
    _, spreads, axes = np.linalg.svd(X / np.sqrt(len(X)), full_matrices=False)
    seen = spreads > 1e-6 * spreads[0]
    spreads, axes = spreads[seen], axes[seen]
    to_coordinates = spreads[:, None] * axes
    centre = coef / (np.linalg.norm(to_coordinates @ coef) or 1.0)
    spacings = np.array(SPACINGS) / np.sqrt(len(X))
    return Lattice(centre, axes.T / spreads, to_coordinates, spacings)


def round_to_lattice(
    target: Array, lattice: Lattice, count: Count, limit: float, delta: float
) -> Rounding:
    """Move from the centre towards ``target`` as far as the bound can afford.

    Among the points whose bound is at most ``limit``, take the one with the most
    progress; past ``ENOUGH_PROGRESS``, take the least bound. If none is within the
    limit, take the least bound among those that make any progress at all.
    """

    def assess(spacing: float, moves: Array, progress: float) -> Rounding:
        centre, basis = lattice.centre, spacing * lattice.basis
        rung = partial(certificates.rounded, moves, centre=centre, basis=basis)
        certificate = count(rung, delta / len(SPACINGS))
        coef = centre + basis @ moves
        return Rounding(coef, replace(certificate, delta=delta), progress)

    def preference(point: Rounding) -> tuple[float, float, float]:
        bound = point.certificate.value
        return max(bound, limit), -min(point.progress, ENOUGH_PROGRESS), bound

    to_coordinates = lattice.to_coordinates
    offset = unit(to_coordinates @ target) - to_coordinates @ lattice.centre
    points = [assess(*candidate) for candidate in _candidates(offset, lattice.spacings)]
    if points and target.any():
        return min(points, key=preference)
    return assess(lattice.spacings[0], np.zeros(len(offset)), 0.0)


def _candidates(offset: Array, spacings: Array) -> Iterator[tuple[float, Array, float]]:
    """Round ``offset`` at each spacing, keeping only its few largest coordinates."""
    ranks = np.argsort(np.argsort(-np.abs(offset)))
    for spacing in spacings:
        nearest = np.round(offset / spacing)
        if not nearest.any():
            continue
        sizes = np.geomspace(1, np.count_nonzero(nearest), 12).round()
        for size in np.unique(sizes):
            moves = np.where(ranks < size, nearest, 0.0)
            left = np.linalg.norm(offset - spacing * moves) / np.linalg.norm(offset)
            yield spacing, moves, float(1 - left)
