"""What a model learns from: a text with its label, or a sentence annotated word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from nlpdemo.data import leakage
from nlpdemo.data.leakage import fingerprint
from nlpdemo.sequence.bio import chunks
from nlpdemo.text.spans import Span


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
    # A phrase-structure tree, from the outside in: each label, its first word and the one after.
    phrases: tuple[tuple[str, int, int], ...] = ()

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

    def as_written(self, language: str) -> tuple[str, list[Span]]:
        """A treebank's sentence as running text, and its words. In Chinese, only a space between
        two Latin words is kept, since any other would give a word boundary away."""
        text, words = "", []
        for i, word in enumerate(self.words):
            latin = all(x.isascii() and x.isalnum() for x in (text[-1:], word[0]))
            if i and i - 1 not in self.joined and (language != "zh" or latin):
                text += " "
            words.append(Span(word, len(text), len(text := text + word)))
        return text, words

    def spans(self, language: str) -> list[tuple[str, int, int]]:
        """Each entity's label, and its offsets in the running text."""
        _, starts = self.as_typed(language)
        return [
            (label, starts[first], starts[after - 1] + len(self.words[after - 1]))
            for label, first, after in chunks(self.tags)
        ]

    def tags_of(self, words: Sequence[Span], language: str) -> list[str]:
        """Its entities as a tag for each of `words`, which may cut the running text another way."""
        spans, tags, last = self.spans(language), [], None
        for word in words:
            span = next((x for x in spans if x[1] < word.end and word.start < x[2]), None)
            tags.append(f"{'I' if span == last else 'B'}-{span[0]}" if span else "O")
            last = span
        return tags
