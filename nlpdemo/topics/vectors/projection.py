"""A few words on a flat or solid map, by principal components."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlpdemo.topics.vectors.space import VectorSpace
from nlpdemo.topics.vectors.storage import Matrix

ANCHOR_WEIGHT = 10.0


@dataclass(frozen=True)
class WordMap:
    points: dict[str, Matrix]  # each (dimensions,)
    variance_kept: float  # the share of these words' spread that the map still shows


def word_map(
    space: VectorSpace, words: Sequence[str], dimensions: int, anchors: Sequence[str] = ()
) -> WordMap:
    """The projection is linear, so arrows that are equal in the space are equal on the map.

    The anchors count for more in choosing the view, so that it faces them.
    """
    words = list(dict.fromkeys(words))
    vectors = np.array([space[word] for word in words], dtype=float)
    weights = np.array([ANCHOR_WEIGHT if word in anchors else 1.0 for word in words])
    middle = np.average(vectors, axis=0, weights=weights**2)
    axes = np.linalg.svd((vectors - middle) * weights[:, None], full_matrices=False).Vh
    centred = vectors - vectors.mean(axis=0)
    points = centred @ axes[:dimensions].T
    points = np.pad(points, [(0, 0), (0, dimensions - points.shape[1])])
    points *= np.where(points[0] > 0, -1, 1)  # an axis has no sign of its own: fix one
    total = (centred**2).sum()
    kept = (points**2).sum() / total if total else 1.0
    return WordMap(dict(zip(words, points, strict=True)), float(kept))


def trails(history: Matrix) -> Matrix:
    """(epochs, words, dimensions) as (epochs, words, 2), all from one viewpoint.

    That is the one that spreads out the last epoch most. It is not rescaled, so vectors that
    have collapsed stay a dot.
    """
    middle = history[-1].mean(axis=0)
    axes = np.linalg.svd(history[-1] - middle).Vh[:2]
    points: Matrix = (history - middle) @ axes.T
    return points
