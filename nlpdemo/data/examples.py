"""What a model learns from: a text with its label, or a sentence annotated word by word."""

from dataclasses import dataclass
from itertools import accumulate

from nlpdemo.data import leakage
from nlpdemo.data.leakage import fingerprint
from nlpdemo.sequence.bio import chunks


@dataclass(frozen=True)
class Review:
    text: str
    label: str

    @property
    def marks(self) -> set[str]:
        return leakage.marks(self.text)


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    tags: tuple[str, ...]
    joined: frozenset[int] = frozenset()  # the words that have no space after them
    # A treebank's dependency tree. A head is a word's number from 1, or 0 for the root.
    heads: tuple[int | None, ...] = ()
    relations: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def marks(self) -> set[str]:
        return {fingerprint(self.text)}

    def as_typed(self, language: str) -> tuple[str, list[int]]:
        """The sentence as running text, and where each word starts in it."""
        pieces = [
            word if language == "zh" or i in self.joined else f"{word} "
            for i, word in enumerate(self.words)
        ]
        return "".join(pieces).removesuffix(" "), list(accumulate(map(len, pieces[:-1]), initial=0))

    def spans(self, language: str) -> list[tuple[str, int, int]]:
        """Each entity's label, and its offsets in the running text."""
        _, starts = self.as_typed(language)
        return [
            (label, starts[first], starts[after - 1] + len(self.words[after - 1]))
            for label, first, after in chunks(self.tags)
        ]
