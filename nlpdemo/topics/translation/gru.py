"""A recurrent encoder-decoder (Cho et al. 2014), with or without attention (Luong et al. 2015)."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from nlpdemo.models.folder import WEIGHTS, Manifest
from nlpdemo.models.rounding import load_rounded


class Encoded(NamedTuple):
    states: Tensor  # (rows, source, hidden), one for each token
    mask: Tensor  # (rows, source), false for padding
    summary: Tensor  # (1, rows, hidden). Without attention, this is all that the decoder gets.


class Decoded(NamedTuple):
    logits: Tensor  # (rows, target, vocabulary)
    alignment: Tensor | None  # (rows, target, source)
    state: Tensor  # (1, rows, hidden), after the last token


class GruNetwork(nn.Module):
    def __init__(self, vocabulary_size: int, width: int, attends: bool, dropout: float = 0) -> None:
        super().__init__()
        hidden = 2 * width
        self.embedding = nn.Embedding(vocabulary_size, width)  # also the output layer
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.encoder = nn.GRU(width, width, batch_first=True, bidirectional=True)
        self.decoder = nn.GRU(width, hidden, batch_first=True)
        self.query = nn.Linear(hidden, hidden, bias=False) if attends else None
        self.scale = hidden**0.5
        self.output = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.Tanh(), nn.Dropout(dropout))
        self.projection, self.dropout = nn.Linear(hidden, width), nn.Dropout(dropout)

    def embed(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.dropout(self.embedding(ids) * self.embedding.embedding_dim**0.5)
        return vectors

    def encode(self, ids: Tensor, mask: Tensor) -> Encoded:
        packed = pack_padded_sequence(self.embed(ids), mask.sum(dim=1).cpu(), True, False)
        states, last = self.encoder(packed)  # one GRU reads forwards, and another backwards
        states, _ = pad_packed_sequence(states, batch_first=True, total_length=ids.shape[1])
        return Encoded(self.dropout(states), mask.bool(), torch.cat([*last], dim=-1)[None])

    def decode(self, ids: Tensor, state: Tensor, source: Encoded) -> Decoded:
        states, state = self.decoder(self.embed(ids), state)  # (rows, target, hidden)
        if self.query is None:
            alignment, context = None, source.summary.transpose(0, 1).expand_as(states)
        else:
            scores = self.query(states) @ source.states.transpose(1, 2) / self.scale
            alignment = scores.masked_fill(~source.mask[:, None], -torch.inf).softmax(dim=-1)
            context = alignment @ source.states
        joined = self.output(self.dropout(torch.cat([states, context], dim=-1)))
        return Decoded(self.projection(joined) @ self.embedding.weight.T, alignment, state)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, decoder_input_ids: Tensor
    ) -> dict[str, Tensor]:
        """For training, with the names that `transformers` uses."""
        source = self.encode(input_ids, attention_mask)
        return {"logits": self.decode(decoder_input_ids, source.summary, source).logits}


def load_gru(folder: Path, made: Manifest, dropout: float = 0) -> GruNetwork:
    attends = made.architecture == "attention"
    network = GruNetwork(made.config["vocabulary_size"], made.config["width"], attends, dropout)
    network.load_state_dict(load_rounded(folder / WEIGHTS))
    return network
