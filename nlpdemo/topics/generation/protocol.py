"""What sampling, beam search and perplexity ask of any language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from nlpdemo.topics.generation.sampling import Sampling, Vector


@dataclass(frozen=True)
class Encoded:
    opening: list[int]  # what the model expects before any text; GPT-2 expects nothing
    ids: list[int]
    offsets: list[tuple[int, int]]  # of each of `ids` in the text

    @property
    def tokens(self) -> list[int]:
        return self.opening + self.ids


class LanguageModel(Protocol):
    context: int  # how many tokens it can be given at once
    parameters: int
    end_token: int | None
    unknown_token: int | None
    unwritable: list[int]  # tokens that stand for no text, such as <unk>, and so are never drawn
    sampling: Sampling = Sampling()  # what it writes with, unless told otherwise

    def encode(self, text: str) -> Encoded:
        """The tokens of a normalised text."""

    def token_bytes(self, token: int) -> bytes:
        """A token can be part of a character, so it has bytes and not always a text."""

    def step(self, tokens: Sequence[int], state: Any = None) -> tuple[Vector, Any]:
        """Read more tokens. Returns the next token's logits, and the state for the next step."""

    def log_probabilities(self, tokens: Sequence[int]) -> list[float]:
        """ln P(token | those before it), for each token but the first."""
