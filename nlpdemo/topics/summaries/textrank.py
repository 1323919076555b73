"""TextRank (Mihalcea and Tarau 2004): PageRank on a graph whose nodes are sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nlpdemo.runtime.progress import track
from nlpdemo.text.normalisation import spelling
from nlpdemo.text.patterns import is_word
from nlpdemo.text.segmentation import segment
from nlpdemo.text.stop_words import is_stop_word
from nlpdemo.topics.tokenization.pipeline import stem

DAMPING = 0.85
TOLERANCE = 1e-4  # the scores have settled when none moves by more in a round


@dataclass(frozen=True)
class Vote:
    """What one sentence passes to a neighbour in one round."""

    sentence: int
    words: list[tuple[str, str]]  # each shared stem, as the neighbour and as the voter write it
    weight: float  # of their edge
    total: float  # of all the voter's edges
    score: float  # the voter's, after the round before

    @property
    def passed(self) -> float:
        return self.score * self.weight / self.total


@dataclass(frozen=True)
class Graph:
    words: list[dict[str, str]]  # of each sentence: each stem, and how it is first written there
    weights: list[list[float]]  # (sentences, sentences), and symmetric
    rounds: list[list[float]]  # each sentence's score at the start, and after each round

    def votes(self, sentence: int, in_round: int) -> list[Vote]:
        """Its score after that round is 1 − DAMPING, plus DAMPING times all that these pass."""
        own, scores = self.words[sentence], self.rounds[in_round - 1]
        votes = []
        for voter, (words, edges) in enumerate(zip(self.words, self.weights, strict=True)):
            if edges[sentence]:
                shared = [(own[x], words[x]) for x in own if x in words]
                votes.append(Vote(voter, shared, edges[sentence], sum(edges), scores[voter]))
        return votes

    def moved(self, in_round: int) -> float:
        """The most that any score changed."""
        return float(np.abs(np.subtract(self.rounds[in_round], self.rounds[in_round - 1])).max())


def textrank(sentences: Sequence[str]) -> Graph:
    words = [content_words(sentence) for sentence in track(sentences, "reading")]
    weights = [[0.0] * len(words) for _ in words]
    for a, b in combinations(range(len(words)), 2):
        weights[a][b] = weights[b][a] = similarity(words[a], words[b])
    return Graph(words, weights, pagerank(weights))


def content_words(sentence: str) -> dict[str, str]:
    """With stop words kept, "the" and 的 would join every sentence to every other."""
    words: dict[str, str] = {}
    for word in segment(sentence):
        if is_word(word.text) and not is_stop_word(word.text, negations_too=True):
            words.setdefault(stem(spelling(word.text).removesuffix("'s")), word.text)
    return words


def similarity(a: dict[str, str], b: dict[str, str]) -> float:
    """The paper's, with 1 added to each length, or two one-word sentences would divide by 0."""
    shared = len(a.keys() & b.keys())
    return shared / (math.log(1 + len(a)) + math.log(1 + len(b))) if shared else 0.0


def pagerank(weights: Sequence[Sequence[float]]) -> list[list[float]]:
    """In each round, a sentence divides its score among its neighbours by the edges' weights."""
    edges = np.array(weights, float)
    totals = edges.sum(axis=1, keepdims=True)
    shares = np.divide(edges, totals, out=np.zeros_like(edges), where=totals > 0)  # (from, to)
    rounds = [np.ones(len(edges))]
    while len(rounds) == 1 or np.abs(rounds[-1] - rounds[-2]).max() > TOLERANCE:
        rounds.append(1 - DAMPING + DAMPING * rounds[-1] @ shares)
    return [scores.tolist() for scores in rounds]
