import base64
import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image
from scipy import sparse

from simbook import NORMS, plots
from simbook.display.pictures import PALETTE_SIZE, reduce_colours
from simbook.support.matrices import Factored

X = np.array([[0.0, 1.0], [2.0, 3.0], [4.0, -1.0]])


@pytest.fixture
def ax():
    fig, ax = plots.subplots()
    yield ax
    plt.close(fig)


@pytest.fixture
def shown(monkeypatch):
    calls = []
    monkeypatch.setattr(
        plots, "display", lambda data, **rest: calls.append((data, rest))
    )
    return calls


def pixels(bundle):
    image = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    return np.asarray(image.convert("RGBA")).astype(int)


def test_style_leaves_the_global_settings_alone(ax):
    assert ax.plot([0, 1])[0].get_color() == plots.COLOURS["blue"]
    assert not ax.spines["top"].get_visible()
    assert plt.rcParams["axes.spines.top"]


def test_classes_differ_in_shape_and_in_colour(ax):
    positive, negative = plots.sample(ax, X, [1, -1, 1]).collections
    np.testing.assert_array_equal(positive.get_offsets(), X[[0, 2]])
    np.testing.assert_array_equal(negative.get_offsets(), X[[1]])
    assert len(positive.get_paths()[0]) != len(negative.get_paths()[0])
    assert (positive.get_facecolor() != negative.get_facecolor()).any()


@pytest.mark.parametrize("coef", [[2.0, -1.0], [0.0, 3.0], [1e-9, 0.0], [[1.0, 1.0]]])
def test_boundary_and_margins_lie_on_their_levels(ax, coef):
    limits = plots.sample(ax, X, [1, -1, 1]).axis()
    plots.boundary(ax, coef, np.array([0.5]), margins=True, lw=3)
    for line, level in zip(ax.lines, [0, -1, 1], strict=True):
        points = np.array([line.get_xy1(), line.get_xy2()])
        np.testing.assert_allclose(points @ np.ravel(coef) + 0.5, level, atol=1e-9)
    assert ax.axis() == limits


@pytest.mark.parametrize("scales", [("log", "log"), ("log", "linear")])
def test_boundary_is_the_true_curve_on_log_axes(ax, scales):
    ax.set(xscale=scales[0], yscale=scales[1], xlim=(0.01, 100), ylim=(0.01, 100))
    (line,) = plots.boundary(ax, [1, 2], -10).lines
    points = line.get_xydata()
    np.testing.assert_allclose(points @ [1, 2], 10)
    in_view = points[(points >= 0.01).all(axis=1)]
    steps = np.diff((ax.transData - ax.transAxes).transform(in_view), axis=0)
    assert np.abs(steps).max() < 0.01
    np.testing.assert_allclose(in_view.min(axis=0), 0.01, atol=0.001)
    assert ax.axis() == (0.01, 100, 0.01, 100)


def tick_texts(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


@pytest.mark.parametrize("form", [sparse.coo_matrix, sparse.csr_array, np.asarray])
def test_three_entries_among_a_million_can_be_seen(ax, form):
    A = np.zeros((1000, 1000))
    A[[4, 700, 999], [700, 4, 999]] = 1, 1, -2
    (image,) = plots.matrix(ax, form(A)).images
    assert image.get_array().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, -2]]
    assert tick_texts(ax.xaxis) == ["5", "701", "1000"]
    assert ax.get_ylabel() == "3 of 1,000 rows"


@pytest.mark.parametrize("form", [sparse.csr_array, np.asarray])
def test_a_huge_factored_matrix_shows_its_longest_rows_by_name(ax, form):
    column = np.arange(100_000.0)
    A = Factored(form(column[:, None]), np.array([[-2.0]]))
    (image,) = plots.matrix(ax, A, names=[f"f{k}" for k in range(100_000)]).images
    expected = -2 * np.outer(column[-25:], column[-25:])
    np.testing.assert_allclose(image.get_array(), expected)
    assert tick_texts(ax.yaxis) == [f"f{k}" for k in range(99_975, 100_000)]


def test_names_stay_text(ax):
    names = np.array(["$ in_$", "age"])
    plots.matrix(ax, np.eye(2), names=names).figure.canvas.draw()
    assert tick_texts(ax.xaxis) == tick_texts(ax.yaxis) == list(names)


def test_zero_classifier_has_no_boundary(ax):
    assert len(plots.boundary(ax, [0, 0]).lines) == 0


@pytest.mark.parametrize("A", [[[0, 5], [1, 2]], [[0, -5], [1, 2]], [[0, 0], [0, 0]]])
def test_zero_is_white(ax, A):
    (image,) = plots.matrix(ax, A).images
    np.testing.assert_allclose(image.to_rgba(0.0), 1.0, atol=0.01)


def test_show_stores_an_opaque_described_picture_and_closes_it(ax, shown):
    plots.show(ax.figure, alt="Empty axes.")
    ((bundle, options),) = shown
    assert options["metadata"]["image/png"]["alt"] == "Empty axes."
    assert pixels(bundle)[0, 0].tolist() == [255, 255, 255, 255]
    assert not plt.fignum_exists(ax.figure.number)


def test_small_palette_keeps_a_heat_map_true(ax):
    plots.matrix(ax, np.linspace(-1, 1, 400).reshape(20, 20))
    drawn = io.BytesIO()
    ax.figure.savefig(drawn, dpi=192)
    exact = Image.open(drawn).convert("RGB")
    stored = reduce_colours(exact, PALETTE_SIZE["png"]).convert("RGB")
    error = np.abs(np.asarray(stored).astype(int) - np.asarray(exact)).max(axis=2)
    assert np.quantile(error, 0.99) <= 12


def test_blank_bands_are_cut_off(ax, shown):
    plots.matrix(ax, np.ones((1, 20)), colourbar=False)
    plots.show(ax.figure, alt="One row.")
    height, width, _ = pixels(shown[0][0]).shape
    assert height < width / 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ax: plots.sample(ax, np.ones((3, 3)), [1, 1, 1]), "two features"),
        (lambda ax: plots.sample(ax, X, [0, 1, 1]), r"-1 or \+1"),
        (lambda ax: plots.sample(ax, X, [1, 1]), "each of the 3 rows"),
        (lambda ax: plots.boundary(ax, [1, 2, 3]), "two finite numbers"),
        (lambda ax: plots.matrix(ax, [1, 2]), "matrix"),
        (lambda ax: plots.matrix(ax, [[np.nan]]), "finite"),
        (lambda ax: plots.matrix(ax, X, names=["a"]), "each of the 2 columns"),
        (lambda ax: plots.matrix(ax, X, limit=0), "limit must be positive"),
        (lambda ax: plots.show(ax.figure, alt=" "), "alt must be a sentence"),
    ],
)
def test_bad_input_is_named(ax, call, message):
    with pytest.raises(ValueError, match=message):
        call(ax)


def test_every_norm_has_a_colour_and_a_label():
    assert list(plots.NORM_LABELS) == list(plots.NORM_COLOURS) == list(NORMS)


def test_few_colours_leave_flat_areas_untinted():
    pixels = np.random.default_rng(0).integers(200, 256, (60, 60, 3), dtype=np.uint8)
    pixels[:20], pixels[20:40] = 255, 210
    reduced = reduce_colours(Image.fromarray(pixels), 16).convert("RGB")
    assert len(reduced.getcolors()) <= 16
    assert np.array_equal(np.asarray(reduced)[:40], pixels[:40])
