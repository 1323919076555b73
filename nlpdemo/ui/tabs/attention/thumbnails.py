"""Tiny pictures with one pixel for each number: of an attention head, and of a vector."""

import base64
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from nlpdemo.topics.attention.heads import Array

_INK = (139, 92, 246)
_ABOVE_ZERO, _BELOW_ZERO = (43, 147, 205), (215, 114, 41)  # they suit the light and the dark page
_ASPECT = 8  # about how many times wider than tall a vector's picture is
_MOST_PIXELS = 10_000  # more could not be told apart


@dataclass(frozen=True)
class Picture:
    url: str
    rows: int
    columns: int


def thumbnails(weights: Array) -> list[list[str]]:
    """Data URLs, by layer and head. Faint weights are deepened, as they would vanish."""
    return [[_picture(_INK, head**0.7) for head in layer] for layer in weights]


def vector_picture(values: Array) -> Picture | None:
    """A row for each head; or else the numbers run on from row to row, as text does."""
    if values.size > _MOST_PIXELS:
        return None
    if values.ndim == 1:
        rows = 2 ** max(int(np.log2(values.size / _ASPECT) / 2), 0)
        values = np.pad(values, (0, -values.size % rows)).reshape(rows, -1)
    if values.min() >= 0 and values.max() <= 1:  # weights, or probabilities
        return Picture(_picture(_INK, values**0.7), *values.shape)
    # A few numbers of a vector are often huge, and on their scale the others would not show.
    depth = (np.abs(values) / (np.quantile(np.abs(values), 0.98) + 1e-9)).clip(0, 1)
    colours = np.where(values[..., None] < 0, _BELOW_ZERO, _ABOVE_ZERO)
    return Picture(_picture(colours, depth), *values.shape)


def _picture(colours: Any, opacity: Array) -> str:
    pixels = np.empty((*opacity.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = colours, 255 * opacity
    Image.fromarray(pixels).save(content := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
