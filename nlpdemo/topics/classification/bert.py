"""A BERT with a classification head as a classifier."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nlpdemo.models.tasks import (
    CLASSIFY,
    WrongTask,
)
from nlpdemo.models.transformer import load_transformer
from nlpdemo.models.windows import windows
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.classification.protocol import POLAR, Classifier, Logits, Reading


class BertClassifier(Classifier):
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, CLASSIFY)
        self.labels = [x.lower() if x.lower() in POLAR else x for x in self.model.labels]
        # A score or a set of independent labels is not a choice that softmax could make.
        choosing = self.model.config.problem_type in (None, "single_label_classification")
        if len(self.labels) < 2 or not choosing or self.model.special["cls"] is None:
            raise WrongTask(CLASSIFY)
        self.parameters = self.model.parameters

    def logits(self, texts: Sequence[str]) -> Logits:
        """A long text gets the mean over its windows, which are of equal size."""
        parts = [self._windows(self.model.encode(normalise(text).text).ids) for text in texts]
        rows = iter(self.model.logits([window for part in parts for window in part]))
        return np.array([np.mean([next(rows).tolist() for _ in part], axis=0) for part in parts])

    def read(self, text: str) -> Reading:
        text = normalise(text).text
        encoding = self.model.encode(text)
        pieces = zip(encoding.ids, encoding.offsets, strict=True)
        unknown = [text[a:b] for piece, (a, b) in pieces if piece == self.model.special["unk"]]
        return Reading(len(encoding), tuple(unknown), len(self._windows(encoding.ids)))

    def _windows(self, ids: list[int]) -> list[list[int]]:
        return [ids[window.start : window.stop] for window in windows(len(ids), self.model.window)]
