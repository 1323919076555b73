"""Questions that word vectors can answer. Each comes down to a cosine."""

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import (
    EMBED,
    WrongTask,
)
from nlpdemo.text.language import check_language
from nlpdemo.text.normalisation import spelling
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import terms
from nlpdemo.topics.vectors.storage import Matrix, read_vectors, unit


@dataclass(frozen=True)
class ScoredWord:
    word: str
    score: float


@dataclass(frozen=True)
class Ranking:
    words: list[ScoredWord]
    inputs: list[str]  # as the vocabulary spells them
    inputs_excluded: bool


class VectorSpace:
    def __init__(self, words: list[str], vectors: Matrix) -> None:
        self.words = words
        self.vectors = vectors  # (words, dimensions)
        self.directions = unit(vectors)
        self.parameters = vectors.size + self.directions.size
        self.rows = {word: row for row, word in enumerate(words)}

    def known(self, word: str) -> str:
        """The word as the vocabulary spells it. One that it lacks is an error, never a guess."""
        typed = check_word(word)
        if (spelt := spelling(typed).strip()) in self.rows:
            return spelt
        if suggestions := self.suggest(spelt):
            size = len(self.words)
            raise InputError("unknown_word_hint", word=typed, size=size, suggestions=suggestions)
        raise InputError("unknown_word", word=typed, size=len(self.words))

    def suggest(self, word: str) -> list[str]:
        """Known words inside it, then known words that are spelt like it."""
        parts = [part for part in terms(word) if part in self.rows]
        alike = difflib.get_close_matches(word, self.words, n=5, cutoff=0.4)
        return list(dict.fromkeys(parts + alike))[:5]

    def __getitem__(self, word: str) -> Matrix:
        vector: Matrix = self.vectors[self.rows[self.known(word)]]
        return vector

    def similarity(self, a: str, b: str) -> float:
        return float(np.clip(unit(self[a]) @ unit(self[b]), -1, 1))

    def angle(self, a: str, b: str) -> float:
        return float(np.degrees(np.arccos(self.similarity(a, b))))

    def neighbors(self, word: str, top: int) -> Ranking:
        inputs = [self.known(word)]
        return Ranking(self.nearest(self[word], top, inputs), inputs, True)

    def analogy(self, a: str, b: str, c: str, top: int, exclude_inputs: bool = True) -> Ranking:
        """a is to b as c is to the word nearest b − a + c. Unless excluded, b often wins."""
        inputs = [self.known(word) for word in (a, b, c)]
        words = self.nearest(self[b] - self[a] + self[c], top, inputs if exclude_inputs else [])
        return Ranking(words, inputs, exclude_inputs)

    def along_axis(self, start: str, end: str, words: Sequence[str]) -> list[ScoredWord]:
        """Each word's cosine with the direction from `start` to `end`, lowest first."""
        if self.known(start) == self.known(end):
            raise InputError("same_poles")
        axis = unit(self[end] - self[start])
        spellings = dict.fromkeys(map(self.known, words))
        placed = [ScoredWord(word, float(unit(self[word]) @ axis)) for word in spellings]
        return sorted(placed, key=lambda scored: scored.score)

    def nearest(self, target: Matrix, top: int, exclude: Collection[str]) -> list[ScoredWord]:
        top = limits.check_integer("top", top, 1, limits.RESULTS)
        cosines = np.clip(self.directions @ unit(target), -1, 1)  # (words,)
        count = min(top + len(exclude), len(cosines))
        rows = sorted(np.argpartition(-cosines, count - 1)[:count], key=lambda row: -cosines[row])
        scored = [ScoredWord(self.words[row], float(cosines[row])) for row in rows]
        return [item for item in scored if item.word not in exclude][:top]


def check_word(word: str) -> str:
    typed = limits.check_text(word, limits.WORD_CHARACTERS, allow_blank=True)
    if limits.is_blank(typed):
        raise InputError("empty_word")
    return typed.strip()


def load_space(folder: Path) -> VectorSpace:
    if read_manifest(folder) is None:
        raise WrongTask(EMBED)
    return VectorSpace(*read_vectors(folder))


def find(
    words: Sequence[str], model: store.Source = EMBED.models[0], language: str | None = None
) -> Entry:
    """The vectors for these words: Chinese if they have Chinese characters, otherwise English."""
    scripts = {"zh" if HAN.search(check_word(word)) else "en" for word in words}
    if check_language(language) is None and len(scripts) != 1:
        raise InputError("mixed_languages")
    language = language or scripts.pop()
    return store.find(EMBED, model, language)


def space_for(
    words: Sequence[str], model: store.Source = EMBED.models[0], language: str | None = None
) -> VectorSpace:
    space: VectorSpace = store.model_for(EMBED, find(words, model, language))
    return space
