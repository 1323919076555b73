"""What the tab, the metrics and the tests ask of any sentiment model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

LABELS = ("negative", "positive")


@dataclass(frozen=True)
class Reading:
    """How a model saw a text."""

    tokens: int
    unknown: tuple[str, ...]  # the text behind each token that the vocabulary lacks
    windows: int  # a long text is read in parts, and their results averaged


class Classifier(Protocol):
    parameters: int

    def log_odds(self, texts: Sequence[str]) -> list[float]:
        """ln(P(positive) / P(negative)) for each text, whatever else is in the batch."""

    def read(self, text: str) -> Reading: ...
