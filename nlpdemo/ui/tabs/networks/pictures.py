"""Fields of colour for the gradient-descent view. Each is a small PNG that the page stretches."""

import io
from base64 import b64encode
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from nlpdemo.topics.networks import descent
from nlpdemo.topics.networks.descent import Examples, Pass
from nlpdemo.ui.core.plots import ACCENT, QUIET

PIXELS = 120
BANDS = 9
# The first two lie between the light and the dark page's --positive and --negative.
POSITIVE, NEGATIVE, AMOUNT, LINE = map(ImageColor.getrgb, ("#2b93cd", "#d77229", ACCENT, QUIET))


@dataclass(frozen=True)
class Square:
    """A part of the plane, which is drawn from 0 to 100 on each side."""

    centre: Any
    reach: float

    @classmethod
    def around(cls, points: Any, least: float) -> "Square":
        low, high = points.min(axis=0), points.max(axis=0)
        return cls((low + high) / 2, max(float((high - low).max()) * 0.8, least))

    @property
    def grid(self) -> Any:
        """The point at each pixel, (rows from the top, columns, 2)."""
        steps = ((np.arange(PIXELS) + 0.5) / PIXELS * 2 - 1) * self.reach
        return np.stack(np.meshgrid(steps, -steps), axis=-1) + self.centre

    def place(self, points: Any) -> Any:
        return (50 + 50 * (points - self.centre) / self.reach * [1, -1]).round(1).tolist()


def boundary(state: Pass, square: Square) -> str:
    """Each class's colour, the deeper the surer, with a line where the two are equally likely."""
    positive = descent.classify(state.weights, square.grid)["probabilities"][..., 1]
    side = positive > 0.5
    colours = np.where(side[..., None], POSITIVE, NEGATIVE)
    return _picture(colours, 0.06 + 0.8 * np.abs(positive - 0.5), _edges(side))


def surface(state: Pass, examples: Examples, word: int, square: Square) -> tuple[str, float, float]:
    """Contours of the loss, deepest where it is highest, and its least and greatest value."""
    losses = descent.loss_surface(state.weights, examples, word, square.grid)
    low, high = float(losses.min()), float(losses.max())
    band = np.minimum(np.sqrt((losses - low) / max(high - low, 1e-12)) * BANDS // 1, BANDS - 1)
    colours = np.broadcast_to(AMOUNT, (PIXELS, PIXELS, 3))
    return _picture(colours, 0.03 + 0.6 * band / BANDS), low, high


def _edges(side: Any) -> Any:
    return np.diff(side, axis=0, append=side[-1:]) | np.diff(side, axis=1, append=side[:, -1:])


def _picture(colours: Any, opacity: Any, lines: Any = False) -> str:
    pixels = np.dstack([colours, opacity * 255]).astype(np.uint8)
    pixels[lines] = (*LINE, 255)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
