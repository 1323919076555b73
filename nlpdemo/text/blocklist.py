"""Which words are unfit for a classroom's screen, and which tokens would complete one.

A list of words cannot judge a meaning. It stops the words, and with them most such passages.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, filterfalse
from pathlib import Path

from nlpdemo import settings
from nlpdemo.text.patterns import HAN

_LATIN = "[a-zà-ÿ0-9]"
_WORD_START = re.compile(f"(?<!{_LATIN})|(?=[^\\0-ÿ])")
MASK = "■■■"  # what is shown in place of a blocked word
LONGEST = 24  # characters of a blocked word, with an innocent one before it


@cache
def _entries() -> tuple[list[str], list[str]]:
    """The blocked words, and the innocent words that excuse them."""
    lines = (Path(__file__).parent / "blocklist.txt").read_text("utf-8").split("\n")
    words = [x.replace("_", " ") for line in lines if line[:1] != "#" for x in line.split()]
    return [x for x in words if x[0] != "+"], [x[1:] for x in words if x[0] == "+"]


@cache
def _pattern(chinese: bool = True) -> re.Pattern[str]:
    """English words are grouped by their first letter, which makes the search far quicker."""
    blocked, _ = _entries()
    endings = defaultdict(list)
    for word in filterfalse(HAN.search, blocked):
        stem = re.escape(word[1:].removesuffix("*"))
        endings[word[0]].append(stem if word.endswith("*") else f"{stem}(?!{_LATIN})")
    english = [f"{x}(?<!{_LATIN}.)(?:{'|'.join(rest)})" for x, rest in endings.items()]
    return re.compile("|".join([*english, *filter(HAN.search, blocked if chinese else [])]))


def _found(text: str) -> Iterator[re.Match[str]]:
    """路口交通 is about a crossing: a word that begins inside an innocent one does not count."""
    text = text.lower()
    for match in _pattern(chinese=not text.isascii()).finditer(text):
        start = match.start()
        around = ((x, max(start - len(x) + 1, 0), start + len(x)) for x in _entries()[1])
        if all(text.find(*place) < 0 for place in around):
            yield match


def is_unfit(text: str) -> bool:
    return any(_found(text))


def without_blocked(pieces: Sequence[str]) -> list[str]:
    """The pieces of a text, with a mask for each that is a part of a blocked word."""
    found = [match.span() for match in _found("".join(pieces))] if settings.blocklist() else []
    shown = []
    for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True):
        hidden = any(start < end and end - len(piece) < stop for start, stop in found)
        shown.append(" " * piece.startswith(" ") + MASK if hidden else piece)
    return shown


def is_blocked(word: str, before: str = "", after: str = "") -> bool:
    """Whether a model's word is to be hidden: it is unfit, or makes its surroundings so."""
    if not settings.blocklist():
        return False
    before = before[-LONGEST:]
    found = _found(before + word + after[:LONGEST])
    return is_unfit(word) or any(
        x.start() < len(before + word) and len(before) < x.end() for x in found
    )


class TokenBlocker:
    """For one vocabulary: the tokens that may not come next, after any text."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = [token.lower() for token in tokens]
        # An opening such as "por" is followed by the tokens that could finish a word after it.
        endings = defaultdict(list)
        for entry in _entries()[0]:
            word = entry.removesuffix("*")
            for cut in range(1, len(word)):
                endings[word[cut:]].append(word[:cut])
        self.suspects: defaultdict[str, list[int]] = defaultdict(list)
        self.always: list[int] = []
        for number, token in enumerate(self.tokens):
            if _pattern().search(token):
                (self.suspects[""] if re.match(_LATIN, token) else self.always).append(number)
            for end in range(1, len(token) + 1):
                for opening in endings.get(token[:end], ()):
                    self.suspects[opening].append(number)

    def after(self, text: str) -> list[int]:
        tail = text[-LONGEST:].lower()
        starts = (x.start() for x in _WORD_START.finditer(tail))
        suspects = {token for at in starts for token in self.suspects.get(tail[at:], ())}
        return self.always + [
            token
            for token in suspects
            if any(match.end() > len(tail) for match in _found(tail + self.tokens[token]))
        ]
