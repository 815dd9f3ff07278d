"""Eight real data sets that ship with the package."""

import gzip
import textwrap
import tomllib
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from simbook.domains import Box

_DATA = files("simbook.datasets") / "data"
_CATALOGUE = tomllib.loads((_DATA / "catalogue.toml").read_text("utf-8"))
#: The names that :func:`load` and :func:`info` accept.
NAMES: tuple[str, ...] = tuple(_CATALOGUE)


@dataclass(frozen=True, repr=False)
class DatasetInfo:
    """What a real data set holds and where it comes from. Print it to read it.

    :func:`info` returns one for each set of :book:`Chapter 10 <10-real-data>`.

    Attributes
    ----------
    name : str
        The name to give to :func:`load`.
    description : str
        What an example is.
    feature_names : tuple of str
        One name for each column of ``X``.
    classes : tuple of str
        What the labels -1 and +1 mean, in that order.
    domain : Box or None
        A box that holds every possible example, where the definition of the
        features gives one. It is never read off the rows, so a bound may use it.
    credit : str
        The creators and the original source.
    licence : str
        The terms on which the data may be shared.
    changes : str
        How our copy differs from the original, apart from its labels and names.

    Examples
    --------
    >>> sb.datasets.info("letter").classes
    ('A-M', 'N-Z')
    """

    name: str
    description: str
    feature_names: tuple[str, ...]
    classes: tuple[str, str]
    domain: Box | None
    credit: str
    licence: str
    changes: str

    def __repr__(self) -> str:
        names = self.feature_names
        shown = names if len(names) <= 10 else (*names[:3], "...", names[-1])
        fields = {
            "features": f"{len(names)}: {', '.join(shown)}",
            "classes": f"-1 is {self.classes[0]}, +1 is {self.classes[1]}",
            "domain": "not known beforehand" if self.domain is None else self.domain,
            "credit": self.credit,
            "licence": self.licence,
            "changes": self.changes,
        }
        lines = [_wrap(f"{self.name}: {self.description}", indent=2)]
        lines += [
            _wrap(f"  {key:<10}{text}", indent=12) for key, text in fields.items()
        ]
        return "\n".join(lines)


def _wrap(text: str, indent: int) -> str:
    return textwrap.fill(
        text,
        width=76,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def load(name: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return a real data set, with no download and no scaling.

    The rows keep the order of their source, which is not always random, so shuffle
    them before you split them. :book:`Chapter 10 <10-real-data#eight-data-sets>`
    introduces the sets.

    Parameters
    ----------
    name : str
        One of ``"breast"``, ``"ionosphere"``, ``"wdbc"``, ``"spambase"``,
        ``"splice"``, ``"letter"``, ``"shuttle"`` and ``"fashion"``.

    Returns
    -------
    X : ndarray of shape (m, d)
        The raw features.
    y : ndarray of shape (m,)
        The labels, -1 or +1. :func:`info` says what they mean.

    Examples
    --------
    >>> X, y = sb.datasets.load("breast")
    >>> X.shape, int((y == 1).sum())
    ((683, 9), 239)
    """
    table = np.loadtxt(_lines(name)[1:], delimiter=",")
    return table[:, :-1].copy(), table[:, -1].copy()


def info(name: str) -> DatasetInfo:
    """Describe a real data set: features, classes, domain, credit and licence.

    The :book:`data credits <data-credits>` give the same facts for all eight.

    Parameters
    ----------
    name : str
        A name that :func:`load` accepts.

    Returns
    -------
    DatasetInfo
        The description, which prints as text.

    Examples
    --------
    >>> breast = sb.datasets.info("breast")
    >>> breast.classes, breast.feature_names[0]
    (('benign', 'malignant'), 'clump thickness')
    >>> sb.datasets.info("wdbc").domain is None
    True
    """
    features, entry = _lines(name)[0].split(",")[:-1], dict(_CATALOGUE[name])
    domain = Box(*entry.pop("range")) if "range" in entry else None
    entry["classes"] = tuple(entry["classes"])
    return DatasetInfo(name, feature_names=tuple(features), domain=domain, **entry)


def _lines(name: str) -> list[str]:
    """Return a set's file: a header, then one example a line with its label last."""
    if name not in NAMES:
        raise ValueError(
            f"There is no data set called {name!r}. Choose from {', '.join(NAMES)}, "
            "or read a file of your own with simbook.datasets.read."
        )
    packed = (_DATA / f"{name}.csv.gz").read_bytes()
    return gzip.decompress(packed).decode("ascii").splitlines()
