"""Questions that word vectors can answer. Each comes down to a cosine."""

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import EMBED, WrongTask
from nlpdemo.text.blocklist import MASK, is_blocked
from nlpdemo.text.language import check_language
from nlpdemo.text.normalisation import spelling
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import terms
from nlpdemo.text.traditional import Script, script_of
from nlpdemo.topics.vectors.storage import Matrix, Named, read_vectors, unit
from nlpdemo.topics.vectors.subwords import Composition, Subwords


@dataclass(frozen=True)
class ScoredWord:
    word: str
    score: float
    blocked: bool = False  # unfit for a classroom, so the word is hidden


@dataclass(frozen=True)
class Ranking:
    words: list[ScoredWord]
    inputs: list[str]  # as the vocabulary spells them
    inputs_excluded: bool
    pieces: dict[str, list[str]]  # of each input that has no vector of its own, and was built


class VectorSpace:
    """The last `phrases` of the words can be asked about, but are never an answer.

    They are fixed pairs of words, and many are only an encyclopedia's turns of phrase.
    """

    def __init__(
        self, words: list[str], vectors: Matrix, ngrams: Named | None = None, phrases: int = 0
    ) -> None:
        self.words = words[: len(words) - phrases]
        self.vectors = vectors[: len(self.words)]  # (words, dimensions)
        self.lengths = np.maximum(np.linalg.norm(self.vectors, axis=1), 1e-12)
        self.parameters = vectors.size + (ngrams[1].size if ngrams else 0)
        self.rows, self._table = {word: row for row, word in enumerate(words)}, vectors
        self._as_trained = script_of(words)
        self.subwords = Subwords(self.rows, vectors, *ngrams) if ngrams else None

    def known(self, word: str) -> str:
        """The word as the vocabulary would spell it. It is an error if no vector can be had."""
        typed = check_word(word)
        if (spelt := self._as_trained(" ".join(spelling(typed).split()))) in self.rows:
            return spelt
        if is_blocked(spelt):
            raise InputError("blocked_word")
        if self.composition(spelt):
            return spelt
        if suggestions := list(map(Script(typed).word, self.suggest(spelt))):
            size = len(self.words)
            raise InputError("unknown_word_hint", word=typed, size=size, suggestions=suggestions)
        raise InputError("unknown_word", word=typed, size=len(self.words))

    def composition(self, spelt: str) -> Composition | None:
        """How a word outside the vocabulary is built, if it can be."""
        return self.subwords.compose(spelt) if self.subwords and spelt not in self.rows else None

    def pieces(self, words: Sequence[str]) -> dict[str, list[str]]:
        built = {word: self.composition(word) for word in map(self.known, words)}
        return {
            word: [MASK if is_blocked(piece) else piece for piece in found.pieces]
            for word, found in built.items()
            if found
        }

    def spelt_like(self, word: str, likeness: float) -> list[str]:
        near = (x for x in self.words if abs(len(x) - len(word)) <= 2 * (1 - likeness) * len(word))
        alike = difflib.get_close_matches(word, near, n=5, cutoff=likeness)
        return [x for x in alike if not is_blocked(x)]

    def suggest(self, word: str) -> list[str]:
        """Known words inside it, then known words that are spelt like it."""
        parts = [part for part in terms(word) if part in self.rows]
        return list(dict.fromkeys(parts + self.spelt_like(word, 0.4)))[:5]

    def __getitem__(self, word: str) -> Matrix:
        built = self.composition(spelt := word if word in self.rows else self.known(word))
        vector: Matrix = built.vector if built else self._table[self.rows[spelt]]
        return vector

    def similarity(self, a: str, b: str) -> float:
        return float(np.clip(unit(self[a]) @ unit(self[b]), -1, 1))

    def angle(self, a: str, b: str) -> float:
        return float(np.degrees(np.arccos(self.similarity(a, b))))

    def neighbors(self, word: str, top: int) -> Ranking:
        return self._ranking(self[word], top, [word], exclude_inputs=True)

    def analogy(self, a: str, b: str, c: str, top: int, exclude_inputs: bool = True) -> Ranking:
        """a is to b as c is to the word nearest b − a + c. Unless excluded, b often wins."""
        return self._ranking(-self[a] + self[b] + self[c], top, [a, b, c], exclude_inputs)

    def _ranking(self, target: Matrix, top: int, typed: list[str], exclude_inputs: bool) -> Ranking:
        """A word's pieces are left out along with it, as it is near them by its very making."""
        inputs, pieces = list(map(self.known, typed)), self.pieces(typed)
        own = {*inputs, *chain(*pieces.values())} if exclude_inputs else ()
        script = Script(" ".join(typed))
        words = [replace(x, word=script.word(x.word)) for x in self.nearest(target, top, own)]
        pieces = {script.word(word): list(map(script.word, x)) for word, x in pieces.items()}
        return Ranking(words, list(map(script.word, inputs)), exclude_inputs, pieces)

    def along_axis(self, start: str, end: str, words: Sequence[str]) -> list[ScoredWord]:
        """Each word's cosine with the direction from `start` to `end`, lowest first."""
        if self.known(start) == self.known(end):
            raise InputError("same_poles")
        axis = unit(self[end] - self[start])
        spellings = dict.fromkeys(map(self.known, words))
        script = Script(" ".join([start, end, *words]))
        placed = [
            ScoredWord(script.word(word), float(unit(self[word]) @ axis)) for word in spellings
        ]
        return sorted(placed, key=lambda scored: scored.score)

    def nearest(self, target: Matrix, top: int, exclude: Collection[str]) -> list[ScoredWord]:
        top = limits.check_integer("top", top, 1, limits.RESULTS)
        cosines = np.clip(self.vectors @ unit(target) / self.lengths, -1, 1)  # (words,)
        count = min(top + len(exclude), len(cosines))
        rows = sorted(np.argpartition(-cosines, count - 1)[:count], key=lambda row: -cosines[row])
        scored = [ScoredWord(self.words[row], float(cosines[row])) for row in rows]
        kept = [item for item in scored if item.word not in exclude][:top]
        return [ScoredWord(MASK, x.score, True) if is_blocked(x.word) else x for x in kept]


def check_word(word: str) -> str:
    typed = limits.check_text(word, limits.WORD_CHARACTERS, allow_blank=True)
    if limits.is_blank(typed):
        raise InputError("empty_word")
    return typed.strip()


def load_space(folder: Path) -> VectorSpace:
    if (manifest := read_manifest(folder)) is None:
        raise WrongTask(EMBED)
    return VectorSpace(*read_vectors(folder), manifest.config.get("phrases", 0))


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
