"""From each token's start and end scores to the best spans. A span's score is the sum of two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from nlpdemo.models.engines.protocol import Array

LONGEST = 64  # tokens of an answer


@dataclass(frozen=True)
class Window:
    tokens: range  # of the passage
    starts: Array  # (tokens,)
    ends: Array
    no_answer: float  # the start and end scores of [CLS], added

    def scores(self, first: int, last: int) -> tuple[float, float]:
        """The start score of one token of the passage, and the end score of another."""
        at = self.tokens.start
        return float(self.starts[first - at]), float(self.ends[last - at])


def span_scores(windows: Sequence[Window], continues: NDArray[np.bool_]) -> Array:
    """(tokens, LONGEST): at [i, k], the score of the span from token i to token i + k.

    A span that two windows have gets the higher of its scores. `continues` marks each piece that
    goes on a word, and no span starts or ends inside one.
    """
    may_end = ~np.append(continues[1:], False)
    scores = np.full((len(continues), LONGEST), -np.inf)
    for window in windows:
        ends = np.where(may_end[window.tokens], window.ends, -np.inf)
        following = sliding_window_view(np.append(ends, [-np.inf] * (LONGEST - 1)), LONGEST)
        own = window.starts[:, None] + following
        scores[window.tokens] = np.maximum(scores[window.tokens], own)
    scores[continues] = -np.inf
    return scores


def scored_in(windows: Sequence[Window], first: int, last: int) -> Window:
    """The window that gives a span its score."""
    having = (x for x in windows if first in x.tokens and last in x.tokens)
    return max(having, key=lambda window: sum(window.scores(first, last)))


def best_first(scores: Array) -> Iterator[tuple[int, int]]:
    """The first and the last token of each possible span."""
    order = np.argsort(-scores, axis=None, kind="stable")[: np.isfinite(scores).sum()]
    for place in order:
        first, more = divmod(int(place), LONGEST)
        yield first, first + more


def end_shares(probabilities: Array) -> Array:
    """For each token, the probability of all the spans that end at it."""
    first, more = np.indices(probabilities.shape)
    sums = np.bincount((first + more).ravel(), probabilities.ravel())
    return sums[: len(probabilities)].astype(float)
