"""A vector for a word that the vocabulary lacks, added up from the vectors of its pieces.

A piece is a known word inside it, or else a run of characters, as in fastText. Only such a word is
built this way, so a known word's neighbours owe nothing to its spelling.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import regex

from nlpdemo.text.patterns import HAN
from nlpdemo.topics.vectors.storage import Matrix, unit

SHORTEST_STEM = 4  # letters. A shorter word is mostly inside another by chance, as "ant" in "giant"

_RUN = regex.compile(r"\p{Han}+|\d+|[\p{L}--\p{Han}]+", regex.V1)
_STRETCHED = regex.compile(r"(\p{L})\1{2,}")


@dataclass(frozen=True)
class Composition:
    pieces: list[str]  # known words and runs of characters, in which < and > mark a word's ends
    vector: Matrix


def character_ngrams(word: str) -> list[str]:
    """Each Chinese character, or else each run of three to five letters."""
    if HAN.search(word):
        return list(word)
    marked = f"<{word}>"
    return [marked[at : at + n] for n in (3, 4, 5) for at in range(len(marked) - n + 1)]


class Subwords:
    def __init__(
        self, rows: Mapping[str, int], vectors: Matrix, ngrams: list[str], ngram_vectors: Matrix
    ) -> None:
        self.rows, self.vectors = rows, vectors  # the commonest word has row 0
        self.ngram_rows = {ngram: row for row, ngram in enumerate(ngrams)}
        self.ngram_vectors = ngram_vectors

    def compose(self, word: str) -> Composition | None:
        """Each piece counts for as many characters as it accounts for. None if none is known."""
        pieces, total = [], np.zeros(self.vectors.shape[1], np.float32)
        for run in _RUN.findall(word.removesuffix("'s")):
            known, rest = self._known_words(run, is_hashtag=word.startswith("#"))
            ngrams = [x for x in character_ngrams(rest) if x in self.ngram_rows]
            if not HAN.match(run):
                if not known and 2 * len(ngrams) < len(run) - 1:  # so few mean that it is gibberish
                    continue
                ngrams = [x for x in ngrams if x.strip("<>") not in "".join(known)]
            total += sum(len(x) * self.vectors[self.rows[x]] for x in known)
            summed = self.ngram_vectors[[self.ngram_rows[x] for x in ngrams]].sum(axis=0)
            total += max(len(run) - len("".join(known)), 0) * unit(summed)
            pieces += sorted(known + ngrams, key=run.find) if HAN.match(run) else known + ngrams
        return Composition(list(dict.fromkeys(pieces)), unit(total)) if pieces else None

    def _known_words(self, run: str, is_hashtag: bool) -> tuple[list[str], str]:
        """The known words in it, and the text whose character n-grams stand for the remainder."""
        if run in self.rows:
            return [run], ""
        if HAN.match(run):
            parts = self._split(run, shortest=1)
            return [x for x in parts if x[1:]], "".join(x for x in parts if not x[1:])
        if run.isdecimal():
            return [x for x in self._split(run, shortest=1) if x in self.rows], ""
        plain = {_STRETCHED.sub(r"\1" * count, run) for count in (1, 2)}  # sooo, goood
        if known := plain & self.rows.keys():
            return [min(known, key=self.rows.__getitem__)], ""
        parts = self._split(run, shortest=1 if is_hashtag else SHORTEST_STEM)
        if all(x in self.rows and (is_hashtag or len(x) >= SHORTEST_STEM) for x in parts):
            return parts, ""
        # The longest word inside it. A short one is there by chance, unless it is at the start.
        sizes = range(len(run) - 1, max(len(run) // 2, SHORTEST_STEM) - 1, -1)
        inside = ((at, run[at : at + size]) for size in sizes for at in range(len(run) - size + 1))
        stems = [x for at, x in inside if x in self.rows and (at == 0 or len(x) > SHORTEST_STEM)]
        return stems[:1], run

    def _split(self, run: str, shortest: int) -> list[str]:
        """The likeliest way to cut it into known words. By Zipf's law, one costs ln(its rank)."""

        def cost(part: str) -> float:
            known = len(part) >= shortest and part in self.rows
            return math.log(10 * (self.rows[part] + 100)) if known else 20.0 * len(part) ** 2

        best: list[tuple[float, list[str]]] = [(0.0, [])]
        for end in range(1, len(run) + 1):
            options = ((total, parts, run[at:end]) for at, (total, parts) in enumerate(best))
            best.append(min((total + cost(x), [*parts, x]) for total, parts, x in options))
        return best[-1][1]
