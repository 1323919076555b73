"""A BERT with a sentiment head as a classifier."""

from collections.abc import Sequence
from pathlib import Path

from nlpdemo.classification.protocol import LABELS, Reading
from nlpdemo.errors import ModelError
from nlpdemo.models.transformer import load_transformer
from nlpdemo.models.windows import windows


class BertClassifier:
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, "AutoModelForSequenceClassification", "sentiment")
        labels = [label.lower() for label in self.model.labels]
        if sorted(labels) != list(LABELS):
            raise ModelError("wrong_task", name=folder.name, task="sentiment")
        self.negative, self.positive = map(labels.index, LABELS)
        self.window = min(self.model.positions, 512) - 2  # room for [CLS] and [SEP]
        self.parameters = int(self.model.network.num_parameters())

    def log_odds(self, texts: Sequence[str]) -> list[float]:
        """A long text gets the mean over its windows, which are of equal size."""
        parts = [self._windows(self.model.encode(text).ids) for text in texts]
        logits = self.model.logits([window for part in parts for window in part])
        odds = (float(row[self.positive] - row[self.negative]) for row in logits)
        return [sum(next(odds) for _ in part) / len(part) for part in parts]

    def read(self, text: str) -> Reading:
        encoding = self.model.encode(text)
        pieces = zip(encoding.ids, encoding.offsets, strict=True)
        unknown = [text[a:b] for piece, (a, b) in pieces if piece == self.model.special["unk"]]
        return Reading(len(encoding), tuple(unknown), len(self._windows(encoding.ids)))

    def _windows(self, ids: list[int]) -> list[list[int]]:
        return [ids[window.start : window.stop] for window in windows(len(ids), self.window)]
