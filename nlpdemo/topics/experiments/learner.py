"""What the training loop asks of any model while it learns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from nlpdemo.topics.classification.protocol import Logits, OwnClassifier


@dataclass(frozen=True)
class Step:
    position: float  # epochs so far; for logistic regression, the optimiser's iterations
    done: float  # the share of the planned work
    check: bool  # a good moment to measure


class Learner(Protocol):
    def steps(self) -> Iterator[Step]:
        """Learn a little at a time, so that the caller can look at the clock, or stop."""

    def logits(self, rows: Sequence[int], model: Any) -> Logits:
        """A snapshot's scores for these rows of the corpus, which are already encoded."""

    def snapshot(self) -> OwnClassifier:
        """The model as it is now. Further steps do not change it."""


def default_epochs(steps_an_epoch: int, steps: int, least: int) -> int:
    """Enough to take about that many steps, since a small data set has few in an epoch."""
    return min(max(round(steps / steps_an_epoch), least), 30)
