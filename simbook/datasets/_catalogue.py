"""Who made each real data set, what it holds and what we changed."""

import textwrap
from dataclasses import dataclass

from simbook.domains import Box

_UCI = "UCI Machine Learning Repository, https://doi.org/10.24432/"
_CC_BY = "CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"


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


# The names of the features are in each file, and info fills them in.
_SETS = [
    DatasetInfo(
        name="breast",
        feature_names=(),
        description="Nine properties of a sample of breast cells, each graded 1 to 10.",
        classes=("benign", "malignant"),
        domain=Box(1.0, 10.0),
        credit=f"W. Wolberg, Breast Cancer Wisconsin (Original), {_UCI}C5HP4Z",
        licence=_CC_BY,
        changes=(
            "We dropped the sample code number and the 16 rows with a missing value."
        ),
    ),
    DatasetInfo(
        name="ionosphere",
        feature_names=(),
        description=(
            "Radar returns from the ionosphere, two numbers for each of 17 pulses. "
            "Every value lies between -1 and 1, but we found no promise of that in "
            "the description of the data, so we declare no domain."
        ),
        classes=("bad", "good"),
        domain=None,
        credit=(
            f"V. Sigillito, S. Wing, L. Hutton and K. Baker, Ionosphere, {_UCI}C5W01B"
        ),
        licence=_CC_BY,
        changes="None to the features. The second is always zero, and we kept it.",
    ),
    DatasetInfo(
        name="wdbc",
        feature_names=(),
        description="Sizes, shapes and textures of cell nuclei from a breast mass.",
        classes=("benign", "malignant"),
        domain=None,
        credit=(
            "W. Wolberg, O. Mangasarian, N. Street and W. Street, "
            f"Breast Cancer Wisconsin (Diagnostic), {_UCI}C5DW2B"
        ),
        licence=_CC_BY,
        changes="We used scikit-learn's copy, which has no ID column.",
    ),
    DatasetInfo(
        name="spambase",
        feature_names=(),
        description=(
            "Emails, as 54 percentages of words and characters and three lengths of "
            "runs of capital letters. The lengths have no upper limit."
        ),
        classes=("not spam", "spam"),
        domain=None,
        credit=(
            f"M. Hopkins, E. Reeber, G. Forman and J. Suermondt, Spambase, {_UCI}C53G6X"
        ),
        licence=_CC_BY,
        changes="None to the features.",
    ),
    DatasetInfo(
        name="splice",
        feature_names=(),
        description=(
            "Stretches of 60 bases of primate DNA. Each base is three bits, for A, C "
            "and G; all three are zero for T."
        ),
        classes=("no junction", "junction"),
        domain=Box(0.0, 1.0),
        credit=(
            "G. Towell, M. Noordewier and J. Shavlik (donors), Molecular Biology "
            f"(Splice-junction Gene Sequences), {_UCI}C5M888"
        ),
        licence=_CC_BY,
        changes=(
            "We used Ross King's Statlog version, which codes the bases as bits and "
            "keeps 3186 of the 3190 sequences. We merged the two kinds of junction "
            "into one class."
        ),
    ),
    DatasetInfo(
        name="letter",
        feature_names=(),
        description=(
            "Moments and edge counts of distorted capital letters, scaled by their "
            "creator to whole numbers from 0 to 15."
        ),
        classes=("A-M", "N-Z"),
        domain=Box(0.0, 15.0),
        credit=f"D. Slate, Letter Recognition, {_UCI}C5ZP40",
        licence=_CC_BY,
        changes="We merged the 26 letters into the two halves of the alphabet.",
    ),
    DatasetInfo(
        name="shuttle",
        feature_names=(),
        description="Nine numerical readings from a shuttle, in one of seven states.",
        classes=("other", "Rad.Flow"),
        domain=None,
        credit=f"J. Catlett and the Statlog project, Statlog (Shuttle), {_UCI}C5WS31",
        licence=_CC_BY,
        changes=(
            "We kept all 58000 rows in one table and merged the six states other "
            "than Rad.Flow into one class."
        ),
    ),
    DatasetInfo(
        name="fashion",
        feature_names=(),
        description="Shoes, as 28 by 28 grey levels from 0 to 255, row by row.",
        classes=("sneaker", "ankle boot"),
        domain=Box(0.0, 255.0),
        credit=(
            "H. Xiao, K. Rasul and R. Vollgraf, Fashion-MNIST, arXiv:1708.07747, "
            "https://github.com/zalandoresearch/fashion-mnist"
        ),
        licence="MIT, copyright 2017 Zalando SE",
        changes="We kept only the sneakers and ankle boots of the test file.",
    ),
]
CATALOGUE = {entry.name: entry for entry in _SETS}
