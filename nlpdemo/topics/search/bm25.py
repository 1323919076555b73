"""BM25, in Lucene's form: TF-IDF in which repeating a word helps less and less."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from nlpdemo.topics.tfidf.counting import TokenRules, bag_of_words
from nlpdemo.topics.tfidf.queries import looked_up
from nlpdemo.topics.tfidf.weighting import Vector

K1 = 1.2  # a word's count can raise its weight at most to k1 + 1 times that of one occurrence
B = 0.75  # how far a long document's counts are discounted, from 0 to 1


def idf(counts: csr_array) -> Vector:
    """The 1 keeps it above zero, even for a word that every document has."""
    df = (counts > 0).sum(axis=0)
    weights: Vector = np.log(1 + (counts.shape[0] - df + 0.5) / (df + 0.5))
    return weights


def weights(counts: csr_array) -> csr_array:
    """(documents, terms). A document's score is the sum of these for the query's words."""
    lengths = counts.sum(axis=1)
    relative_length = np.repeat(lengths / lengths.mean(), np.diff(counts.indptr))
    count, weighted = counts.data, counts.copy()
    saturated = count * (K1 + 1) / (count + K1 * (1 - B + B * relative_length))
    weighted.data = idf(counts)[counts.indices] * saturated
    return weighted


def rank(query: str, documents: Sequence[str]) -> list[int]:
    """Every document's index, best first."""
    bag = bag_of_words(documents, rules := TokenRules(inner_words=True))
    scores = weights(bag.counts) @ looked_up(query, bag.terms, rules).counts.toarray()[0]
    return list(map(int, np.argsort(-scores, kind="stable")))
