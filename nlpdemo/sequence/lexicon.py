"""The words of a segmenter's training text, as clues for its network.

BERT can tell where a word could end. It cannot know that one standard keeps 乡镇企业 whole and
another cuts it, and these counts say so.
"""

import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nlpdemo.models.engines.protocol import Array
from nlpdemo.models.folder import read_vocabulary, write_vocabulary
from nlpdemo.text.spans import Span

LONGEST = 7  # units in a word
LENGTHS = 5  # a longer word counts as this long
CLUES = 2 * LENGTHS * 2


@dataclass(frozen=True)
class Lexicon:
    as_word: Counter[str]
    as_string: Counter[str]  # how often the same characters came at all, however they were cut

    def __sub__(self, other: "Lexicon") -> "Lexicon":
        return Lexicon(self.as_word - other.as_word, self.as_string - other.as_string)

    def clues(self, units: Sequence[Span]) -> Array:
        """(units, CLUES). For the known word of each length that begins at a unit, and for the one
        that ends there: how often those characters were that word, and how common it is."""
        found = np.zeros((len(units), 2, LENGTHS, 2), np.float32)
        for first, last, word in occurrences(units, self.as_word):
            count, length = self.as_word[word], min(last - first, LENGTHS - 1)
            clue = count / (self.as_string[word] + 0.5), math.log1p(count) / 5
            found[first, 0, length] = found[last, 1, length] = clue
        return found.reshape(len(units), CLUES)

    def save(self, folder: Path) -> None:
        lines = (f"{x}\t{count}\t{self.as_string[x]}" for x, count in self.as_word.items())
        write_vocabulary(folder, sorted(lines))

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        rows = [line.split("\t") for line in read_vocabulary(folder)]
        return cls(*(Counter({row[0]: int(row[i]) for row in rows}) for i in (1, 2)))


def spelling(units: Iterable[Span]) -> str:
    """Every number is the same to a lexicon."""
    return "".join("0" if unit.text.isdecimal() else unit.text for unit in units)


def occurrences(units: Sequence[Span], words: Container[str]) -> Iterator[tuple[int, int, str]]:
    """Each stretch that spells one of these words, with its first unit and its last."""
    parts = [spelling([unit]) for unit in units]
    for first in range(len(parts)):
        word = ""
        for last, part in enumerate(parts[first : first + LONGEST], first):
            if (word := word + part) in words:
                yield first, last, word
