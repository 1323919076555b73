"""Runs a Marian or T5 network one token at a time, with a cache of its keys and values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from nlpdemo.models.engines.exported import runner
from nlpdemo.models.engines.protocol import padded
from nlpdemo.topics.translation.protocol import Arrays, Prediction, likeliest

ALIGNMENT_LAYER = -2  # its attention follows the words most closely (Garg et al. 2019)


class Encoder(torch.nn.Module):
    """From one sentence, the keys and the values that each layer of the decoder attends to."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> list[Tensor]:
        states = self.network.get_encoder()(ids, _nothing_hidden(ids))[0]
        decoder, first = self.network.get_decoder(), ids[:, :1]
        read = decoder(first, _nothing_hidden(first), states, _nothing_hidden(ids), use_cache=True)
        return _keys_and_values(read.cache.cross_attention_cache)


class Decoder(torch.nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, tokens: Tensor, banned: Tensor, padding: Tensor, *cached: Tensor
    ) -> list[Tensor]:
        """`cached` has the source's keys and values, then those of the target so far."""
        pairs = list(zip(cached[::2], cached[1::2], strict=True))
        source, target = pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]
        output = self.network(
            encoder_outputs=(padding[..., None],),  # with a cache, only its length is read
            attention_mask=padding[:, None, None],
            decoder_input_ids=tokens[:, None],
            decoder_attention_mask=_nothing_hidden(tokens[:, None]),
            cache=EncoderDecoderCache(_cache(target), _cache(source)),
            use_cache=True,
            output_attentions=True,
        )
        layers = output.cross_attentions
        alignment = layers[ALIGNMENT_LAYER % len(layers)][:, :, 0].mean(dim=1)  # over its heads
        best = likeliest(output.logits[:, 0], banned)
        return [*best, alignment, *_keys_and_values(output.cache.self_attention_cache)]


class TransformerSteps:
    def __init__(self, network: Any) -> None:
        self.parameters = network.num_parameters()
        for table in (x for x in network.modules() if isinstance(x, torch.nn.Embedding)):
            table.weight.data = table.weight.data.clone()  # or it would keep the whole file mapped
        sources = [[5, 6, 7], [9, 8, 7, 6, 5]]
        self.encoder = runner(Encoder(network), [[np.array([x])] for x in sources])
        memory, _ = self.encode(sources)
        shared, empty = self.encode(sources[:1])
        # Any keys and values will do for the target's. The second trial differs in each size.
        trials = [
            [np.array([5, 6]), np.array([[0], [1]]), *memory, *(x[:, :, :2] for x in memory[1:])],
            [np.array([7, 8, 9]), np.array([[0, 1]] * 3), *shared, *(x[[0, 0, 0]] for x in empty)],
        ]
        self.decoder = runner(Decoder(network), trials)

    def encode(self, sources: Sequence[Sequence[int]]) -> tuple[Arrays, Arrays]:
        read = [self.encoder(np.array([ids])) for ids in sources]
        _, real = padded(sources)
        memory = [np.where(real, 0, -np.inf).astype(np.float32)]
        for parts in zip(*read, strict=True):  # each (1, heads, tokens, head size)
            _, heads, _, size = parts[0].shape
            memory.append(np.zeros((len(parts), heads, real.shape[1], size), np.float32))
            for row, part in enumerate(parts):
                memory[-1][row, :, : part.shape[2]] = part[0]
        return memory, [part[:, :, :0] for part in memory[1:]]

    def step(self, tokens: Any, banned: Any, memory: Arrays, state: Arrays) -> Prediction:
        best, values, alignment, *state = self.decoder(tokens, banned, *memory, *state)
        return Prediction(best, values, alignment, state)


def _nothing_hidden(ids: Tensor) -> Tensor:
    """A mask with four axes is added to the scores as it is, whatever the size of the input."""
    return torch.zeros_like(ids[:, None, None], dtype=torch.float32)


def _cache(pairs: Sequence[tuple[Tensor, Tensor]]) -> DynamicCache:
    """Its constructor would copy all the keys and values that it was given, at every step."""
    cache = DynamicCache([(keys[:, :, :0], values[:, :, :0]) for keys, values in pairs])
    layers: list[Any] = cache.layers
    for layer, (keys, values) in zip(layers, pairs, strict=True):
        layer.keys, layer.values = keys, values
    return cache


def _keys_and_values(cache: Any) -> list[Tensor]:
    return [part for layer in cache.layers for part in (layer.keys, layer.values)]
