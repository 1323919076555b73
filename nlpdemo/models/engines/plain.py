"""The network as `transformers` has it."""

from collections.abc import Sequence
from typing import Any

import torch

from nlpdemo.models.engines.protocol import Array, Projections, Step, Tokens, padded
from nlpdemo.models.engines.recording import recording


def has_segments(config: Any) -> bool:
    """BERT marks the two texts of a pair with a vector each. DistilBERT and RoBERTa do not."""
    return bool(getattr(config, "type_vocab_size", 1) > 1)


class PlainEngine:
    def __init__(self, network: Any) -> None:
        self.network = network

    @torch.inference_mode()
    def classify(self, rows: Sequence[Tokens], second: int | None = None) -> list[Array]:
        ids, real = map(torch.from_numpy, padded(rows))
        inputs = {"input_ids": ids, "attention_mask": real.long()}
        if second and has_segments(self.network.config):
            inputs["token_type_ids"] = (torch.arange(ids.shape[1]) >= second).long().expand_as(ids)
        output = self.network(**inputs)
        if hasattr(output, "start_logits"):
            return list(torch.stack([output.start_logits, output.end_logits], dim=-1).numpy())
        return list((output.logits if hasattr(output, "logits") else output[0]).numpy())

    def advance(self, steps: Sequence[Step]) -> list[tuple[Array, Any]]:
        return [self._advance(step) for step in steps]

    @torch.inference_mode()
    def last_states(self, rows: Sequence[Tokens]) -> list[Array]:
        """The last layer's vector for each token of each row, (tokens, width)."""
        ids, real = map(torch.from_numpy, padded(rows))
        return list(self.network.base_model(ids, attention_mask=real.long())[0].numpy())

    @torch.inference_mode()
    def projections(self, tokens: Tokens) -> list[Projections]:
        with recording() as layers:
            self.network.base_model(torch.tensor([tokens]))
        return layers

    @torch.inference_mode()
    def _advance(self, step: Step) -> tuple[Array, Any]:
        ids = torch.tensor([step.tokens], device=self.network.device)
        output = self.network(ids, cache=step.cache, use_cache=True, logits_to_keep=step.kept)
        return output.logits[0, -step.kept :].cpu().numpy(), output.cache
