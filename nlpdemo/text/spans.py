"""A piece of a text that remembers where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import regex

from nlpdemo.text.patterns import CHARACTER


@dataclass(frozen=True)
class Span:
    """`text` is always `source[start:end]`."""

    text: str
    start: int
    end: int

    def shifted(self, by: int) -> "Span":
        """The same piece, in a text that starts that much earlier."""
        return Span(self.text, self.start + by, self.end + by)


def characters(text: str) -> list[Span]:
    """The characters that a reader sees: an accent stays on its letter, and a flag is one."""
    return [Span(match[0], *match.span()) for match in regex.finditer(CHARACTER, text)]


def aligned(*cuttings: Sequence[Span]) -> list[list[list[Any]]]:
    """Several ways to cut one text, side by side.

    Each column runs from one place where they all cut to the next, and has each one's words there.
    """
    columns, reach = list[list[list[Span]]](), 0
    every = ((word, row) for row, words in enumerate(cuttings) for word in words)
    for word, row in sorted(every, key=lambda pair: pair[0].start):
        if word.start >= reach:
            columns.append([[] for _ in cuttings])
        columns[-1][row].append(word)
        reach = max(reach, word.end)
    return columns
