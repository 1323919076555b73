"""How a classifier did on rows that it never saw. Every figure comes from the confusion matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from nlpdemo.topics.classification.attribution import log_odds
from nlpdemo.topics.classification.protocol import Logits, OwnClassifier
from nlpdemo.topics.classification.tokens import SPECIAL_TOKENS
from nlpdemo.topics.experiments.corpus import Corpus

EXAMPLES = 5  # kept for each cell
EXAMPLE_CHARACTERS = 300
COMMON_TERMS = 2000  # a rarer term's weight is mostly chance


@dataclass(frozen=True)
class ClassScore:
    label: str
    right: int
    said: int  # how often the model gave this answer
    rows: int  # how often it was the true one

    @property
    def precision(self) -> float | None:
        return self.right / self.said if self.said else None

    @property
    def recall(self) -> float:
        return self.right / max(self.rows, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.said + self.rows, 1)


@dataclass(frozen=True)
class Evaluation:
    labels: list[str]
    confusion: list[list[int]]  # rows are the true labels, and columns the answers
    majority: str  # the commonest label of the training rows
    # By cell, texts with their answer's probability, the surest first. They are never saved.
    examples: dict[tuple[int, int], list[tuple[str, float]]] = field(default_factory=dict)

    @property
    def classes(self) -> list[ClassScore]:
        matrix = np.array(self.confusion)
        counts = zip(
            self.labels,
            *(x.tolist() for x in (matrix.diagonal(), matrix.sum(0), matrix.sum(1))),
            strict=True,
        )
        return [ClassScore(*row) for row in counts]

    @property
    def rows(self) -> int:
        return sum(map(sum, self.confusion))

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion)) / self.rows

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the classes' recalls. Always giving one answer scores 1 / classes."""
        return float(np.mean([score.recall for score in self.classes]))

    @property
    def baseline(self) -> float:
        """The accuracy of always answering with the majority label."""
        return sum(self.confusion[self.labels.index(self.majority)]) / self.rows

    @property
    def standard_error(self) -> float:
        """Of the accuracy. With two right and two wrong added, a perfect score has one too."""
        share = (self.accuracy * self.rows + 2) / (self.rows + 4)
        return float(np.sqrt(share * (1 - share) / (self.rows + 4)))


def evaluate(corpus: Corpus, logits: Logits) -> Evaluation:
    """`logits` are for the corpus's test rows."""
    rows, numbers = corpus.split.test, range(len(corpus.labels))
    truth, answers = corpus.targets[rows], logits.argmax(axis=1)
    confidence = softmax(logits, axis=1).max(axis=1)
    examples: dict[tuple[int, int], list[tuple[str, float]]] = {}
    for i in np.argsort(-confidence, kind="stable"):
        cell = examples.setdefault((int(truth[i]), int(answers[i])), [])
        if len(cell) < EXAMPLES:
            cell.append((corpus.texts[rows[i]][: EXAMPLE_CHARACTERS + 1], float(confidence[i])))
    majority = corpus.labels[np.bincount(corpus.targets[corpus.split.train]).argmax()]
    confusion = [np.bincount(answers[truth == x], minlength=len(numbers)).tolist() for x in numbers]
    return Evaluation(corpus.labels, confusion, majority, examples)


def strongest_terms(model: OwnClassifier, top: int = 10) -> dict[str, list[tuple[str, float]]]:
    """For each label, the common terms that raise its log-odds most when read on their own.

    Each is measured from the typical term, so that a common label gains nothing from its prior.
    """
    common = min(max(len(model.terms) // 5, 100), COMMON_TERMS)
    terms: Sequence[int] = [
        i for i, t in enumerate(model.terms[:common]) if t not in SPECIAL_TOKENS
    ]
    logits, strongest = model.term_logits(terms), {}
    for column, label in enumerate(model.labels if terms else []):
        pulls = np.array(log_odds(logits, column))
        pulls -= np.median(pulls)
        best = [i for i in np.argsort(-pulls, kind="stable")[:top] if pulls[i] > 0]
        strongest[label] = [(model.terms[terms[i]], float(pulls[i])) for i in best]
    return strongest
