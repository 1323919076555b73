"""What decoding asks of a translator. The first axis of every array is for its rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from nlpdemo.topics.translation.vocabulary import Vocabulary

WIDEST = 5  # beams
CANDIDATES = WIDEST + 1  # one of a beam's may be the end of the sentence

Arrays = list[Any]


class Prediction(NamedTuple):
    tokens: Any  # (rows, CANDIDATES), the likeliest first
    log_probabilities: Any  # (rows, CANDIDATES)
    alignment: Any  # (rows, source), or None from a network that has no attention
    state: Arrays


class Network(Protocol):
    parameters: int

    def encode(self, sources: Sequence[Sequence[int]]) -> tuple[Arrays, Arrays]:
        """A row for each sentence: what the decoder may read of it, and the decoder's state."""

    def step(self, tokens: Any, banned: Any, memory: Arrays, state: Arrays) -> Prediction:
        """The decoder reads one more token in each row, and proposes none of that row's `banned`.

        `memory` has a row for each of those rows, or else one that they all share.
        """


@dataclass(frozen=True)
class Rules:
    """For one beam search. Lengths are in tokens, and count the one that ends the text."""

    width: int
    longest: int
    never: Sequence[int]  # the tokens that may not be written. There is at least one
    shortest: int = 0
    no_repeat_ngram: int = 0  # no run of so many tokens may come twice. 0 allows any
    length_penalty: float = 1.0  # the power of its length that divides a text's log-probability
    early_stopping: bool = False  # the search ends once `width` texts have


@dataclass(frozen=True)
class Summarizing:
    """How a T5 model's authors ask it for a summary."""

    instruction: str
    rules: Rules


@dataclass(frozen=True)
class Translator:
    network: Network
    vocabulary: Vocabulary
    known_words: frozenset[str] | None = None  # None where the model's data is not known
    summarizing: Summarizing | None = None

    @property
    def parameters(self) -> int:
        return self.network.parameters


def likeliest(logits: Any, banned: Any) -> tuple[Any, Any]:
    """From torch's (rows, vocabulary), and the (rows, any number) of tokens to leave out."""
    best = logits.log_softmax(dim=-1).scatter(1, banned, -math.inf).topk(CANDIDATES)
    return best.indices, best.values
