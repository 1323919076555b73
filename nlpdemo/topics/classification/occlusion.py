"""Occlusion: a classifier's scores for one text, with some stretches of it left out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, cast

import numpy as np

from nlpdemo.models.windows import windows
from nlpdemo.runtime.progress import track
from nlpdemo.text.normalisation import Normalised
from nlpdemo.topics.classification.protocol import Classifier, Logits

if TYPE_CHECKING:
    from nlpdemo.topics.classification.bert import BertClassifier

Gaps = Sequence[tuple[int, int]]  # each start and end, in the normalised text

_BATCH = 8


class Occluder(Protocol):
    whole: Logits  # (1, labels): the scores that the verdict came from

    def without(self, variants: Sequence[Gaps]) -> Logits: ...


def occluder(classifier: Classifier, clean: Normalised) -> Occluder:
    if classifier.read(clean.source).windows == 1:
        return OneReading(classifier, clean)
    return Windowed(cast("BertClassifier", classifier), clean.text)  # no other reads in windows


class OneReading(Occluder):
    """For a text that the model takes in at once. Each variant costs one more reading of it."""

    def __init__(self, classifier: Classifier, clean: Normalised) -> None:
        self.classifier, self.text = classifier, clean.text
        self.whole = classifier.logits([clean.source])

    def without(self, variants: Sequence[Gaps]) -> Logits:
        texts = [remainder(self.text, gaps) for gaps in variants]
        batches = [texts[i : i + _BATCH] for i in range(0, len(texts), _BATCH)]
        return np.vstack([self.classifier.logits(x) for x in track(batches, "explaining")])


class Windowed(Occluder):
    """For a text whose scores are the mean over windows. The windows stay where they were.

    Cut anew, each would gain and lose a few tokens at its ends, and that would drown a word's own
    effect. It also means that only a window with a gap in it has to be read again.
    """

    def __init__(self, classifier: "BertClassifier", text: str) -> None:
        ids, offsets = classifier.encode(text)
        self.model, self.ids = classifier.model, np.array(ids)
        self.starts, self.ends = np.array(offsets).T
        self.windows = windows(len(self.ids), self.model.window)
        self.scores = self._read([self.ids[window].tolist() for window in self.windows])
        self.whole = self.scores.mean(axis=0, keepdims=True)

    def without(self, variants: Sequence[Gaps]) -> Logits:
        return np.vstack([self._without(gaps) for gaps in track(variants, "explaining")])

    def _without(self, gaps: Gaps) -> Logits:
        """A window counts for as much of it as is left, so an empty one counts for nothing."""
        kept = np.ones(len(self.ids), dtype=bool)
        for start, end in gaps:
            kept &= (self.ends <= start) | (self.starts >= end)
        if not kept.any():
            return self._read([[]])
        shares = np.array([kept[window].mean() for window in self.windows])
        scores = self.scores.copy()  # (windows, labels)
        for i in np.flatnonzero((shares > 0) & (shares < 1)):
            window = self.windows[i]
            scores[i] = self._read([self.ids[window][kept[window]].tolist()])[0]
        mean: Logits = np.average(scores, axis=0, weights=shares, keepdims=True)
        return mean

    def _read(self, rows: list[list[int]]) -> Logits:
        return np.array(self.model.logits(rows), dtype=np.float64)


def remainder(text: str, gaps: Gaps) -> str:
    """A space fills each gap, or "good,bad" without its comma would become a new word."""
    pieces, at = [], 0
    for start, end in sorted(gaps):
        pieces.append(text[at:start])
        at = end
    return " ".join([*pieces, text[at:]])
