"""The neural dependency parser. It scores every possible arc, and then takes the best tree."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import log_softmax

from nlpdemo.models.tasks import PARSE
from nlpdemo.sequence.neural import NeuralModel, Reading
from nlpdemo.sequence.pos_tags import JOINT, evident_tags
from nlpdemo.topics.parsing.eisner import best_heads
from nlpdemo.topics.parsing.networks import PairNetwork
from nlpdemo.topics.parsing.tokens import ROOT, Head, Token

LIKELY_HEADS = 4
LEAST_LIKELY = 0.001


class BiaffineParser(NeuralModel[PairNetwork]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, PARSE, PairNetwork)
        self.tags = [tag.partition(JOINT)[::2] for tag in self.config["tags"]]
        self.alike = torch.tensor([[a == b for a, _ in self.tags] for b, _ in self.tags]).float()
        self.relations: list[str] = self.config["pair_labels"]

    def parse(self, text: str, language: str) -> list[list[Token]]:
        return self.read(text, lambda reading: self._tree(reading, language))

    def _tree(self, reading: Reading, language: str) -> list[Token]:
        vectors: Any = reading.vectors
        scores = self.network.pairs(vectors)[0, :-1, :-1].numpy()  # (root + words, root + words)
        np.fill_diagonal(scores, -np.inf)
        scores = log_softmax(scores, axis=1)
        heads, chances = best_heads(scores), np.exp(scores)
        arcs = [
            (word, head)
            for word, chosen in enumerate(heads, 1)
            for head in dict.fromkeys([chosen, *(-scores[word]).argsort()[:LIKELY_HEADS].tolist()])
            if head == chosen or chances[word, head] >= LEAST_LIKELY
        ]
        likely: list[list[Head]] = [[] for _ in heads]
        for (word, head), relation in zip(arcs, self._relations(vectors, arcs), strict=True):
            likely[word - 1].append(Head(head, relation, round(float(chances[word, head]), 6)))
        guessed = zip(reading.words, self._tags(vectors), strict=True)
        tagged = [evident_tags(word.text, language) or tags for word, tags in guessed]
        return [
            Token(x.text, x.start, x.end, *tags, 0, own[0].head, own[0].relation, own, x.text)
            for x, tags, own in zip(reading.words, tagged, likely, strict=True)
        ]

    def _tags(self, vectors: torch.Tensor) -> list[tuple[str, str]]:
        """The likeliest universal tag, with the likeliest finer tag that goes with it."""
        chances = self.network.tags(vectors[0, 1:-1]).softmax(-1)
        allowed = self.alike[(chances @ self.alike).argmax(1)]
        return [self.tags[i] for i in (chances * allowed).argmax(1).tolist()]

    def _relations(self, vectors: torch.Tensor, arcs: list[tuple[int, int]]) -> list[str]:
        """The root's arc is called "root", and no other is."""
        scores = self.network.labels(vectors, torch.tensor([(0, *arc) for arc in arcs])).numpy()
        scores[:, np.equal(self.relations, ROOT)] = -np.inf
        best = zip(arcs, scores.argmax(1), strict=True)
        return [self.relations[i] if head else ROOT for (_, head), i in best]
