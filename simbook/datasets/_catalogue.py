"""The description of a real data set."""

import textwrap
from dataclasses import dataclass

from simbook.domains import Box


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
