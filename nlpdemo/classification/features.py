"""A text as one row of numbers: how often each term occurs, perhaps weighted by TF-IDF."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from nlpdemo.text.patterns import HAN

UNITS = ("both", "word", "char")  # "both" adds the characters of each Chinese word to the words

_PUNCTUATION = regex.compile(r"\p{P}+")


def terms_of(words: Iterable[str], unit: str, ngrams: int) -> list[str]:
    """The units of a text without its punctuation, and each run of up to `ngrams` of them."""
    kept = [word for word in words if not _is_punctuation(word)]
    if unit == "char":
        spaced = "".join(word if _is_chinese(word) else f"␣{word}␣" for word in kept)
        units, joint = list(spaced.replace("␣␣", "␣")), ""
    else:
        units, joint = kept, " "
    found = [unit for unit in units if unit != "␣"]
    for n in range(2, ngrams + 1):
        found += map(joint.join, zip(*(units[i:] for i in range(n)), strict=False))
    if unit == "both":
        found += "".join([word for word in kept if len(word) > 1 and _is_chinese(word)])
    return found


@lru_cache(2**16)
def _is_punctuation(word: str) -> bool:
    return bool(_PUNCTUATION.fullmatch(word))


@lru_cache(2**16)
def _is_chinese(word: str) -> bool:
    return bool(HAN.match(word))


@dataclass(frozen=True)
class Vectoriser:
    terms: list[str]  # commonest first
    unit: str
    ngrams: int
    idf: NDArray[np.float32] | None = None  # None for a plain bag of words

    @cached_property
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def rows(self, texts: Iterable[Sequence[str]]) -> csr_array:
        """(texts, terms), from each text's words. A term outside the vocabulary is not counted."""
        columns: list[int] = []
        ends = [0]
        for words in texts:
            found = map(self.columns.get, terms_of(words, self.unit, self.ngrams))
            columns += [column for column in found if column is not None]
            ends.append(len(columns))
        cells = (
            np.ones(len(columns), np.float32),
            np.array(columns, np.int32),
            np.array(ends, np.int32),
        )
        counts = csr_array(cells, shape=(len(ends) - 1, len(self.terms)))
        counts.sum_duplicates()
        return self.weigh(counts)

    def weigh(self, counts: csr_array) -> csr_array:
        """(1 + ln count) × IDF, and each row scaled to length 1."""
        if self.idf is None:
            return counts
        weights = counts.copy()
        weights.data = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return normalize(weights, copy=False)


def fit_vectoriser(
    texts: Iterable[Sequence[str]], unit: str, ngrams: int, size: int, tfidf: bool
) -> Vectoriser:
    """The `size` terms that occur in the most texts, and scikit-learn's IDF of each."""
    frequency: Counter[str] = Counter()
    count = 0
    for words in texts:
        frequency.update(dict.fromkeys(terms_of(words, unit, ngrams)).keys())  # a set has no order
        count += 1
    kept = dict(frequency.most_common()[:size])
    idf = np.log((count + 1) / (np.array(list(kept.values())) + 1)) + 1
    return Vectoriser(list(kept), unit, ngrams, idf.astype(np.float32) if tfidf else None)
