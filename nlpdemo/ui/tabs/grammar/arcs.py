"""Where the words and the arcs of a dependency tree go, across the page or down it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from nlpdemo.topics.parsing.tokens import Token
from nlpdemo.ui.core.filters import columns

NARROWEST, WIDEST = 76, 240  # pixels for a word
FAN = 5  # pixels between the arcs that leave one word on one side
LETTER = 6.8  # pixels, in a relation's label


@dataclass(frozen=True)
class Arc:
    word: int  # the dependent, counted from 1
    head: int
    level: int  # 1 for an arc with none beneath it
    left: int  # in pixels, when the words run across
    right: int


@dataclass(frozen=True)
class Diagram:
    widths: list[int]
    arcs: list[Arc]  # one for each word. The root's comes straight down from the top.
    levels: int


def diagram(words: Sequence[Token]) -> Diagram:
    widths = [min(max(NARROWEST, columns(word.text) * 10 + 12), WIDEST) for word in words]
    for i, word in enumerate(words):
        if word.head and abs(word.head - 1 - i) == 1:  # a short arc still needs room for its label
            room = (widths[i] + widths[word.head - 1]) / 2
            widths[i] += 2 * max(round(len(word.relation) * LETTER + 24 - room), 0)
    middles = [
        0,
        *(end - width // 2 for end, width in zip(accumulate(widths), widths, strict=True)),
    ]
    spans = {i: sorted((i, word.head)) for i, word in enumerate(words, 1) if word.head}
    levels: dict[int, int] = {}
    for i, (a, b) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        beneath = (level for j, level in levels.items() if a <= spans[j][0] and spans[j][1] <= b)
        levels[i] = 1 + max(beneath, default=0)
    top, arcs = max(levels.values(), default=0) + 1, []
    for i, word in enumerate(words, 1):
        head, side = word.head or i, 1 if i > word.head else -1
        farther = sum(x.head == head and (j - i) * side > 0 for j, x in enumerate(words, 1))
        leaves = middles[head] + side * min(FAN * (farther + 2), widths[head - 1] // 2 - FAN)
        ends = sorted((middles[i], leaves if word.head else middles[i]))
        arcs.append(Arc(i, word.head, levels.get(i, top), *ends))
    return Diagram(widths, arcs, top)
