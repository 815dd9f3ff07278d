"""What a certified model promises, in words, as plain text and as HTML."""

from collections.abc import Sequence
from html import escape
from textwrap import fill

from simbook.certificates import Certificate
from simbook.certificates.formulas import Flags
from simbook.certification.counting import Recall, Split
from simbook.results import round_down, round_up

#: A title, and the text that follows it.
Paragraph = tuple[str, str]

WIDTH = 76
#: A class is rare if it has less than this much of an equal share of the rows.
RARE = 0.4


class Summary(str):
    """Text, which a notebook shows as HTML."""

    html: str

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


def summarise(paragraphs: Sequence[Paragraph], closing_html: str = "") -> Summary:
    """Lay out the paragraphs. They are escaped, but ``closing_html`` is not."""
    summary = Summary("\n\n".join(fill(". ".join(each), WIDTH) for each in paragraphs))
    body = "".join(
        f"<p><strong>{escape(title)}.</strong> {escape(text)}</p>"
        for title, text in paragraphs
    )
    # The classes stop MathJax from reading dollar signs in a label as mathematics.
    summary.html = (
        f'<div class="tex2jax_ignore mathjax_ignore">{body}{closing_html}</div>'
    )
    return summary


def confidence(delta: float) -> str:
    if delta < 1e-6:
        return f"confidence 1 - {delta:g}"
    return f"{100 * max(1 - delta, 0):.8g}% confidence"


def listed(items: Sequence[str], most: int = 5) -> str:
    """Join the first few items, and say how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def guarantee(
    found: Certificate, model: str, split: Split, used: int | None
) -> Paragraph:
    """State the promise, and the count that it rests on.

    ``used`` is the number of learning rows that the model took, if it says.
    """
    given = len(split.learning)
    learnt = f"{given:,} rows"
    if used is not None and used < given:
        learnt = f"{used:,} rows, picked at random from {given:,}"
    if split.groups is not None:
        where = "a row picked at random from a new group"
        evidence = (
            f"{learnt} in {len(set(split.groups[split.learning])):,} groups, and its "
            f"mean error rate over {found.m:,} other groups is {found.empirical:.3f}. "
            "Each group counts once, whatever its size."
        )
    else:
        where = "new rows"
        evidence = f"{learnt}, and {errors(found, len(split.held_out))}."
    return "Guarantee", (
        f"With {confidence(found.delta)}, the error rate on {where} is at most "
        f"{round_up(found.value)}. The model, {model}, learnt from {evidence}"
    )


def errors(found: Certificate, n_held_out: int) -> str:
    count = f"errs on {round(found.empirical * found.m):,} of"
    if found.m == n_held_out:
        return f"{count} the other {found.m:,} ({found.empirical:.3f})"
    if found.m == 0:
        return f"none of the other {n_held_out:,} can be counted"
    return f"{count} the {found.m:,} others that were counted ({found.empirical:.3f})"


def against_guessing(bound: float, split: Split) -> Paragraph:
    label, error = split.guessing()
    rows = "these rows" if split.groups is None else "a group's rows, on average"
    if split.fresh is not None and error < split.trusting().guessing()[1]:
        rows += ", when repeats count once"
    return compare(bound, error, f"Always answering {label!r}", rows)


def compare(bound: float, error: float, guess: str, rows: str) -> Paragraph:
    verdict = "beats" if bound < error else "does not beat"
    text = f"{guess} errs on {error:.3f} of {rows}. The guarantee {verdict} that."
    return "Against guessing", text


def on_recall(
    recalls: Sequence[Recall], delta: float, grouped: bool
) -> list[Paragraph]:
    """Speak of the classes that are rare, the worst served first."""
    rare = [recall for recall in recalls if recall.share < RARE / len(recalls)]
    if not rare:
        return []
    parts = [
        f"{round_down(r.bound)} for {r.label!r} ({100 * r.share:.2g}% of the rows; "
        f"{r.found:,} of {r.counted:,} held-out rows found)"
        for r in sorted(rare, key=lambda recall: recall.bound)
    ]
    meaning = "the share of a class's rows that the model finds"
    if grouped:
        meaning += ", averaged over the new groups that have the class"
    text = (
        f"A small error rate can hide a rare class. Recall is {meaning}. With "
        f"{confidence(delta)} it is at least {listed(parts)}. To quote this together "
        f"with the error rate, claim {confidence(2 * delta)}."
    )
    return [("Recall", text)]


def on_repeats(split: Split, wrong: Flags, delta: float, strict: bool) -> list[str]:
    """Say what was done about repeated rows, and what that assumes."""
    if not split.repeats:
        return []
    said = (
        f"{split.repeats:,} of the {len(split.held_out):,} held-out rows repeat a "
        "learning row"
    )
    cure = "keep one row for each case, or give CertifiedClassifier.fit groups=."
    if split.fresh is None:
        return [
            f"{said}. The columns take few enough values for chance to explain that, "
            "so the bounds assume that these are different cases. If they are copies, "
            f"the bounds are too small: {cure}"
        ]
    said += ", which chance does not explain"
    if not strict:
        return [
            f"{said}. With strict=False they count as different cases. If they are "
            f"copies, the bounds are too small: {cure}"
        ]
    bound = split.trusting().bound(wrong, delta).value
    recalls = split.trusting().recalls(wrong, delta)
    each = listed([f"{round_down(r.bound)} for {r.label!r}" for r in recalls])
    return [
        f"{said}. So the bounds are made to hold whether the repeats are all copies or "
        "all different cases. That assumes that, within a class, the number of copies "
        "does not depend on the row. If they are different cases, the error rate is at "
        f"most {round_up(bound)}, and the recalls are at least {each}: strict=False "
        f"gives those bounds. If they are copies, {cure}"
    ]


def assumptions(grouped: bool, weighted: bool = False) -> Paragraph:
    units = "groups" if grouped else "rows"
    weights = " The weights served only in learning: the bounds are unweighted."
    return "Assumptions", (
        f"The {units} are independent draws from the distribution that new {units} "
        "will come from. Any scaling, selecting, resampling or tuning was done inside "
        "the estimator. If this fit is the best of n tries, the chance that it fails "
        f"is up to n times larger.{weights * weighted}"
    )
