"""A translation, with all that went into it."""

from dataclasses import dataclass

from nlpdemo.models.engines.protocol import Array
from nlpdemo.text.spans import Span


@dataclass(frozen=True)
class Candidate:
    text: str
    probability: float


@dataclass(frozen=True)
class Token:
    text: str  # with a space before it, if it begins a word
    probability: float
    candidates: list[Candidate]  # the likeliest at its step. A beam may have kept another


@dataclass(frozen=True)
class Beam:
    text: str
    token: str  # its last
    log_probability: float  # of all its tokens together
    length: int  # in tokens
    parent: int  # its place in the step before
    ended: bool
    won: bool  # the translation begins with it

    @property
    def score(self) -> float:
        return self.log_probability / self.length


@dataclass(frozen=True)
class Sentence:
    span: Span  # in the text as given
    text: str  # its translation
    # Its tokens. The model's instruction comes first if it has one, and "</s>" last.
    source: list[Span]
    target: list[Token]  # "</s>" is the last of these too
    alignment: Array | None  # (target, source). A network with no attention has none
    probability: float  # the geometric mean of its tokens'
    unknown_words: list[Span]
    doubts: list[str]  # why it is not to be trusted: "unfinished", or any sign of doubts.py
    finished: bool  # False while it is still being written


@dataclass(frozen=True)
class Translation:
    text: str
    alignment: Array | None  # over the tokens of all its sentences, in order
    sentences: list[Sentence]
    unknown_words: list[Span]
    unsure: bool  # of any sentence
    language: str
    to: str
    model: str
