"""What the sampling loop asks of any language model."""

from collections.abc import Sequence
from typing import Any, Protocol

from nlpdemo.generation.sampling import Vector


class LanguageModel(Protocol):
    context: int  # how many tokens it can see, prompt and continuation together
    end_token: int | None

    def encode(self, text: str) -> list[int]: ...

    def token_bytes(self, token: int) -> bytes:
        """A token can be part of a character, so it has bytes and not always a text."""

    def step(self, tokens: Sequence[int], memory: Any = None) -> tuple[Vector, Any]:
        """Read more tokens. Returns the next token's logits, and the memory for the next step."""

    def move_to(self, device: str) -> None:
        """From now on, compute on this torch device."""
