"""A table made ready to learn from: its classes, its language, its words and its three splits."""

import sys
import weakref
from collections import Counter
from dataclasses import dataclass

import numpy as np

from nlpdemo import limits
from nlpdemo.data.splits import stratified
from nlpdemo.data.tables.table import Table
from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import track
from nlpdemo.text.language import detect_among
from nlpdemo.text.segmentation import quick_words

HELD_OUT = (0.1, 0.1)  # validation, test

# Segmenting is the slow part. A table's words are kept for as long as the table is, and no longer.
_words: dict[int, tuple[list[str], list[list[str]]]] = {}


@dataclass(frozen=True)
class Split:
    train: list[int]  # rows of the table
    validation: list[int]
    test: list[int]


class Corpus:
    def __init__(self, table: Table, seed: int) -> None:
        _check(table)
        self.table = table
        self.texts = [text[: limits.MODEL_CHARACTERS] for text in table.texts]
        self.labels = sorted(set(table.labels), key=lambda x: (len(x) if x.isdecimal() else 99, x))
        if len(self.labels) == 1:
            raise InputError("one_class", label=self.labels[0])
        if len(self.labels) > limits.CLASSES:
            raise InputError("too_many_classes", count=len(self.labels), rows=len(self.texts))
        self.split = Split(*stratified(self.texts, table.labels, HELD_OUT, seed))
        number = {label: i for i, label in enumerate(self.labels)}
        self.targets = np.array([number[label] for label in table.labels])
        self.language = detect_among(self.texts) or "other"

    @property
    def words(self) -> list[list[str]]:
        texts, words = _words.get(id(self.table), ([], []))
        if texts != self.texts:
            words = [list(map(sys.intern, quick_words(x))) for x in track(self.texts, "segmenting")]
            _words[id(self.table)] = (self.texts, words)
            weakref.finalize(self.table, _words.pop, id(self.table), None)
        return words

    def class_weights(self, balanced: bool) -> np.ndarray:
        """Balanced, each class counts as much in all as any other, however few its rows."""
        counts = np.bincount(self.targets[self.split.train], minlength=len(self.labels))
        return counts.sum() / (len(counts) * counts) if balanced else np.ones(len(counts))

    @property
    def balance(self) -> dict[str, int]:
        counts = Counter(self.table.labels)
        return {label: counts[label] for label in self.labels}

    @property
    def cut_texts(self) -> int:
        """How many were longer than a model reads."""
        return sum(len(text) > limits.MODEL_CHARACTERS for text in self.table.texts)

    def preview(self, count: int = 4) -> list[int]:
        """A few training rows, from across the classes."""
        return spread(self.split.train, count)

    def lengths(self, bins: int = 12) -> tuple[int, int, list[int]]:
        """The median in characters, a bin's width, and the bins. The last has no end."""
        lengths = np.array([len(text) for text in self.table.texts])
        width = max(int(np.ceil(np.percentile(lengths, 98) / bins)), 1)
        counts = np.bincount(np.minimum(lengths // width, bins - 1), minlength=bins)
        return int(np.median(lengths)), width, counts.tolist()


def _check(table: object) -> None:
    if not isinstance(table, Table):
        raise InputError("not_a_table")
    texts, labels = (
        limits.check_strings(name, getattr(table, name)) for name in ("texts", "labels")
    )
    if not texts or len(texts) != len(labels):
        raise InputError("not_a_table")
    if len(texts) > limits.TABLE_ROWS:
        raise InputError("too_many_rows", name=table.name, most=limits.TABLE_ROWS)
    limits.check_text("".join(texts + labels), limits.UNPACKED_BYTES)


def spread(rows: list[int], most: int) -> list[int]:
    """Evenly spaced. A split's rows are in order of class, so each class keeps its share."""
    return [rows[i] for i in np.linspace(0, len(rows) - 1, min(most, len(rows)), dtype=int)]
