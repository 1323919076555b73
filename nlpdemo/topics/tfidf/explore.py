"""What a TF-IDF matrix is for, with the working: one cell, keywords, and search."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from nlpdemo.text.stop_words import is_stop_word
from nlpdemo.topics.tfidf.counting import TokenRules
from nlpdemo.topics.tfidf.queries import looked_up
from nlpdemo.topics.tfidf.weighting import TfIdf, tf_idf, unit_rows

VIEWS = ("one_hot", "counts", "tf", "tfidf")


@dataclass(frozen=True)
class Arithmetic:
    """Every number behind one cell."""

    document: int
    term: str
    count: int
    words: int  # in the document
    tf: float
    documents: int
    df: int
    idf: float
    product: float
    row: list[float]  # the document's products that are not 0, largest first
    length: float
    weight: float


@dataclass(frozen=True)
class Hit:
    document: int
    score: float  # the cosine with the query
    shares: list[tuple[str, float]]  # each term's part of the score, largest first


@dataclass(frozen=True)
class Search:
    hits: list[Hit]
    matches: int  # documents that score above 0
    unknown: list[str]  # words of the query that no document has
    inside: dict[str, list[str]]  # words of the query that were also found inside other terms


def view(table: TfIdf, name: str) -> csr_array:
    one_hot = (table.counts > 0).astype(float)
    return dict(zip(VIEWS, (one_hot, table.counts, table.tf, table.matrix), strict=True))[name]


def arithmetic(table: TfIdf, document: int, column: int) -> Arithmetic:
    tf, idf = float(table.tf[document, column]), float(table.idf[column])
    frequencies = table.tf[[document]]
    products = frequencies.data * table.idf[frequencies.indices]
    return Arithmetic(
        document=document,
        term=table.terms[column],
        count=int(table.counts[document, column]),
        words=int(table.counts[[document]].sum()),
        tf=tf,
        documents=table.counts.shape[0],
        df=int(table.df[column]),
        idf=idf,
        product=tf * idf,
        row=sorted(map(float, products[products != 0]), key=abs, reverse=True),
        length=float(table.lengths[document]),
        weight=float(table.matrix[document, column]),
    )


def keywords(table: TfIdf, document: int, top: int = 5) -> list[tuple[str, float]]:
    """The terms of most weight. Short documents tie many, and function words then come last."""
    common = function_words(table, range(document, document + 1))
    ranked = _largest(table.matrix[[document]], table.terms)
    return sorted(ranked, key=lambda cell: (-cell[1], cell[0] in common))[:top]


def function_words(table: TfIdf, documents: range) -> set[str]:
    used = table.counts[documents.start : documents.stop].indices
    return {table.terms[j] for j in used if is_stop_word(table.read_as[j])}


def commonest_terms(table: TfIdf, documents: range, most: int) -> list[int]:
    """The columns to show for some documents: all that they use, or else the most used."""
    counts = table.counts[documents.start : documents.stop].sum(axis=0)
    return [int(j) for j in np.argsort(-counts, kind="stable")[:most] if counts[j] > 0]


def search(table: TfIdf, query: str, rules: TokenRules, top: int = 5) -> Search:
    asked = looked_up(query, table.read_as, rules)
    products = cosine_shares(table, asked.counts)
    scores = products.sum(axis=1)
    best = [int(i) for i in np.argsort(-scores, kind="stable")[:top] if scores[i] > 0]
    hits = [Hit(i, float(scores[i]), _largest(products[[i]], table.terms)) for i in best]
    return Search(hits, int((scores > 0).sum()), asked.unknown, asked.inside)


def cosine_shares(table: TfIdf, query: csr_array) -> csr_array:
    """Weigh the query as one more document. A cosine is a sum, with one product for each term."""
    direction = unit_rows(tf_idf(query, table.idf, table.scheme.tf)).toarray()[0]  # (terms,)
    return csr_array(unit_rows(table.matrix) * direction)  # (documents, terms)


def _largest(row: csr_array, terms: list[str]) -> list[tuple[str, float]]:
    cells = [(terms[j], float(x)) for j, x in zip(row.indices, row.data, strict=True) if x > 0]
    return sorted(cells, key=lambda cell: (-cell[1], cell[0]))
