"""A piece of a text that remembers where it came from."""

from dataclasses import dataclass

import regex

from nlpdemo.text.patterns import CHARACTER


@dataclass(frozen=True)
class Span:
    """`text` is always `source[start:end]`."""

    text: str
    start: int
    end: int


def characters(text: str) -> list[Span]:
    """The characters that a reader sees: an accent stays on its letter, and a flag is one."""
    return [Span(match[0], *match.span()) for match in regex.finditer(CHARACTER, text)]
