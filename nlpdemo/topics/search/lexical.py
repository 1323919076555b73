"""The two methods that match words. Each score is a sum with one share for each shared word."""

from dataclasses import dataclass
from functools import lru_cache

from scipy.sparse import csr_array

from nlpdemo.topics.search import bm25
from nlpdemo.topics.tfidf.counting import TokenRules, bag_of_words
from nlpdemo.topics.tfidf.explore import cosine_shares
from nlpdemo.topics.tfidf.queries import Query, looked_up
from nlpdemo.topics.tfidf.weighting import Scheme, weigh

RULES = TokenRules(inner_words=True)
KEPT_INDEXES = 6
WORTH_KEEPING = 10_000  # characters. A smaller collection must not push out a large one.


@dataclass(frozen=True)
class Share:
    """One word's part of a passage's score."""

    term: str
    score: float
    count: int  # in the passage
    df: int  # how many passages have it
    idf: float


class Index:
    def __init__(self, passages: tuple[str, ...]) -> None:
        self.table = weigh(bag_of_words(passages, RULES), Scheme())
        self.bm25 = bm25.weights(self.table.counts)
        self.idf = {"tfidf": self.table.idf, "bm25": bm25.idf(self.table.counts)}
        self.lengths = self.table.counts.sum(axis=1)  # in terms

    def query(self, text: str) -> Query:
        return looked_up(text, self.table.read_as, RULES)

    def shares(self, method: str, query: Query) -> csr_array:
        """(passages, terms)"""
        if method == "tfidf":
            return cosine_shares(self.table, query.counts)
        return csr_array(self.bm25 * query.counts.toarray()[0])

    def reasons(self, method: str, query: Query, passage: int) -> list[Share]:
        row, table, idf = self.shares(method, query)[[passage]], self.table, self.idf[method]
        found = [
            Share(table.terms[j], float(x), int(table.counts[passage, j]), int(table.df[j]), idf[j])
            for j, x in zip(row.indices, row.data, strict=True)
            if x > 0
        ]
        return sorted(found, key=lambda share: (-share.score, share.term))


def index_of(passages: tuple[str, ...]) -> Index:
    return _kept(passages) if sum(map(len, passages)) >= WORTH_KEEPING else Index(passages)


_kept = lru_cache(KEPT_INDEXES)(Index)
