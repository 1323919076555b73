"""All that the topics ask of whatever runs a Transformer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Tokens = Sequence[int]
# One layer's queries, keys and values, each (heads, tokens, head size), and its scores' scale.
Projections = tuple[Any, Any, Any, float]


@dataclass(frozen=True)
class Step:
    """More tokens for a decoder to read."""

    tokens: Tokens
    cache: Any = None  # the key-value cache of the earlier tokens
    read: int = 0  # how many tokens the cache covers
    kept: int = 1  # logits are returned for this many of the last tokens


class Engine(Protocol):
    def classify(self, rows: Sequence[Tokens], second: int | None = None) -> list[Array]:
        """An encoder's logits for each row: (labels,), or (tokens and any padding, labels).

        Where each row is a pair of texts, `second` is the position at which the second begins.
        """

    def advance(self, steps: Sequence[Step]) -> list[tuple[Array, Any]]:
        """A decoder's logits for each step, (kept, vocabulary), and its cache afterwards."""

    def projections(self, tokens: Tokens) -> list[Projections]:
        """What each layer's attention is computed from."""


def padded(rows: Sequence[Tokens]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The rows as one matrix, and where in it they are."""
    lengths = np.array([len(row) for row in rows])
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(real.shape, np.int64)
    ids[real] = np.concatenate(rows)
    return ids, real
