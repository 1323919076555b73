"""Two taggers that only count: each word's commonest tag, and a hidden Markov model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlpdemo.models.folder import COUNTS, read_vocabulary, write_vocabulary
from nlpdemo.sequence.bio import penalties
from nlpdemo.sequence.features import shape
from nlpdemo.sequence.protocol import Tagged
from nlpdemo.sequence.viterbi import Lattice

RARE = 2  # a word seen this often or less also counts for its shape
SMOOTHING = 0.001  # added to every count
ANY_SHAPE = "shape *"  # no word has a space, so these never clash with one


@dataclass(frozen=True)
class Counts:
    tags: list[str]
    words: list[str]  # and shapes
    emitted: NDArray[np.integer]  # (words, tags)
    followed: NDArray[np.integer]  # (previous tag, tag); the last row is a sentence's start

    @classmethod
    def of(cls, sentences: Sequence[Tagged], tags: list[str]) -> "Counts":
        seen = Counter(word for words, _ in sentences for word in words)
        pairs = Counter[tuple[str, int]]()
        followed = np.zeros((len(tags) + 1, len(tags)), np.int32)
        for words, answers in sentences:
            path = [tags.index(tag) for tag in answers]
            np.add.at(followed, ([-1, *path[:-1]], path), 1)
            for word, tag in zip(words, path, strict=True):
                stand_ins = (_shape_of(word), ANY_SHAPE) if seen[word] <= RARE else ()
                pairs.update((name, tag) for name in (word, *stand_ins))
        rows = {name: i for i, name in enumerate(sorted({ANY_SHAPE, *(x for x, _ in pairs)}))}
        emitted = np.zeros((len(rows), len(tags)), np.int32)
        for (name, tag), count in pairs.items():
            emitted[rows[name], tag] = count
        return cls(tags, list(rows), emitted, followed)

    def save(self, folder: Path) -> None:
        write_vocabulary(folder, self.words)
        np.savez_compressed(folder / COUNTS, emitted=self.emitted, followed=self.followed)

    @classmethod
    def load(cls, folder: Path, tags: list[str]) -> "Counts":
        with np.load(folder / COUNTS) as saved:
            return cls(tags, read_vocabulary(folder), saved["emitted"], saved["followed"])


class Lookup:
    """Each word alone, so nothing stops an I- tag from coming without its B-."""

    def __init__(self, counts: Counts) -> None:
        self.tags = counts.tags
        self.rows = dict(zip(counts.words, counts.emitted, strict=True))
        self.unseen = counts.followed.sum(axis=0)  # every word's tags together

    def lattice(self, words: Sequence[str]) -> Lattice:
        with np.errstate(divide="ignore"):
            emissions = np.log([self.rows.get(word, self.unseen) for word in words])
        size = len(self.tags)
        return Lattice(np.zeros(size), np.zeros((size, size)), emissions)


class Hmm:
    """P(words, tags) = ∏ P(tag | the tag before) × P(word | tag), in logarithms."""

    def __init__(self, counts: Counts) -> None:
        self.tags = counts.tags
        self.rows = {word: row for row, word in enumerate(counts.words)}
        emitted = counts.emitted + SMOOTHING
        self.emissions = np.log(emitted / emitted.sum(axis=0))
        start, transitions = penalties(self.tags)
        possible = np.vstack([transitions, start])
        followed = (counts.followed + SMOOTHING) * np.exp(possible)
        with np.errstate(divide="ignore"):
            self.steps = np.log(followed / followed.sum(axis=1, keepdims=True))

    def observation(self, word: str) -> str:
        """The word; or its shape, if training never had it."""
        return next(name for name in (word, _shape_of(word), ANY_SHAPE) if name in self.rows)

    def lattice(self, words: Sequence[str]) -> Lattice:
        rows = [self.rows[self.observation(word)] for word in words]
        return Lattice(self.steps[-1], self.steps[:-1], self.emissions[rows])


def _shape_of(word: str) -> str:
    return f"shape {shape(word)}"
