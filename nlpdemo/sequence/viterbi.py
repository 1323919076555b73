"""The best path through a sentence's tags, which the HMM, the CRF and BERT all end with."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]


@dataclass(frozen=True)
class Lattice:
    """A path's score is the sum of these along it. −inf rules a step out."""

    start: Scores  # (tags,)
    transitions: Scores  # (previous tag, tag)
    emissions: Scores  # (words, tags)


@dataclass(frozen=True)
class Trellis:
    best: Scores  # (words, tags): the score of the best path that ends here
    came_from: NDArray[np.integer]  # (words, tags): its tag for the word before; −1 at the first
    path: list[int]


def viterbi(lattice: Lattice) -> Trellis:
    best = np.array(lattice.emissions, dtype=float)
    came_from = np.full(best.shape, -1)
    best[0] += lattice.start
    for i in range(1, len(best)):
        candidates = best[i - 1][:, None] + lattice.transitions  # (previous tag, tag)
        came_from[i] = candidates.argmax(axis=0)
        best[i] += candidates.max(axis=0)
    path = [int(best[-1].argmax())]
    for pointers in came_from[:0:-1]:
        path.append(int(pointers[path[-1]]))
    return Trellis(best, came_from, path[::-1])


def marginals(lattice: Lattice) -> Scores:
    """P(tag | sentence) for each word, (words, tags)."""
    forward, backward = forward_backward(lattice)
    return _scaled(forward * backward)


def forward_backward(lattice: Lattice) -> tuple[Scores, Scores]:
    """Viterbi with a sum for its max, both ways. Each row is scaled to add up to 1."""
    steps = np.exp(lattice.transitions)
    words = np.exp(lattice.emissions - lattice.emissions.max(axis=1, keepdims=True))
    forward, backward = np.ones(words.shape), np.ones(words.shape)
    for i, word in enumerate(words):
        forward[i] = _scaled((forward[i - 1] @ steps if i else np.exp(lattice.start)) * word)
    for i in reversed(range(len(words) - 1)):
        backward[i] = _scaled(steps @ (words[i + 1] * backward[i + 1]))
    return forward, backward


def _scaled(weights: Scores) -> Scores:
    shares: Scores = weights / weights.sum(axis=-1, keepdims=True)
    return shares
