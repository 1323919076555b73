"""The bag of words: a row for each document, a column for each term, and mostly zeros."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import track
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import search_terms, terms
from nlpdemo.text.stop_words import is_stop_word
from nlpdemo.text.traditional import Script


@dataclass(frozen=True)
class TokenRules:
    remove_stop_words: bool = False
    drop_single_letters: bool = False  # scikit-learn's own tokenizer drops "a" and "I"
    inner_words: bool = False  # as a search engine indexes them

    def words(self, text: str) -> list[str]:
        cut = search_terms if self.inner_words else terms
        return [word for word in cut(text) if self._keeps(word)]

    def _keeps(self, word: str) -> bool:
        # One Chinese character is often a whole word: without them 服务好 would equal 服务差.
        if self.drop_single_letters and len(word) == 1 and not HAN.match(word):
            return False
        return not (self.remove_stop_words and is_stop_word(word))


@dataclass(frozen=True)
class BagOfWords:
    terms: list[str]  # in sorted order, as they are read: Chinese is Simplified
    counts: csr_array  # (documents, terms)
    rules: TokenRules
    script: Script  # that of the documents


def check_documents(documents: object) -> list[str]:
    texts = limits.check_strings("documents", documents)
    limits.check_count(len(texts), limits.DOCUMENTS, "too_many_documents")
    limits.check_text("".join(texts), limits.CORPUS_CHARACTERS)
    for text in texts:
        limits.check_text(text, limits.TOKENIZER_CHARACTERS, allow_blank=True)
    return texts


def bag_of_words(documents: Sequence[str], rules: TokenRules) -> BagOfWords:
    texts = check_documents(documents)
    bags = [Counter(rules.words(text)) for text in track(texts, "reading")]
    vocabulary = sorted({term for bag in bags for term in bag})
    if not vocabulary:
        raise InputError("no_terms")
    return BagOfWords(vocabulary, count_matrix(bags, vocabulary), rules, Script("\n".join(texts)))


def count_matrix(bags: Sequence[Counter[str]], vocabulary: Sequence[str]) -> csr_array:
    """A term outside the vocabulary has no column, and so is not counted."""
    column = {term: j for j, term in enumerate(vocabulary)}
    cells = [(i, column[t], n) for i, bag in enumerate(bags) for t, n in bag.items() if t in column]
    rows, columns, counts = np.array(cells, dtype=np.int32).reshape(-1, 3).T
    return csr_array((counts.astype(float), (rows, columns)), shape=(len(bags), len(vocabulary)))
