"""The networks that read a text in order. The app, its Train tab and `finetune/` share them."""

import torch
from torch import Tensor, nn

from nlpdemo.topics.classification.tokens import PADDING, UNKNOWN

EMBEDDING_SIZE = 128
DROPOUT = 0.4
WORD_DROPOUT = 0.1  # hiding a few tokens teaches the network what to do with [UNK]

CELLS = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}


class Network(nn.Module):
    """Embed the tokens, find features at each position, keep each feature's maximum, and score."""

    def __init__(self, vocabulary_size: int, features: int, classes: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, EMBEDDING_SIZE, PADDING)
        self.output = nn.Linear(features, classes)
        # Runs that share a process would disturb each other through torch's global generator.
        self.generator: torch.Generator | None = None

    def features(self, ids: Tensor, real: Tensor) -> Tensor:
        """(batch, time, features). A real position's never depend on the padding."""
        raise NotImplementedError

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        real = attention_mask.bool()  # (batch, time)
        if self.training:
            input_ids = input_ids.masked_fill(self._chance(input_ids) < WORD_DROPOUT, UNKNOWN)
        features = self.features(input_ids, real).masked_fill(~real[:, :, None], -torch.inf)
        logits: Tensor = self.output(self.dropout(features.amax(dim=1)))  # (batch, classes)
        return logits

    def dropout(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        return values * (self._chance(values) >= DROPOUT) / (1 - DROPOUT)

    def _chance(self, like: Tensor) -> Tensor:
        return torch.rand(like.shape, generator=self.generator, device=like.device)


class Recurrent(Network):
    """An RNN, GRU or LSTM. Each direction meets the padding only after the last real token."""

    def __init__(self, cell: str, vocabulary_size: int, hidden: int, classes: int, both: bool):
        super().__init__(vocabulary_size, hidden * (2 if both else 1), classes)
        self.rightward = CELLS[cell](EMBEDDING_SIZE, hidden, batch_first=True)
        self.leftward = CELLS[cell](EMBEDDING_SIZE, hidden, batch_first=True) if both else None

    def features(self, ids: Tensor, real: Tensor) -> Tensor:
        states = [self.rightward(self.dropout(self.embedding(ids)))[0]]
        if self.leftward is not None:
            backwards = reverse(ids, real.sum(1))
            states.append(self.leftward(self.dropout(self.embedding(backwards)))[0])
        return torch.cat(states, dim=2)


class TextCNN(Network):
    """Filters two, three and four tokens wide, each of which learns to spot one kind of phrase."""

    WIDTHS = (2, 3, 4)

    def __init__(self, vocabulary_size: int, filters: int, classes: int) -> None:
        super().__init__(vocabulary_size, filters * len(self.WIDTHS), classes)
        self.filters = nn.ModuleList(nn.Conv1d(EMBEDDING_SIZE, filters, w) for w in self.WIDTHS)

    def features(self, ids: Tensor, real: Tensor) -> Tensor:
        vectors = (self.dropout(self.embedding(ids)) * real[:, :, None]).transpose(1, 2)
        found = [
            layer(nn.functional.pad(vectors, (0, width - 1)))  # (batch, filters, time)
            for layer, width in zip(self.filters, self.WIDTHS, strict=True)
        ]
        return torch.cat(found, dim=1).relu().transpose(1, 2)


def build(kind: str, vocabulary_size: int, hidden: int, classes: int, both: bool = True) -> Network:
    if kind == "cnn":
        return TextCNN(vocabulary_size, hidden, classes)
    return Recurrent(kind, vocabulary_size, hidden, classes, both)


def reverse(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each row's real tokens, and leave its padding at the end."""
    positions = torch.arange(sequences.shape[1], device=sequences.device)
    mirrored = (lengths[:, None] - 1 - positions).clamp(min=0)  # (batch, time)
    return sequences.gather(1, mirrored)
