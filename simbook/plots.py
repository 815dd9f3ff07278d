"""Figures in the style of the book.

The colours are Okabe and Ito's, which stay distinct under the common kinds of colour
blindness. Figures have an opaque white ground, so they read in any notebook theme. The
site's dark theme swaps their light and dark, and keeps their hues.
Nothing here changes Matplotlib's global settings.
"""

import math
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from scipy import sparse

from simbook.display.pictures import check_alt, take_picture
from simbook.support.matrices import Factored, Matrix, dense

__all__ = [
    "COLOURS",
    "NORM_COLOURS",
    "NORM_LABELS",
    "boundary",
    "matrix",
    "sample",
    "show",
    "subplots",
]

#: The palette, by name.
COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "yellow": "#F0E442",
    "black": "#000000",
    "grey": "#7F7F7F",
}

#: The colour that stands for each norm throughout the book.
NORM_COLOURS = {
    "l1": COLOURS["blue"],
    "frobenius": COLOURS["orange"],
    "l21": COLOURS["green"],
    "trace": COLOURS["purple"],
}

#: What each norm is called in a title or a legend.
#:
#: :meta hide-value:
NORM_LABELS = {
    "l1": "$L^1$",
    "frobenius": "Frobenius",
    "l21": "(2,1)",
    "trace": "trace",
}

_AXES_STYLE: dict[Any, Any] = {
    "axes.facecolor": "white",
    "axes.edgecolor": "#555555",
    "axes.labelcolor": "black",
    "axes.prop_cycle": plt.cycler(color=list(COLOURS.values())),
    "axes.spines.right": False,
    "axes.spines.top": False,
}

# A heat map has at most this many rows and columns, so that each is pixels wide.
_MOST_CELLS = 100
_MOST_NAMES = 25

_DIVERGING = LinearSegmentedColormap.from_list(
    "simbook", ["#003F66", COLOURS["blue"], "white", COLOURS["red"], "#7A3000"], N=255
)


def subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Figure, Any]:
    """Make a figure and its axes in the book's style and size.

    The figure is small in inches, so that its text is still legible on a phone.

    Parameters
    ----------
    nrows, ncols : int
        The grid of panels.
    **options
        ``figsize``, or any argument of ``Figure.subplots``, such as ``sharey``.

    Returns
    -------
    fig : Figure
    ax : Axes, or an array of them if there are several panels

    Examples
    --------
    >>> fig, (left, right) = sb.plots.subplots(1, 2)
    >>> len(fig.axes)
    2
    """
    width, row_height = {1: (5.2, 3.4), 2: (6.4, 3.0)}.get(ncols, (6.8, 2.5))
    height = row_height if nrows == 1 else 0.85 * row_height * nrows
    fig = plt.figure(
        figsize=options.pop("figsize", (width, height)),
        layout=options.pop("layout", "constrained"),
        facecolor="white",
    )
    with plt.rc_context(_AXES_STYLE):
        return fig, fig.subplots(nrows, ncols, **options)


def sample(
    ax: Axes, X: ArrayLike, y: ArrayLike, *, legend: bool = True, **style: Any
) -> Axes:
    """Draw a labelled sample in the plane, with one scale on both axes.

    Positive examples are blue discs and negative ones orange triangles.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    X : array of shape (m, 2)
        One point in each row.
    y : array of shape (m,)
        Labels in {-1, +1}.
    legend : bool
        Whether to add a legend.
    **style
        Passed to ``Axes.scatter``, for example ``s`` or ``alpha``.

    Returns
    -------
    ax : Axes

    Examples
    --------
    >>> fig, ax = sb.plots.subplots()
    >>> sb.plots.sample(ax, [[0, 1], [1, 0]], [1, -1]).get_xlabel()
    '$x^1$'
    """
    points, labels = np.asarray(X, dtype=float), np.asarray(y)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(
            f"X must have shape (m, 2) to be drawn, but has shape {points.shape}. "
            "Choose two features, as in X[:, :2]."
        )
    if labels.shape != (len(points),) or not np.isin(labels, (-1, 1)).all():
        raise ValueError(
            f"y must hold one label, -1 or +1, for each of the {len(points)} rows of X."
        )
    for label, name, marker, colour in [
        (1, "$y=+1$", "o", COLOURS["blue"]),
        (-1, "$y=-1$", "^", COLOURS["orange"]),
    ]:
        look = {"s": 24, "edgecolors": "white", "linewidths": 0.4, "label": name}
        look |= {"marker": marker, "color": colour, **style}
        ax.scatter(*points[labels == label].T, **look)  # type: ignore[arg-type]
    ax.set(xlabel="$x^1$", ylabel="$x^2$", aspect="equal")
    if legend:
        ax.legend(fontsize="small", handletextpad=0.2)
    return ax


