"""A text as one row of numbers: how often each term occurs, perhaps weighted by TF-IDF."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nlpdemo.errors import InputError
from nlpdemo.text.patterns import HAN
from nlpdemo.topics.tfidf.weighting import IDF, tf_idf, unit_rows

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
        known = self.columns
        found = (terms_of(words, self.unit, self.ngrams) for words in texts)
        columns = (map(known.__getitem__, filter(known.__contains__, terms)) for terms in found)
        return self.weigh(_count(columns, known))

    def weigh(self, counts: csr_array) -> csr_array:
        """(1 + ln count) × IDF, and each row scaled to length 1."""
        return counts if self.idf is None else unit_rows(tf_idf(counts, self.idf, "log"))


def fit_vectoriser(
    texts: Iterable[Sequence[str]], unit: str, ngrams: int, size: int, tfidf: bool
) -> tuple[Vectoriser, csr_array]:
    """The `size` terms that occur in the most texts, with scikit-learn's IDF; and their rows."""
    seen: defaultdict[str, int] = defaultdict(itertools.count().__next__)  # term to column
    counts = _count((map(seen.__getitem__, terms_of(x, unit, ngrams)) for x in texts), seen)
    frequency = np.bincount(counts.indices)
    kept, terms = np.argsort(-frequency, kind="stable")[:size], list(seen)
    idf = IDF["sklearn"](counts.shape[0], frequency[kept]).astype(np.float32)
    vectoriser = Vectoriser([terms[i] for i in kept], unit, ngrams, idf if tfidf else None)
    if not vectoriser.terms:
        raise InputError("no_terms")
    return vectoriser, vectoriser.weigh(counts[:, kept])


def _count(texts: Iterable[Iterable[int]], terms: Sized) -> csr_array:
    """From the column of each term of each text, how often each text has each."""
    columns, ends = array("i"), array("i", [0])
    for found in texts:
        columns.extend(found)
        ends.append(len(columns))
    cells = np.ones(len(columns), np.float32), np.asarray(columns), np.asarray(ends)
    counts = csr_array(cells, shape=(len(ends) - 1, len(terms)))
    counts.sum_duplicates()
    return counts
