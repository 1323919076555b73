"""Runs the recurrent encoder-decoder one token at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nlpdemo.models.engines.exported import runner
from nlpdemo.models.engines.protocol import padded
from nlpdemo.topics.translation.gru import Encoded, GruNetwork
from nlpdemo.topics.translation.protocol import Arrays, Prediction, likeliest


class Decoder(torch.nn.Module):
    def __init__(self, network: GruNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, tokens: Tensor, banned: Tensor, state: Tensor, read: Tensor, *mask: Tensor
    ) -> list[Tensor]:
        """With attention it reads every token's state, and without only the summary."""
        unused = torch.empty(0)
        source = Encoded(read, mask[0], unused) if mask else Encoded(unused, unused, read[None])
        made = self.network.decode(tokens[:, None], state[None], source)
        alignment = [] if made.alignment is None else [made.alignment[:, 0]]
        return [*likeliest(made.logits[:, 0], banned), made.state[0], *alignment]


class GruSteps:
    def __init__(self, network: GruNetwork) -> None:
        self.network = network.eval()
        self.parameters = sum(weights.numel() for weights in network.parameters())
        encoded = (self.encode(sources) for sources in ([[5, 6, 7], [9, 8, 7, 6, 5]], [[5, 6]]))
        trials = [
            [np.arange(len(state)), np.tile(np.arange(len(state)), (len(state), 1)), state, *memory]
            for memory, (state,) in encoded
        ]
        self.decoder = runner(Decoder(network), trials)

    @torch.inference_mode()
    def encode(self, sources: Sequence[Sequence[int]]) -> tuple[Arrays, Arrays]:
        states, mask, (summary,) = self.network.encode(*map(torch.from_numpy, padded(sources)))
        memory = [summary] if self.network.query is None else [states, mask]
        return [part.numpy() for part in memory], [summary.numpy()]

    def step(self, tokens: Any, banned: Any, memory: Arrays, state: Arrays) -> Prediction:
        memory = [np.broadcast_to(x, (len(tokens), *x.shape[1:])).copy() for x in memory]
        best, values, hidden, *alignment = self.decoder(tokens, banned, *state, *memory)
        return Prediction(best, values, alignment[0] if alignment else None, [hidden])
