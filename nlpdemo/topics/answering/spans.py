"""From each token's start and end scores to the best spans. A span's score is the sum of two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from nlpdemo.models.engines.protocol import Array

LONGEST = 64  # tokens of an answer
OVERLAP = 2 * LONGEST  # of two windows, so that every span lies well inside one


@dataclass(frozen=True)
class Window:
    tokens: range  # of the passage
    starts: Array  # (tokens,)
    ends: Array
    no_answer: float  # the start and end scores of [CLS], added


def own_tokens(windows: Sequence[Window]) -> list[range]:
    """A token that two windows have belongs to the one in which it is further from the edge."""
    cuts = [(left.tokens.stop + right.tokens.start) // 2 for left, right in pairwise(windows)]
    return [range(*edges) for edges in pairwise([0, *cuts, windows[-1].tokens.stop])]


def span_scores(windows: Sequence[Window], continues: NDArray[np.bool_]) -> Array:
    """(tokens, LONGEST): at [i, k], the score of the span from token i to token i + k.

    `continues` marks each piece that goes on a word. No span starts or ends inside one.
    """
    may_end = ~np.append(continues[1:], False)
    scores = np.empty((len(continues), LONGEST))
    for window, own in zip(windows, own_tokens(windows), strict=True):
        ends = np.where(may_end[window.tokens], window.ends, -np.inf)
        following = sliding_window_view(np.append(ends, [-np.inf] * (LONGEST - 1)), LONGEST)
        rows = slice(own.start - window.tokens.start, own.stop - window.tokens.start)
        scores[own] = window.starts[rows, None] + following[rows]
    scores[continues] = -np.inf
    return scores


def best_first(scores: Array) -> Iterator[tuple[int, int]]:
    """The first and the last token of each possible span."""
    order = np.argsort(-scores, axis=None, kind="stable")[: np.isfinite(scores).sum()]
    for place in order:
        first, more = divmod(int(place), LONGEST)
        yield first, first + more


def end_shares(probabilities: Array) -> Array:
    """For each token, the probability of all the spans that end at it."""
    first, more = np.indices(probabilities.shape)
    return np.bincount((first + more).ravel(), probabilities.ravel())[: len(probabilities)]
