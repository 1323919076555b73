"""What the tab, the metrics and the tests ask of any text classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

POLAR = ("negative", "positive")
NEUTRAL = "neutral"
SENTIMENTS = ("negative", NEUTRAL, "positive")
BAG_MODELS = ("naive_bayes", "logistic", "mlp")
SEQUENCE_MODELS = ("cnn", "rnn", "gru", "lstm")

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


class OwnClassifier(Classifier, Protocol):
    """One of this project's own architectures, whose vocabulary came from its training rows."""

    terms: list[str]  # commonest first
    config: dict[str, Any]  # for its manifest

    def term_logits(self, terms: Sequence[int]) -> Logits:
        """The scores of each of these terms, read as a text on its own."""

    def save(self, folder: Path) -> None: ...
