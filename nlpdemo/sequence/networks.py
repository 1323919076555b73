"""The small networks on the frozen encoder: one finds the words, and the next reads them.

Every row of a batch opens with [CLS] and ends with [SEP], and is then padded.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from nlpdemo.sequence import lexicon
from nlpdemo.sequence.bmes import TAGS, Unit

DROPOUT = 0.25


class BiLstm(nn.Module):
    """Adds to each vector what a forward and a backward LSTM make of its sentence."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(width, width // 2, batch_first=True) for _ in range(2))
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(DROPOUT)

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        # Each row is reversed within its own length, so that no padding is read before a word.
        places = torch.arange(x.shape[1], device=x.device)
        mirror = ((lengths[:, None] - 1 - places) % x.shape[1])[..., None].expand_as(x)
        given = self.dropout(self.norm(x))
        ahead, back = self.ahead(given)[0], self.back(given.gather(1, mirror))[0]
        return x + torch.cat([ahead, back.gather(1, mirror[..., : back.shape[2]])], dim=-1)


class Segmenter(nn.Module):
    """Gives each unit a vector, and from it a score for each of B, M, E and S."""

    centre: Tensor
    spread: Tensor

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        shape, width = (len(config["layers"]), config["encoder_width"]), config["width"]
        self.register_buffer("centre", torch.zeros(shape))  # of the encoder's vectors
        self.register_buffer("spread", torch.ones(shape))
        self.mix = nn.Parameter(torch.full(shape, 1 / shape[0]))
        self.narrow = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(shape[1], width))
        self.clues = nn.Linear(2 + lexicon.CLUES * ("lexicon" in config), width, bias=False)
        self.lstm = BiLstm(width)
        self.bmes = scorer(width, len(TAGS), hidden=width // 4)

    def forward(self, states: Tensor, clues: Tensor, lengths: Tensor) -> Tensor:
        """(rows, units, width), from `states`, which is (rows, units, layers, encoder's width)."""
        mixed = ((states.float() - self.centre) * (self.mix / self.spread)).sum(dim=2)
        vectors: Tensor = self.lstm(self.narrow(mixed) / 2 + self.clues(clues), lengths)
        return vectors


class WordReader(nn.Module):
    """Gives each word a vector, and from it a score for each tag. A parser adds its own scores."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.segmenter, width = Segmenter(config), config["width"]
        self.lstms = nn.ModuleList(BiLstm(width) for _ in range(config["depth"]))
        self.norm = nn.Sequential(nn.LayerNorm(width), nn.Dropout(DROPOUT))
        self.tags = nn.Linear(width, len(config["tags"]))

    def forward(self, units: Tensor, shares: Tensor, lengths: Tensor) -> Tensor:
        """(rows, words, width). `shares` is (rows, words, units): a word is its units' mean."""
        words = shares @ units
        for lstm in self.lstms:
            words = lstm(words, lengths)
        vectors: Tensor = self.norm(words)
        return vectors


def scorer(width: int, classes: int, hidden: int) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, classes)
    )


def clues(units: Sequence[Unit], known: lexicon.Lexicon | None) -> Tensor:
    """What the encoder cannot see: the spaces, and which words the training text had."""
    spacing = np.array([(unit.after_space, unit.by_rule) for unit in units], np.float32)
    rows = np.hstack([spacing, known.clues(units)]) if known else spacing
    return torch.from_numpy(np.pad(rows, ((1, 1), (0, 0))))


def unit_inputs(states: Sequence[Any], clues: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """What a `Segmenter` takes."""
    return (
        pad_sequence([torch.as_tensor(rows) for rows in states], batch_first=True),
        pad_sequence(clues, batch_first=True),
        torch.tensor([len(rows) for rows in clues]),
    )


def word_inputs(sentences: Sequence[Sequence[range]]) -> tuple[Tensor, Tensor]:
    """What a `WordReader` takes after the units' vectors, given the units of each word."""
    edges = [
        [(0, 1), *((x.start + 1, x.stop + 1) for x in words), (last + 1, last + 2)]
        for words in sentences
        for last in [words[-1].stop]
    ]
    starts, stops = pad_sequence(list(map(torch.tensor, edges)), batch_first=True).split(1, dim=2)
    places = torch.arange(int(stops.max()))
    shares = ((starts <= places) & (places < stops)) / (stops - starts).clamp(min=1)
    return shares, torch.tensor([len(row) for row in edges])
