"""A pretrained encoder that no task changes. Small networks read its middle layers.

Those layers know most about grammar, so the ones above them are never run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
import torch
from scipy.sparse import csr_array

from nlpdemo.errors import ModelError
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Array
from nlpdemo.models.tasks import FILL_MASK
from nlpdemo.models.transformer import Transformer, best_engine, is_one_piece, load_transformer
from nlpdemo.models.windows import windows
from nlpdemo.text.spans import Span
from nlpdemo.text.truecasing import truecase


class HiddenStates(torch.nn.Module):
    """An encoder whose "logits" are the outputs of some of its layers, side by side."""

    def __init__(self, network: Any, layers: Sequence[int]) -> None:
        super().__init__()
        self.base_model, self.config, self.layers = network.base_model, network.config, layers
        if stack := getattr(self.base_model, "encoder", None):
            stack.layer = stack.layer[: max(layers)]

    def can_generate(self) -> bool:
        return False

    def forward(self, **inputs: torch.Tensor) -> SimpleNamespace:
        states = self.base_model(**inputs, output_hidden_states=True).hidden_states
        return SimpleNamespace(logits=torch.cat([states[i] for i in self.layers], dim=-1))


class FrozenEncoder:
    def __init__(self, folder: Path, layers: Sequence[int]) -> None:
        whole = load_transformer(folder, FILL_MASK, plain=True)
        if max(layers) > whole.config.num_hidden_layers:
            raise ModelError("too_few_layers", layers=whole.config.num_hidden_layers)
        network = HiddenStates(cast(PlainEngine, whole.engine).network, layers).eval()
        self.model: Transformer = replace(whole, engine=best_engine(network, whole.sample))
        self.parameters, self.shape = whole.parameters, (len(layers), whole.config.hidden_size)
        self.is_cased = whole.encode("A").ids != whole.encode("a").ids

    def read(self, sentences: Sequence[tuple[str, Sequence[Span]]]) -> list[Array]:
        """For each normalised text and its units, (1 + units + 1, layers, width).

        A unit is the mean of the pieces that it touches. [CLS] comes first, and [SEP] last.
        """
        encodings = [self.model.encode(self._spelling(text)) for text, _ in sentences]
        cuts = [windows(len(x.ids), self.model.window) for x in encodings]
        ids = [x.ids[w.start : w.stop] for x, cut in zip(encodings, cuts, strict=True) for w in cut]
        states, read = iter(self.model.logits(ids)), []
        for (_, units), encoding, cut in zip(sentences, encodings, cuts, strict=True):
            parts = [next(states)[: len(window) + 2] for window in cut]
            pieces = np.concatenate([part[1:-1] for part in parts])
            rows = [parts[0][:1], _shares(units, encoding.offsets) @ pieces, parts[-1][-1:]]
            read.append(np.concatenate(rows).reshape(-1, *self.shape))
        return read

    def _spelling(self, text: str) -> str:
        if not self.is_cased:
            return text
        return truecase(text, lambda word: is_one_piece(self.model.tokenizer, word))


@dataclass(frozen=True)
class Loader:
    """For the store, which keeps one encoder for all the networks that read the same layers."""

    layers: tuple[int, ...]

    def __call__(self, folder: Path) -> FrozenEncoder:
        return FrozenEncoder(folder, self.layers)


def _shares(units: Sequence[Span], offsets: Sequence[tuple[int, int]]) -> Any:
    """(units, pieces). A unit that the tokenizer drops has a row of zeros.

    A dense product would leave NumPy's threads spinning on the cores that the network needs next.
    """
    starts, ends = np.reshape(offsets, (-1, 2)).T
    touches = np.array([(starts < unit.end) & (unit.start < ends) for unit in units], np.float32)
    return csr_array(touches / touches.sum(axis=1, keepdims=True).clip(min=1))
