"""GPT-2 and BERT written out step by step, over their published weights.

The two have the same parts. GPT-2 normalises what goes into each half of a block (pre-norm), and
BERT what comes out (post-norm). Every `x` is (tokens, width).
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers.activations import ACT2FN

from nlpdemo.topics.attention.steps import Recorder


class Network(ABC):
    def __init__(self, weights: Mapping[str, Tensor], config: Any) -> None:
        self.weights, self.config = weights, config

    @abstractmethod
    def embed(self, run: Recorder, ids: Sequence[int]) -> Tensor: ...

    @abstractmethod
    def block(self, run: Recorder, x: Tensor, number: int) -> Tensor: ...

    @abstractmethod
    def logits(self, run: Recorder, x: Tensor) -> Tensor: ...

    def _weight_and_bias(self, layer: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]


class Gpt2(Network):
    def embed(self, run: Recorder, ids: Sequence[int]) -> Tensor:
        token = run.look_up("token", self.weights["wte.weight"], ids)
        position = run.look_up("position", self.weights["wpe.weight"], range(len(ids)))
        return run.add("embedding", token=token, position=position)

    def block(self, run: Recorder, x: Tensor, number: int) -> Tensor:
        def linear(name: str, x: Tensor, layer: str) -> Tensor:
            return run.linear(name, x, *self._weight_and_bias(f"h.{number}.{layer}"))

        qkv = linear("qkv", self._norm(run, x, f"h.{number}.ln_1"), "attn.c_attn")
        mixed = run.attend(qkv, self.config.n_head, causal=True)
        x = run.add("residual", before=x, attention=linear("merge", mixed, "attn.c_proj"))

        wide = linear("widen", self._norm(run, x, f"h.{number}.ln_2"), "mlp.c_fc")
        wide = run.activate(wide, ACT2FN[self.config.activation_function])
        return run.add("residual", before=x, feed_forward=linear("narrow", wide, "mlp.c_proj"))

    def logits(self, run: Recorder, x: Tensor) -> Tensor:
        # The embeddings serve again as the output's matrix, so a file need not hold them twice.
        table = self.weights.get("lm_head.weight", self.weights["wte.weight"])
        return run.linear("logits", self._norm(run, x, "ln_f"), table.T, None)

    def _norm(self, run: Recorder, x: Tensor, layer: str) -> Tensor:
        return run.norm(x, *self._weight_and_bias(layer), self.config.layer_norm_epsilon)


class Bert(Network):
    def embed(self, run: Recorder, ids: Sequence[int]) -> Tensor:
        def look_up(name: str, table: str, rows: Sequence[int]) -> Tensor:
            return run.look_up(name, self.weights[f"embeddings.{table}_embeddings.weight"], rows)

        token = look_up("token", "word", ids)
        position = look_up("position", "position", range(len(ids)))
        segment = look_up("segment", "token_type", [0] * len(ids))
        x = run.add("embedding", token=token, position=position, segment=segment)
        return self._norm(run, x, "embeddings")

    def block(self, run: Recorder, x: Tensor, number: int) -> Tensor:
        block = f"encoder.layer.{number}"
        three = (f"{block}.attention.self.{part}" for part in ("query", "key", "value"))
        qkv = self._linear(run, "qkv", x, *three)
        mixed = run.attend(qkv, self.config.num_attention_heads, causal=False)
        merged = self._linear(run, "merge", mixed, f"{block}.attention.output.dense")
        x = run.add("residual", before=x, attention=merged)
        x = self._norm(run, x, f"{block}.attention.output")

        wide = self._linear(run, "widen", x, f"{block}.intermediate.dense")
        wide = run.activate(wide, ACT2FN[self.config.hidden_act])
        narrowed = self._linear(run, "narrow", wide, f"{block}.output.dense")
        x = run.add("residual", before=x, feed_forward=narrowed)
        return self._norm(run, x, f"{block}.output")

    def logits(self, run: Recorder, x: Tensor) -> Tensor:
        x = self._linear(run, "transform", x, "cls.predictions.transform.dense")
        x = run.activate(x, ACT2FN[self.config.hidden_act])
        x = self._norm(run, x, "cls.predictions.transform")
        return self._linear(run, "logits", x, "cls.predictions.decoder")

    def _linear(self, run: Recorder, name: str, x: Tensor, *layers: str) -> Tensor:
        """BERT stores a matrix as (outputs, inputs). Several layers are put side by side."""
        matrices, biases = zip(*map(self._weight_and_bias, layers), strict=True)
        matrix = torch.cat(matrices) if layers[1:] else matrices[0]
        return run.linear(name, x, matrix.T, torch.cat(biases))

    def _norm(self, run: Recorder, x: Tensor, layer: str) -> Tensor:
        gain, bias = self._weight_and_bias(f"{layer}.LayerNorm")
        return run.norm(x, gain, bias, self.config.layer_norm_eps)


def written_out(config: Any) -> type[Network] | None:
    """The class that computes what a model with this configuration does, if there is one."""
    if not getattr(config, "tie_word_embeddings", False):
        return None
    if config.model_type == "gpt2":
        usual = config.scale_attn_weights and not config.scale_attn_by_inverse_layer_idx
        return Gpt2 if usual and config.activation_function.startswith("gelu") else None
    if config.model_type == "bert":
        return Bert if config.hidden_act.startswith("gelu") and not config.is_decoder else None
    return None
