"""What decoding asks of a translator. The first axis of every array is for its rows."""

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

    def step(self, tokens: Any, memory: Arrays, state: Arrays) -> Prediction:
        """The decoder reads one more token in each row."""


@dataclass(frozen=True)
class Translator:
    network: Network
    vocabulary: Vocabulary
    known_words: frozenset[str] | None = None  # None where the model's data is not known

    @property
    def parameters(self) -> int:
        return self.network.parameters


def likeliest(logits: Any, never: Any) -> tuple[Any, Any]:
    """From torch's (rows, vocabulary). `never` is −∞ for each token that stands for no text."""
    best = (logits.log_softmax(dim=-1) + never).topk(CANDIDATES)
    return best.indices, best.values
