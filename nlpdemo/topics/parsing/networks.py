"""Both parsers score pairs: a word with its head, or a phrase's start with its end."""

from typing import Any

import torch
from torch import Tensor, nn

from nlpdemo.sequence.networks import WordReader


class Biaffine(nn.Module):
    """score(i, j) = firstᵢ · U secondⱼ + u · secondⱼ + v · firstᵢ (Dozat and Manning 2017)."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.roles = nn.Sequential(nn.Linear(width, 2 * hidden), nn.GELU(), nn.Dropout(0.1))
        self.matrix = nn.Parameter(torch.zeros(hidden + 1, hidden + 1))

    def forward(self, x: Tensor) -> Tensor:
        """(rows, places, places)"""
        first, second = (nn.functional.pad(y, (0, 1), value=1) for y in self.roles(x).chunk(2, -1))
        scores: Tensor = first @ self.matrix @ second.mT / len(self.matrix) ** 0.25
        return scores


class Labeller(nn.Module):
    """Names the pairs that were chosen."""

    def __init__(self, width: int, hidden: int, labels: int) -> None:
        super().__init__()
        self.roles = nn.Linear(width, 2 * hidden)
        self.labels = nn.Sequential(nn.GELU(), nn.Dropout(0.1), nn.Linear(hidden, labels))

    def forward(self, x: Tensor, pairs: Tensor) -> Tensor:
        """(pairs, labels). Each of `pairs` is a row of the batch, and two places in it."""
        (rows, i, j), (first, second) = pairs.T, self.roles(x).chunk(2, -1)
        scores: Tensor = self.labels(first[rows, i] + second[rows, j])
        return scores


class PairNetwork(WordReader):
    """For dependencies. A place is a word, and place 0, which is [CLS], stands for the root."""

    neighbours = 1

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        width, hidden = self.neighbours * config["width"], config["width"] // 2
        self.pairs = Biaffine(width, hidden)
        self.labels = Labeller(width, hidden, len(config["pair_labels"]))

    def places(self, words: Tensor) -> Tensor:
        return words


class SpanNetwork(PairNetwork):
    """For phrases. A place is the gap between two words, and place 0 comes before the first."""

    neighbours = 2

    def places(self, words: Tensor) -> Tensor:
        return torch.cat([words[:, :-1], words[:, 1:]], dim=-1)
