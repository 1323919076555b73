"""GPT-2, or any causal model with a byte-level vocabulary, as a language model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers.decoders import ByteLevel

from nlpdemo.errors import ModelError
from nlpdemo.generation.sampling import Vector
from nlpdemo.models.transformer import load_transformer
from nlpdemo.text.byte_alphabet import piece_bytes


class Gpt2:
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, "AutoModelForCausalLM", "generation")
        if not isinstance(self.model.tokenizer.decoder, ByteLevel):
            raise ModelError("not_for_generation")
        self.context = self.model.positions
        self.end_token = self.model.special["eos"]

    def encode(self, text: str) -> list[int]:
        return list(self.model.encode(text).ids)

    def token_bytes(self, token: int) -> bytes:
        return piece_bytes(self.model.tokenizer.id_to_token(token) or "")

    def step(self, tokens: Sequence[int], memory: Any = None) -> tuple[Vector, Any]:
        """The memory is the key-value cache, so each token is read only once."""
        network = self.model.network
        ids = torch.tensor([tokens], device=network.device)
        with torch.inference_mode():
            output = network(ids, cache=memory, use_cache=True, logits_to_keep=1)
        return output.logits[0, -1].cpu().double().numpy(), output.cache

    def move_to(self, device: str) -> None:
        self.model.network.to(device)
