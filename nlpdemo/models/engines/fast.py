"""The network in ONNX Runtime. It does the same sums as torch, in a fraction of the time."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import softmax

from nlpdemo.models.causal_bert import layout
from nlpdemo.models.engines import llama, networks
from nlpdemo.models.engines.graph import Graph
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Array, Engine, Projections, Step, Tokens, padded

TOLERANCE = 1e-4  # of the probability that may move, on the mean, in the trial at loading


def fastest(network: Any, sample: Tokens) -> Engine:
    """Ours, if it knows this kind of network and answers `sample` as torch does; or else torch."""
    plain = PlainEngine(network)
    if llama.is_llama(network):
        fast: Engine = LlamaEngine(network)
    elif networks.is_known(network):
        fast = (CausalBertEngine if networks.is_causal_bert(network) else FastEngine)(network)
    else:
        return plain
    ours, theirs = (
        engine.advance([Step(sample, kept=len(sample))])[0][0]
        if network.can_generate()
        else engine.classify([sample])[0]
        for engine in (fast, plain)
    )
    moved = np.abs(softmax(ours, axis=-1) - softmax(theirs, axis=-1)).sum(axis=-1).mean() / 2
    if moved <= TOLERANCE:
        return fast
    logging.getLogger(__name__).warning("A network stays in torch: %.3f would move.", moved)
    return plain


class FastEngine:
    def __init__(self, network: Any) -> None:
        config, graph = network.config, Graph()
        self.session, self.weights = graph.session(self._write(graph, network)), graph.borrowed
        self.words, self.places = networks.embeddings(network)
        self.second_segment = networks.second_segment(network)
        heads = config.num_attention_heads
        nothing = np.zeros((1, heads, 0, config.hidden_size // heads), np.float32)
        self.empty_cache = [nothing] * (2 * config.num_hidden_layers)

    def _write(self, graph: Graph, network: Any) -> list[str]:
        return (networks.decoder if network.can_generate() else networks.encoder)(graph, network)

    def classify(self, rows: Sequence[Tokens], second: int | None = None) -> list[Array]:
        ids, real = padded(rows)
        x = self.words[ids] + self.places[: ids.shape[1]]
        if second:
            x[:, second:] += self.second_segment
        feed = {"x": x.reshape(ids.size, -1), "padding": real.astype(np.int32)}
        return list(self.session.run(None, feed | self.weights)[0])

    def advance(self, steps: Sequence[Step]) -> list[tuple[Array, Any]]:
        logits, *present = self._decode(steps)[: 1 + len(self.empty_cache)]
        lengths = [
            (step.cache or self.empty_cache)[0].shape[2] + len(step.tokens) for step in steps
        ]
        return [
            (logits[row], [part[row : row + 1, :, :length] for part in present])
            for row, length in enumerate(lengths)
        ]

    def projections(self, tokens: Tokens) -> list[Projections]:
        _, heads, _, size = self.empty_cache[0].shape
        layers = self._decode([Step(tokens)])[1 + len(self.empty_cache) :]
        thirds = (qkv.reshape(len(tokens), 3, heads, size).transpose(1, 2, 0, 3) for qkv in layers)
        return [(queries, keys, values, size**-0.5) for queries, keys, values in thirds]

    def _decode(self, steps: Sequence[Step]) -> list[Array]:
        """Several steps must bring one token each. Shorter caches are padded at their end."""
        ids = np.array([step.tokens for step in steps], np.int64)
        caches = [step.cache or self.empty_cache for step in steps]  # each (1, heads, read, size)
        read, new = np.array([cache[0].shape[2] for cache in caches]), np.arange(ids.shape[1])
        lengths = (read + len(new)).astype(np.int32)
        feed = {"last": lengths - 1, "longest": np.array(lengths.max())}
        feed |= self._inputs(ids, read[:, None] + new, steps[0].kept)
        for number, pasts in enumerate(zip(*caches, strict=True)):
            feed[f"past{number}"] = _stack(pasts, read.max())
        return list(self.session.run(None, feed))

    def _inputs(self, ids: Any, places: Any, kept: int) -> dict[str, Any]:
        """`ids` and `places` are (rows, new tokens)."""
        return {"x": self.words[ids] + self.places[places], "kept": np.arange(ids.shape[1])[-kept:]}


class CausalBertEngine(FastEngine):
    """For `models.causal_bert`. [CLS] and [MASK] follow the last token of its own vocabulary."""

    def __init__(self, network: Any) -> None:
        super().__init__(network)
        self.words = self.words[[*network.rows.tolist(), network.cls_id, network.mask_id]]
        self.cls, self.mask = len(self.words) - 2, len(self.words) - 1

    def _write(self, graph: Graph, network: Any) -> list[str]:
        return networks.causal_bert(graph, network)

    def advance(self, steps: Sequence[Step]) -> list[tuple[Array, Any]]:
        opened = [x if x.cache else replace(x, tokens=[self.cls, *x.tokens]) for x in steps]
        return super().advance(opened)

    def _inputs(self, ids: Any, places: Any, kept: int) -> dict[str, Any]:
        new, lengths = ids.shape[1], (places[:, -1] + 1).astype(np.int32)
        _, visible = layout(int(lengths.max()) - new, new, kept)
        ids = np.pad(ids, ((0, 0), (0, kept)), constant_values=self.mask)
        return {
            "x": self.words[ids] + self.places[np.hstack([places, places[:, -kept:] + 1])],
            "sizes": np.array([new, kept]),
            "hidden": np.where(visible[None, None, new:].numpy(), 0, -np.inf).astype(np.float32),
            "last_mask": lengths + kept - 1,
            "longest_mask": np.array(lengths.max() + kept),
        }


class LlamaEngine(FastEngine):
    """It has no vectors for positions, and its cache has fewer heads than its queries."""

    def __init__(self, network: Any) -> None:
        config, graph = network.config, Graph()
        self.session = graph.session(llama.decoder(graph, network))
        self.word_vectors, self.rotations = llama.word_vectors(network), llama.rotations(network)
        self.heads, size = config.num_attention_heads, llama.head_size(network)
        nothing = np.zeros((1, config.num_key_value_heads, 0, size), np.float32)
        self.empty_cache = [nothing] * (2 * config.num_hidden_layers)

    def projections(self, tokens: Tokens) -> list[Projections]:
        _, shared, _, size = self.empty_cache[0].shape
        _, *outputs = self._decode([Step(tokens)])
        cache, layers = outputs[: len(self.empty_cache)], outputs[len(self.empty_cache) :]
        # The cache has its keys rotated already.
        spread = [np.repeat(part[0], self.heads // shared, axis=0) for part in cache]
        queries = (x.reshape(len(tokens), -1, size)[:, : self.heads].swapaxes(0, 1) for x in layers)
        return [
            (llama.rotate(unrotated, *self.rotations), keys, values, size**-0.5)
            for unrotated, keys, values in zip(queries, spread[::2], spread[1::2], strict=True)
        ]

    def _inputs(self, ids: Any, places: Any, kept: int) -> dict[str, Any]:
        x = self.word_vectors[ids].float().numpy()
        return {"x": x, "kept": np.arange(ids.shape[1])[-kept:]}


def _stack(pasts: Sequence[Array], longest: int) -> Array:
    if len(pasts) == 1:
        return pasts[0]
    _, heads, _, size = pasts[0].shape
    stacked = np.zeros((len(pasts), heads, longest, size), np.float32)
    for row, past in enumerate(pasts):
        stacked[row, :, : past.shape[2]] = past[0]
    return stacked
