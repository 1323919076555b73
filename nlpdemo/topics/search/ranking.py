"""A query against a collection of passages, by any of the methods."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.engines.protocol import Array
from nlpdemo.models.tasks import EMBED_SENTENCES
from nlpdemo.topics.search import lexical
from nlpdemo.topics.tfidf.counting import check_documents
from nlpdemo.topics.tfidf.queries import Query

if TYPE_CHECKING:
    from nlpdemo.topics.search.sentence_vectors import SentenceEncoder

LEXICAL = ("tfidf", "bm25")
EMBEDDING, HYBRID = "embedding", "hybrid"
METHODS = (*LEXICAL, EMBEDDING)
CHOICES = (*METHODS, HYBRID)


@dataclass(frozen=True)
class Hit:
    index: int  # among the documents
    score: float


@dataclass(frozen=True)
class Ranking:
    hits: list[Hit]  # best first. A method that matches words leaves out what shares none


class Searching:
    """Each part of the work is done when a method first needs it."""

    def __init__(self, query: str, documents: Sequence[str], model: store.Source = EMBEDDING):
        self.query = check_query(query)
        self.passages = tuple(limits.check_strings("documents", documents))
        size = sum(map(len, self.passages))
        limits.check_count(size, limits.SEARCHED_CHARACTERS, "too_much_to_search")
        if all(map(limits.is_blank, self.passages)):
            raise InputError("no_passages")
        check_documents(self.passages)
        self.model = model

    def hits(self, method: str) -> list[Hit]:
        scores = self.scores(method)
        least = -np.inf if method == EMBEDDING else 0
        order = np.argsort(-scores, kind="stable").tolist()
        return [Hit(i, float(scores[i])) for i in order if scores[i] > least]

    def scores(self, method: str) -> Array:
        if method == EMBEDDING:
            return np.where(self.vectors.any(axis=1), self.cosines, -np.inf)
        if method == HYBRID:
            return self._fused()
        return np.asarray(self.index.shares(method, self.terms).sum(axis=1))

    def _fused(self) -> Array:
        """Reciprocal rank fusion: 1/rank by BM25, plus 1/rank by the vectors."""
        scores = np.zeros(len(self.passages))
        for method in ("bm25", EMBEDDING):
            order = [hit.index for hit in self.hits(method)]
            scores[order] += 1 / np.arange(1, len(order) + 1)
        return scores

    @cached_property
    def index(self) -> lexical.Index:
        return lexical.index_of(self.passages)

    @cached_property
    def terms(self) -> Query:
        return self.index.query(self.query)

    @cached_property
    def encoder(self) -> "SentenceEncoder":
        if self.model != EMBEDDING and store.entry_for(str(self.model)) is None:
            raise InputError("unknown_model", name=self.model, choices=", ".join(CHOICES))
        encoder: SentenceEncoder = store.model_for(
            EMBED_SENTENCES, store.find(EMBED_SENTENCES, self.model, "en")
        )
        return encoder

    @cached_property
    def query_vector(self) -> Array:
        return self.encoder.query_vector(self.query)

    @cached_property
    def vectors(self) -> Array:
        """(passages, width): each passage's window that is most like the query, or zeros."""
        filled = [i for i, text in enumerate(self.passages) if not limits.is_blank(text)]
        encoded = self.encoder.passage_vectors([self.passages[i] for i in filled])
        vectors = np.zeros((len(self.passages), len(self.query_vector)), np.float32)
        vectors[filled] = [rows[(rows @ self.query_vector).argmax()] for rows in encoded]
        return vectors

    @property
    def cosines(self) -> Array:
        """A matrix product would leave NumPy's threads spinning on the network's cores."""
        cosines: Array = np.einsum("pw,w->p", self.vectors, self.query_vector).clip(-1, 1)
        return cosines


def check_query(query: object) -> str:
    if query is None or (isinstance(query, str) and limits.is_blank(query)):
        raise InputError("no_question")
    if isinstance(query, str):
        limits.check_count(len(query), limits.QUERY_CHARACTERS, "question_too_long")
    return limits.check_text(query, limits.QUERY_CHARACTERS)


def search(query: str, documents: Sequence[str], model: store.Source) -> Ranking:
    """`model` is one of CHOICES, or else a model of sentence vectors."""
    if isinstance(model, str) and model in CHOICES:
        return Ranking(Searching(query, documents).hits(model))
    return Ranking(Searching(query, documents, model).hits(EMBEDDING))
