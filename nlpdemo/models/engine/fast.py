"""The network in ONNX Runtime: a large one with 8-bit weights, a small one in float32."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from nlpdemo.models.engine import networks
from nlpdemo.models.engine.graph import Graph
from nlpdemo.models.engine.plain import PlainEngine
from nlpdemo.models.engine.protocol import Array, Engine, Step, Tokens, padded

LARGE = 20_000_000  # parameters
ENCODER_BLOCK, DECODER_BLOCK = 128, 32  # weights that share a scale: fewer is truer, more is faster
TOLERANCE = 0.05  # of the probability that may move, on the mean, in the trial at loading
_BARRED = np.float32(-1e9)


def fastest(network: Any, sample: Tokens) -> Engine:
    """Ours, if it knows this kind of network and answers `sample` as torch does; or else torch."""
    plain = PlainEngine(network)
    if not networks.is_known(network):
        return plain
    fast = FastEngine(network, sample)
    ours, theirs = (
        engine.advance([Step(sample, kept=len(sample))])[0][0]
        if network.can_generate()
        else engine.classify([sample])[0]
        for engine in (fast, plain)
    )
    moved = np.abs(softmax(ours, axis=-1) - softmax(theirs, axis=-1)).sum(axis=-1).mean() / 2
    if moved <= (TOLERANCE if fast.eight_bit else 1e-4):
        return fast
    logging.getLogger(__name__).warning("A network stays in float32: %.3f would move.", moved)
    return plain


class FastEngine:
    def __init__(self, network: Any, sample: Tokens) -> None:
        config, writes = network.config, network.can_generate()
        self.eight_bit = bool(network.num_parameters() >= LARGE)
        graph = Graph((DECODER_BLOCK if writes else ENCODER_BLOCK) if self.eight_bit else None)
        self.session = graph.session(
            networks.decoder(graph, network, sample) if writes else networks.encoder(graph, network)
        )
        self.words, self.places = networks.embeddings(network)
        heads = config.num_attention_heads
        nothing = np.zeros((1, heads, 0, config.hidden_size // heads), np.float32)
        self.no_memory = [nothing] * (2 * config.num_hidden_layers)

    def classify(self, rows: Sequence[Tokens]) -> list[Array]:
        ids, real = padded(rows)
        barred = np.where(real, 0, _BARRED)[:, None, None].repeat(ids.shape[1], axis=2)
        feed = {"x": self.words[ids] + self.places[: ids.shape[1]], "barred": barred}
        return list(self.session.run(None, feed)[0])

    def advance(self, steps: Sequence[Step]) -> list[tuple[Array, Any]]:
        """The steps must bring equally many tokens. Shorter memories are padded on the left."""
        ids = np.array([step.tokens for step in steps], np.int64)
        memories = [step.memory or self.no_memory for step in steps]  # each (1, heads, read, size)
        read = np.array([memory[0].shape[2] for memory in memories])
        gaps, new = read.max() - read, np.arange(ids.shape[1])
        seen = np.arange(read.max() + len(new))
        visible = (seen >= gaps[:, None, None]) & (seen <= read.max() + new[:, None])
        feed = {
            "x": self.words[ids] + self.places[read[:, None] + new],
            "barred": np.where(visible, 0, _BARRED)[:, None],
            "kept": new[-steps[0].kept :],
        }
        for number, pasts in enumerate(zip(*memories, strict=True)):
            feed[f"past{number}"] = _stack(pasts, gaps)
        logits, *present = self.session.run(None, feed)
        return [
            (logits[row], [part[row : row + 1, :, gap:] for part in present])
            for row, gap in enumerate(gaps)
        ]


def _stack(pasts: Sequence[Array], gaps: Any) -> Array:
    if len(pasts) == 1:
        return pasts[0]
    _, heads, read, size = pasts[0].shape
    stacked = np.zeros((len(pasts), heads, read + gaps[0], size), np.float32)
    for row, past in enumerate(pasts):
        stacked[row, :, gaps[row] :] = past[0]
    return stacked
