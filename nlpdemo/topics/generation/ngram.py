"""A language model that counts: the next token depends only on the n − 1 before it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlpdemo.models.folder import COUNTS, read_vocabulary, write_vocabulary
from nlpdemo.models.packing import pack_counts, unpack_counts
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.generation.sampling import Vector
from nlpdemo.topics.generation.vocabulary import BOUNDARY, UNKNOWN, OwnLanguageModel, Vocabulary

SMOOTHINGS = ("kneser_ney", "add_one", "none")
LONGEST = 5
MOST_TOKENS = 2**16  # an id is stored in two bytes

Ints = NDArray[np.integer]


@dataclass(frozen=True)
class Counts:
    """Distinct n-grams in sorted order, so that all with one context lie side by side."""

    grams: Ints  # (n, n-grams)
    counts: Ints

    @classmethod
    def of(cls, grams: Ints, weights: Ints) -> "Counts":
        order = np.lexsort(grams[::-1])
        grams = grams[:, order]
        firsts = np.flatnonzero(np.r_[True, (grams[:, 1:] != grams[:, :-1]).any(axis=0)])
        return cls(np.ascontiguousarray(grams[:, firsts]), np.add.reduceat(weights[order], firsts))

    def after(self, context: Sequence[int]) -> tuple[Ints, Ints]:
        """The tokens that were seen after a context, and how often."""
        low, high = 0, len(self.counts)
        for place, token in zip(self.grams, context, strict=False):
            found, key = place[low:high], np.uint16(token)
            low, high = low + found.searchsorted(key), low + found.searchsorted(key, "right")
        return self.grams[-1, low:high], self.counts[low:high]

    def continuations(self) -> "Counts":
        """Kneser-Ney's shorter n-grams: each counts once for every different token before it.

        At the start of a text nothing else can come before, so there the plain count is kept.
        """
        opening = (self.grams[1] == BOUNDARY) & (len(self.grams) > 2)
        return Counts.of(self.grams[1:], np.where(opening, self.counts, 1))

    def discounts(self) -> Vector:
        """What to take from a count of 0, 1, 2, and 3 or more (Chen and Goodman's estimate)."""
        n1, n2, n3, n4 = np.bincount(np.minimum(self.counts, 5), minlength=5)[1:5]
        if min(n1, n2, n3, n4) >= 10:
            y = n1 / (n1 + 2 * n2)
            estimate = np.array([0, 1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3])
            if (estimate[1:] > 0).all():
                return estimate
        return np.array([0, 0.75, 0.75, 0.75])  # the textbook's, for too small a text


@dataclass(frozen=True)
class Level:
    """One context's answer: (count − discount) / total + spare × the next level's."""

    context: list[int]
    total: int
    spare: float  # the share of probability that is handed on to a shorter context
    counts: Vector  # for each token of the vocabulary
    discounts: Vector
    probabilities: Vector


class Ngram(OwnLanguageModel):
    context = 10**6  # it can be given any number of tokens, though it looks only at the last
    end_token: int | None = BOUNDARY
    unknown_token: int | None = UNKNOWN

    def __init__(self, vocabulary: Vocabulary, counts: Counts, smoothing: str) -> None:
        self.vocabulary, self.smoothing, self.n = vocabulary, smoothing, len(counts.grams)
        self.parameters, self.unwritable = len(counts.counts), [UNKNOWN]
        self.tables = [counts]  # the longest n-grams first
        while smoothing == "kneser_ney" and len(self.tables[-1].grams) > 1:
            self.tables.append(self.tables[-1].continuations())
        self.discounts = [table.discounts() for table in self.tables]

    @classmethod
    def train(cls, texts: Iterable[str], vocabulary: Vocabulary, n: int, smoothing: str) -> "Ngram":
        stream: list[int] = []
        ends: list[int] = []  # where each n-gram ends: at every token, but not in the padding
        for text in texts:
            stream += [BOUNDARY] * (n - 1)
            ids = [*vocabulary.encode(normalise(text).text).ids, BOUNDARY]
            ends += range(len(stream), len(stream) + len(ids))
            stream += ids
        grams = np.array(stream, np.uint16)[np.array(ends) + np.arange(1 - n, 1)[:, None]]
        return cls(vocabulary, Counts.of(grams, np.ones(len(ends), np.int64)), smoothing)

    @classmethod
    def load(cls, folder: Path, config: dict[str, Any]) -> "Ngram":
        with np.load(folder / COUNTS, allow_pickle=False) as saved:
            if "packed_steps" in saved:
                seen = unpack_counts(saved["packed_counts"])
                grams = _from_steps(unpack_counts(saved["packed_steps"]).reshape(-1, len(seen)))
            else:  # release 0.1.0 stored plain differences
                grams, seen = saved["steps"].cumsum(axis=1, dtype=np.uint16), saved["counts"]
        counts = Counts(grams, seen.astype(np.int64))
        return cls(Vocabulary(read_vocabulary(folder), config["unit"]), counts, config["smoothing"])

    def save(self, folder: Path) -> None:
        table = self.tables[0]
        steps, counts = pack_counts(_steps(table.grams)), pack_counts(table.counts)
        np.savez(folder / COUNTS, packed_steps=steps, packed_counts=counts)
        write_vocabulary(folder, self.vocabulary.tokens)

    def variant(self, n: int, smoothing: str) -> "Ngram":
        """From the same counts, since a shorter n-gram's is the sum of those that end in it."""
        table = self.tables[0]
        shorter = Counts.of(table.grams[-n:], table.counts) if n < self.n else table
        return Ngram(self.vocabulary, shorter, smoothing)

    def levels(self, history: Sequence[int]) -> list[Level]:
        """The working, from the longest context to the shortest. The first has the answer."""
        size = len(self.vocabulary.tokens)
        recent = [*[BOUNDARY] * self.n, *history[-self.n :]]
        levels: list[Level] = []
        shorter = np.full(size, 1 / size)  # below the shortest context, all tokens are alike
        for table, discounts in reversed(list(zip(self.tables, self.discounts, strict=True))):
            context = recent[len(recent) + 1 - len(table.grams) :]
            followers, seen = table.after(context)
            counts, taken, total = np.zeros(size), np.zeros(size), int(seen.sum())
            counts[followers] = seen
            if self.smoothing == "kneser_ney":
                taken[followers] = discounts[np.minimum(seen, 3)]
                spare = float(taken.sum() / total) if total else 1.0
            else:  # adding one to each count is mixing in that many evenly spread tokens
                spare = size / (total + size) if self.smoothing == "add_one" else 0.0
            own = (counts - taken) / max(total + size * (self.smoothing == "add_one"), 1)
            shorter = own + spare * shorter
            levels.insert(0, Level(context, total, spare, counts, taken, shorter))
        return levels

    def step(self, tokens: Sequence[int], state: Any = None) -> tuple[Vector, Any]:
        """Unsmoothed, a context that was never seen gives every token a logit of −∞."""
        history = [*(state or []), *tokens][-self.n :]
        with np.errstate(divide="ignore"):
            return np.log(self.levels(history)[0].probabilities), history

    def log_probabilities(self, tokens: Sequence[int]) -> list[float]:
        return [
            float(self.step(tokens[max(i - self.n, 0) : i])[0][tokens[i]])
            for i in range(1, len(tokens))
        ]


def _steps(grams: Ints) -> Ints:
    """Sorted n-grams as small numbers, which compress well.

    Each token is counted on from that of the n-gram before, or from 0 if its context is new.
    """
    steps = np.diff(grams.astype(np.int32), axis=1, prepend=0).astype(np.int32)
    is_new = np.logical_or.accumulate(steps[:-1] != 0)
    steps[1:] = np.where(is_new, grams[1:], steps[1:])
    return steps


def _from_steps(steps: Ints) -> Ints:
    grams, is_new = np.empty(steps.shape, np.uint16), np.zeros(steps.shape[1], bool)
    for place, row in enumerate(steps):
        total = row.cumsum()
        grams[place] = total - np.maximum.accumulate((total - row) * is_new)
        is_new |= row != 0
    return grams
