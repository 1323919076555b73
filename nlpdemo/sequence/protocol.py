"""What the tabs, the scores and the tests ask of any tagger."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from nlpdemo.runtime.progress import track
from nlpdemo.sequence.viterbi import Lattice, marginals, viterbi
from nlpdemo.text.spans import Span

Tagged = tuple[Sequence[str], Sequence[str]]  # a sentence to learn from: its words, and their tags


@dataclass(frozen=True)
class TaggedWord(Span):
    tag: str
    probability: float


class Tagger(Protocol):
    tags: list[str]

    def tag(self, text: str, language: str) -> list[TaggedWord]:
        """Every word of a normalised text. In Chinese each character is tagged."""


class SentenceModel(Protocol):
    """Lookup, the HMM and the CRF. They differ only in how they score a sentence's lattice."""

    tags: list[str]

    def lattice(self, words: Sequence[str]) -> Lattice: ...


def spellings(sentence: Sequence[Span]) -> list[str]:
    return [word.text for word in sentence]


def tag_sentences(model: SentenceModel, sentences: Sequence[Sequence[Span]]) -> list[TaggedWord]:
    tagged = []
    for sentence in track(sentences, "reading"):
        lattice = model.lattice(spellings(sentence))
        path, chances = viterbi(lattice).path, marginals(lattice)
        tagged += [
            TaggedWord(word.text, word.start, word.end, model.tags[tag], float(row[tag]))
            for word, tag, row in zip(sentence, path, chances, strict=True)
        ]
    return tagged
