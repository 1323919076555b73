"""What the tab, the metrics and the tests ask of any text classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

POLAR = ("negative", "positive")

Logits = NDArray[np.float64]  # (texts, labels)


@dataclass(frozen=True)
class Reading:
    """How a model saw a text."""

    tokens: int
    unknown: tuple[str, ...]  # the text behind each token that the vocabulary lacks
    windows: int  # a long text is read in parts, and their results averaged


class Classifier(Protocol):
    labels: list[str]
    parameters: int

    def logits(self, texts: Sequence[str]) -> Logits:
        """Each text's score for each label, before softmax, whatever else is in the batch."""

    def read(self, text: str) -> Reading: ...
