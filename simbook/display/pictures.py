"""Turn a figure into a small image that a notebook can store."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from matplotlib.figure import Figure
from PIL import Image, ImageChops

PAGE_PIXELS_PER_INCH = 108

# A slider stores a dozen frames, so each gets fewer dots and colours than a still.
DOTS_PER_INCH = {"png": 192, "webp": 144, "live": 144}
PALETTE_SIZE = {"png": 256, "webp": 96}
VECTOR_FORMATS = {"image/svg+xml": "svg", "application/pdf": "pdf"}

#: A still, a stored frame, or a frame that is shown once and so must only be quick.
Kind = Literal["png", "webp", "live"]


@dataclass(frozen=True)
class Picture:
    """An encoded image, and the width in CSS pixels at which to show it.

    ``vectors`` holds it as SVG or PDF too, by MIME type, if Jupyter is set to those.
    """

    data: bytes
    width: int
    vectors: dict[str, Any] = field(default_factory=dict)

    @property
    def base64(self) -> str:
        return base64.b64encode(self.data).decode("ascii")


def take_picture(fig: Figure, kind: Kind) -> Picture:
    """Draw the figure on white, encode it, and close it."""
    drawn, encoded = io.BytesIO(), io.BytesIO()
    fig.savefig(drawn, format="tiff", dpi=DOTS_PER_INCH[kind], facecolor="white")
    vectors = vector_forms(fig)
    plt.close(fig)
    image = Image.open(drawn).convert("RGB")
    if kind == "png":  # the frames of a slider must all keep one size
        image = trim_height(image)
    if kind == "live":
        image.save(encoded, format="png", compress_level=1)
    else:
        image = reduce_colours(image, PALETTE_SIZE[kind])
        image.save(encoded, format=kind, optimize=True, lossless=True)
    width = round(fig.get_figwidth() * PAGE_PIXELS_PER_INCH)
    return Picture(encoded.getvalue(), width, vectors)


def vector_forms(fig: Figure) -> dict[str, Any]:
    """Whichever of SVG and PDF ``InlineBackend.figure_formats`` asks for."""
    if (shell := get_ipython()) is None:
        return {}
    return shell.display_formatter.format(fig, include=list(VECTOR_FORMATS))[0]


def draw_frame(
    draw: Callable[..., Figure], value: Any, choices: dict[str, Any], kind: Kind
) -> Picture:
    """Take the picture that ``draw`` makes. Even if it fails, leave no figure open."""
    already_open = set(plt.get_fignums())
    try:
        fig = draw(value, **choices)
        if not isinstance(fig, Figure):
            raise ValueError(
                f"draw({value!r}) returned {type(fig).__name__}, not a Figure. "
                "End the function with `return fig`."
            )
        return take_picture(fig, kind)
    finally:
        for number in set(plt.get_fignums()) - already_open:
            plt.close(number)


def trim_height(image: Image.Image, margin: int = 10) -> Image.Image:
    """Cut off the blank bands above and below axes that have a fixed aspect."""
    ink = ImageChops.invert(image).getbbox()
    if ink is None:
        return image
    top, bottom = max(ink[1] - margin, 0), min(ink[3] + margin, image.height)
    return image.crop((0, top, image.width, bottom))


def reduce_colours(image: Image.Image, size: int) -> Image.Image:
    """Keep ``size`` colours, without tinting the ground or any other flat area.

    Each entry of the palette becomes the commonest of the colours that it stands for.
    """
    reduced = image.quantize(size, Image.Quantize.MAXCOVERAGE)
    palette = np.reshape(reduced.getpalette() or [], (-1, 3)).astype(np.uint8)
    layers = [np.asarray(reduced), np.asarray(image)]  # entry, red, green, blue
    pixels = np.dstack(layers).view(np.uint32)
    kinds, counts = np.unique(pixels, return_counts=True)
    for entry, *colour in kinds[np.argsort(counts)].view(np.uint8).reshape(-1, 4):
        palette[entry] = colour
    reduced.putpalette(palette.tobytes())
    return reduced


def check_alt(alt: str) -> None:
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError(
            f"alt must be a sentence that says what the picture shows, but is {alt!r}."
        )
