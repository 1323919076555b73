"""What the Transformers that write have in common: they read in parts, into a key-value cache."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from scipy.special import log_softmax

from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Array, Step
from nlpdemo.models.tasks import GENERATE
from nlpdemo.models.transformer import load_transformer
from nlpdemo.runtime.progress import track
from nlpdemo.topics.generation.protocol import LanguageModel
from nlpdemo.topics.generation.sampling import Vector

PART = 128  # tokens


class Decoder(LanguageModel):
    task = GENERATE

    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, self.task)
        self.folder, self.parameters = folder, self.model.parameters

    def step(self, tokens: Sequence[int], state: Any = None) -> tuple[Vector, Any]:
        """The state is the count of tokens read and their key-value cache."""
        *_, (logits, state) = self._read(tokens, state, every=False)
        return np.asarray(logits[-1], float), state

    def log_probabilities(self, tokens: Sequence[int]) -> list[float]:
        scores: list[float] = []
        for logits, _ in self._read(tokens[:-1], None, every=True):
            wanted = tokens[len(scores) + 1 :][: len(logits)]
            scores += log_softmax(logits, axis=1)[range(len(logits)), wanted].tolist()
        return scores

    def move_to(self, device: str) -> None:
        """ZeroGPU calls this in a fork of the server, and again each time it reuses the fork."""
        if not isinstance(self.model.engine, PlainEngine):
            # In a fork, letting go of the fast engine would wait for ever on threads that are gone.
            self._left_behind = self.model
            self.model = load_transformer(self.folder, self.task, True)
        cast(PlainEngine, self.model.engine).network.to(device)

    def _read(self, tokens: Sequence[int], state: Any, every: bool) -> Iterator[tuple[Array, Any]]:
        """A long text goes in parts, between which others have their turn."""
        read, cache = state or (0, None)
        for start in track(range(0, len(tokens), PART), "reading"):
            part = tokens[start : start + PART]
            logits, cache = self.model.advance(Step(part, cache, read, len(part) if every else 1))
            read += len(part)
            yield logits, (read, cache)