def boundary(
    ax: Axes,
    coef: ArrayLike,
    intercept: float = 0.0,
    *,
    margins: bool = False,
    **style: Any,
) -> Axes:
    """Draw the line on which ``coef @ x + intercept`` is zero.

    Draw the sample first: the limits of the axes are left as they are. If ``coef`` is
    zero there is no such line, and nothing is drawn. On logarithmic axes the line is a
    curve, so set the scales first too.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    coef : array of shape (2,) or (1, 2)
        The weights of the two features.
    intercept : float
        The constant that is added to the weighted sum.
    margins : bool
        Whether to add dashed lines where the function is -1 and +1.
    **style
        Passed to the line, for example ``color`` or ``label``.

    Returns
    -------
    ax : Axes

    Examples
    --------
    >>> fig, ax = sb.plots.subplots()
    >>> len(sb.plots.boundary(ax, [1.0, -1.0], margins=True).lines)
    3
    """
    w = np.ravel(np.asarray(coef, dtype=float))
    if w.shape != (2,) or not np.isfinite(w).all():
        raise ValueError(f"coef must be two finite numbers to be drawn, but is {w}.")
    if not w.any():
        return ax
    offset = np.asarray(intercept).item()
    direction = np.array([-w[1], w[0]]) / np.linalg.norm(w)
    solid = {"color": "black", "linewidth": 1.4}
    solid |= normalize_kwargs(style, Line2D)
    dashed = solid | {"linestyle": "--", "linewidth": 0.8, "label": None}
    levels = {0: solid, -1: dashed, 1: dashed} if margins else {0: solid}
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    for level, look in levels.items():
        if ax.get_xscale() == ax.get_yscale() == "linear":
            point = (level - offset) * w / (w @ w)
            ax.axline(tuple(point), tuple(point + direction), **look)  # type: ignore[arg-type]
        else:
            ax.plot(*_points_in_view(ax, w, level - offset).T, **look)  # type: ignore[arg-type]
    return ax


def _points_in_view(ax: Axes, w: np.ndarray, level: float) -> np.ndarray:
    """Points at which ``w @ x == level``, close together on any scale of the axes."""
    diagonal = np.linspace([0, 0], [1, 1], 400)
    x, y = (ax.transAxes - ax.transData).transform(diagonal).T
    parts = []
    if w[1]:
        parts.append(np.column_stack([x, (level - w[0] * x) / w[1]]))
    if w[0]:
        parts.append(np.column_stack([(level - w[1] * y) / w[0], y]))
    points = np.vstack(parts)
    return points[np.argsort(points @ [-w[1], w[0]])]


