"""Traditional Chinese is read as Simplified, and what a model writes is converted back.

Only characters change, never words: 軟體 is read as 软体, not as 软件. So offsets stay as they are.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

import regex

SEARCHED = 20_000  # characters of a visitor's text, for their own spelling of a word

_HAN_RUN = regex.compile(r"\p{Han}+")
_SHARED = set("乾著藉瞭覆")  # Simplified text has these too, as in 乾隆 and 著名
_VARIANTS = (
    "臺台 裡裏 為爲 線綫 眾衆 啟啓 麵麪 峰峯 群羣 床牀 著着".split()
)  # Taiwan's, then another


def is_traditional(text: str) -> bool:
    """Whether more of its characters are only Traditional than are only Simplified."""
    if not _HAN_RUN.search(text) or _own_characters()[0].isdisjoint(text):
        return False
    traditional, simplified = _own_characters()
    return sum((x in traditional) - (x in simplified) for x in text) > 0


def simplifications(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the Simplified form of each character that has another."""
    if not _HAN_RUN.search(text):
        return
    if _own_characters()[0].isdisjoint(text) and _SHARED.isdisjoint(text):
        return
    # Taiwan's conventions, such as 著 for 着, would spoil a text that is mostly Simplified.
    simple = _convert(text, "tw2s" if is_traditional(text) else "t2s")
    for at, (given, read) in enumerate(zip(text, simple, strict=True)):
        if given != read:
            yield at, at + 1, read


class Script:
    """The characters that a visitor writes in. Results are shown in them."""

    def __init__(self, given: str) -> None:
        self.is_traditional = is_traditional(given)
        self._given = given = given[-SEARCHED:]
        self._simplified = _convert(given, "tw2s") if self.is_traditional else given
        # Where there are two Traditional forms, as 臺 and 台, theirs is the one.
        usual = _convert(self._simplified, "s2tw") if self.is_traditional else given
        pairs = zip(usual, given, strict=True) if usual != given else ()
        self._variants = {ord(x): own for x, own in pairs if x + own in _VARIANTS}

    def word(self, simplified: str) -> str:
        """As the given text has it, if it has it."""
        if self.is_traditional and (at := self._simplified.find(simplified)) >= 0:
            return self._given[at : at + len(simplified)]
        return self.continuation(simplified, after="")

    def in_order(self, pieces: Iterable[str]) -> Iterator[str]:
        """Pieces that follow one another in the text, each as it stands there: 只 or 隻."""
        at = 0
        for piece in pieces:
            if _HAN_RUN.search(piece) and (found := self._simplified.find(piece, at)) >= 0:
                piece = self._given[found : (at := found + len(piece))]
            yield piece

    def continuation(self, simplified: str, after: str | None = None) -> str:
        """The text before can decide: 头 + 发 is 頭 + 髮. By default that is the given text."""
        if not self.is_traditional:
            return simplified
        before = (self._simplified if after is None else after)[-8:]
        return _convert(before + simplified, "s2tw")[len(before) :].translate(self._variants)


def script_of(vocabulary: Iterable[str]) -> Callable[[str], str]:
    """Spells a normalised text as a model's vocabulary does.

    A model that release 0.1.0 trained on Traditional text knows only those characters.
    """
    return partial(Script("\n".join(vocabulary)).continuation, after="")


def _convert(text: str, direction: str) -> str:
    def same_length(run: regex.Match[str]) -> str:
        converted: str = _converter(direction).convert(run[0])
        return converted if len(converted) == len(run[0]) else run[0]

    return _HAN_RUN.sub(same_length, text)


@cache
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)


@cache
def _own_characters() -> tuple[frozenset[str], frozenset[str]]:
    """Those that only Traditional text has, and those that only Simplified text has."""
    characters = [chr(code) for code in range(0x4E00, 0xA000)]
    simple = _converter("t2s").convert(" ".join(characters)).split(" ")
    changed = {old: new for old, new in zip(characters, simple, strict=True) if old != new}
    only_simplified = (new for new in changed.values() if not new.encode("big5", "ignore"))
    return frozenset(changed.keys() - _SHARED), frozenset(only_simplified)
