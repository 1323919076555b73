"""From counts to weights: term frequency × inverse document frequency, scaled to length 1."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nlpdemo.limits import check_choice
from nlpdemo.topics.tfidf.counting import BagOfWords

Vector = NDArray[np.float64]

# n is the number of documents, and df how many of them have the term.
IDF: dict[str, Callable[[int, NDArray[np.number]], Vector]] = {
    "sklearn": lambda n, df: np.log((n + 1) / (df + 1)) + 1,
    "textbook": lambda n, df: np.log(n / df),
    "smoothed": lambda n, df: np.log(n / (df + 1)),
    "smoothed_plus_one": lambda n, df: np.log(n / (df + 1)) + 1,
}

TF: dict[str, Callable[[Vector, Vector], Vector]] = {
    "count": lambda count, length: count,
    "relative": lambda count, length: count / length,
    # Only a query's count can be below 1, where several terms share it.
    "log": lambda count, length: np.where(count < 1, count, 1 + np.log(count)),
}


@dataclass(frozen=True)
class Scheme:
    formula: str = "sklearn"
    tf: str = "count"
    l2: bool = True

    def __post_init__(self) -> None:
        check_choice("formula", self.formula, IDF)
        check_choice("tf", self.tf, TF)


@dataclass(frozen=True)
class TfIdf:
    terms: list[str]  # in the documents' own characters
    matrix: csr_array  # (documents, terms)
    counts: csr_array
    tf: csr_array
    df: Vector  # (terms,)
    idf: Vector
    lengths: Vector  # (documents,): the Euclidean length of each row of TF × IDF
    scheme: Scheme
    read_as: list[str]  # the same terms, with any Traditional characters made Simplified

    @cached_property
    def similarity(self) -> Vector:
        """The cosine of every two documents. It is dense, so it is made only if asked for."""
        return cosines(self.matrix)


def weigh(bag: BagOfWords, scheme: Scheme) -> TfIdf:
    df = (bag.counts > 0).sum(axis=0)
    idf = IDF[scheme.formula](bag.counts.shape[0], df)
    tf = term_frequencies(bag.counts, scheme.tf)
    weights = tf_idf(bag.counts, idf, scheme.tf)
    matrix = unit_rows(weights) if scheme.l2 else weights
    terms, lengths = list(map(bag.script.word, bag.terms)), row_lengths(weights)
    return TfIdf(terms, matrix, bag.counts, tf, df, idf, lengths, scheme, bag.terms)


def tf_idf(counts: csr_array, idf: NDArray[np.floating], scaling: str) -> csr_array:
    weights = term_frequencies(counts, scaling)
    weights.data *= idf[weights.indices]
    return weights


def term_frequencies(counts: csr_array, scaling: str) -> csr_array:
    """Only the stored cells are touched: an absent term has a frequency of 0 under any scaling."""
    tf = counts.copy()
    words_in_its_document = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    tf.data = TF[scaling](tf.data, words_in_its_document)
    return tf


def row_lengths(matrix: csr_array) -> Vector:
    lengths: Vector = np.sqrt(matrix.power(2).sum(axis=1))
    return lengths


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = row_lengths(matrix)
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr))
    return scaled


def cosines(matrix: csr_array) -> Vector:
    """A document with no weight has no direction; by convention its cosines are 0."""
    rows = unit_rows(matrix)
    result = np.empty((rows.shape[0], rows.shape[0]))
    for start in range(0, len(result), 500):  # in blocks: a sparse product this full is larger
        result[start : start + 500] = (rows[start : start + 500] @ rows.T).toarray()
    return result