def matrix(
    ax: Axes,
    A: Matrix,
    *,
    names: Sequence[str] | None = None,
    limit: float | None = None,
    colourbar: bool = True,
) -> Axes:
    """Draw a matrix as a heat map: negative blue, zero white, positive red.

    Rows and columns are counted from 1, as in the formulas. If there are over 100, a
    cell would be too small to see. Then those that are all zero are left out, and of
    the rest the 100 longest are drawn, in their order. The axis says how many.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    A : array, sparse array or Factored, of shape (n, d)
        The matrix, such as a fitted classifier's ``A_``.
    names : sequence of str, optional
        A name for each column, and so for each row of a square matrix. To leave room
        for them, 25 takes the place of 100 above.
    limit : float, optional
        The colours span ``[-limit, limit]``. By default it is the largest absolute
        entry drawn. Give several panels one limit to compare them.
    colourbar : bool
        Whether to add the scale.

    Returns
    -------
    ax : Axes

    Examples
    --------
    >>> fig, ax = sb.plots.subplots()
    >>> ax = sb.plots.matrix(ax, [[2.0, 0.0], [0.0, -1.0]], names=["age", "dose"])
    >>> ax.images[0].get_clim()
    (-2.0, 2.0)
    """
    if not isinstance(A, Factored):
        A = (
            sparse.csr_array(A, dtype=float)
            if sparse.issparse(A)
            else np.array(A, float)
        )
    stored = A.core if isinstance(A, Factored) else A.data  # an array's is all of it
    if len(A.shape) != 2 or 0 in A.shape or not np.isfinite(stored).all():
        raise ValueError(
            "A must be a non-empty matrix of finite numbers; "
            f"received an array of shape {A.shape}."
        )
    n, d = A.shape
    if names is not None and len(names := list(names)) != d:
        raise ValueError(
            f"Give one name for each of the {d} columns of A, not {len(names)}. A "
            "classifier with an intercept has a last, constant feature: name it too."
        )
    most = _MOST_CELLS if names is None else _MOST_NAMES
    rows, columns = _longest_rows(A, most), _longest_rows(A.T, most)
    if isinstance(A, Factored):
        entries = dense(A.factors[rows]) @ A.core @ dense(A.factors[columns]).T
    else:
        entries = dense(A[rows][:, columns])
    if limit is None:
        limit = float(np.abs(entries).max()) or 1.0
    if not limit > 0:
        raise ValueError(f"limit must be positive, but is {limit}.")
    extent = (0.5, len(columns) + 0.5, len(rows) + 0.5, 0.5)
    image = ax.imshow(entries, _DIVERGING, vmin=-limit, vmax=limit, extent=extent)
    ax.spines[:].set_visible(True)
    _label_places(ax.xaxis, "column", columns, d, names)
    _label_places(ax.yaxis, "row", rows, n, names if n == d else None)
    if colourbar:
        bar = ax.inset_axes((1.04, 0.0, 0.05, 1.0))
        ax.figure.colorbar(image, cax=bar, ticks=MaxNLocator(4, symmetric=True))
        bar.tick_params(labelsize="small")
    return ax


def _longest_rows(A: Matrix, most: int) -> np.ndarray:
    """The places of all rows, or if they are too many, of the longest non-zero ones."""
    if A.shape[0] <= most:
        return np.arange(A.shape[0])
    if isinstance(A, Factored):
        gram = A.core @ dense(A.factors.T @ A.factors) @ A.core
        squares = (A.factors * (A.factors @ gram)).sum(axis=1)
    else:
        squares = (A * A).sum(axis=1)
    count = min(np.count_nonzero(squares), most) or most
    return np.sort(np.argsort(-squares, kind="stable")[:count])


def _label_places(
    axis: Axis, noun: str, places: np.ndarray, total: int, names: Sequence[str] | None
) -> None:
    """Mark the rows or the columns that are drawn, by name or by number."""
    count = len(places)
    if count < total:
        axis.set_label_text(f"{count} of {total:,} {noun}s")
    elif names is None:
        axis.set_label_text(noun)
        axis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        return
    ticks = range(0, count, 1 if names else math.ceil(count / 10))
    texts = [str(names[k] if names else k + 1) for k in places[ticks]]
    axis.set_ticks(
        [tick + 1 for tick in ticks],
        [text if len(text) <= 24 else f"{text[:12]}…{text[-11:]}" for text in texts],
        rotation=90 if noun == "column" else 0,
        fontsize="small" if len(ticks) <= 12 else "x-small",
        parse_math=False,
    )


def show(fig: Figure, *, alt: str) -> None:
    """Display a figure in a notebook as a compact PNG, and close it.

    After ``%config InlineBackend.figure_formats = ["svg"]`` or ``["pdf"]``, the output
    holds that format too, and a figure of ``sb.explore`` has a link to save it.

    Parameters
    ----------
    fig : Figure
        The finished figure.
    alt : str
        What the picture shows, for a reader who cannot see it.

    Examples
    --------
    >>> fig, ax = sb.plots.subplots()
    >>> sb.plots.show(fig, alt="Empty axes.")  # doctest: +ELLIPSIS
    {'image/png': ..., 'text/plain': 'Figure: Empty axes.'}
    """
    check_alt(alt)
    picture = take_picture(fig, "png")
    display(
        {"image/png": picture.base64, "text/plain": f"Figure: {alt}"} | picture.vectors,
        metadata={"image/png": {"alt": alt, "width": picture.width}},
        raw=True,
    )
