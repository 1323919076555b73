"""CKY: every way to build each stretch of a sentence, from the short stretches to the whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import product
from math import prod
from operator import attrgetter

from nlpdemo.runtime.progress import track
from nlpdemo.text.spans import Span
from nlpdemo.topics.parsing.pcfg import Grammar, Rule, terminal

KEPT_TREES = 6  # for each label of each cell

Stretch = tuple[int, int]  # the first word, and one past the last


@dataclass(frozen=True)
class Tree:
    label: str
    parts: tuple["Tree | Span", ...]
    probability: float

    def __str__(self) -> str:
        inside = (str(x) if isinstance(x, Tree) else x.text for x in self.parts)
        return f"({self.label} {' '.join(inside)})"


@dataclass(frozen=True)
class Way:
    """One rule, at one place."""

    rule: Rule
    stretches: tuple[Stretch, ...]  # of its children
    factors: tuple[float, ...]  # the rule's probability, then that of each child's best tree

    @property
    def probability(self) -> float:
        return prod(self.factors)


@dataclass
class Entry:
    """A label over a stretch."""

    ways: list[Way] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)  # the likeliest few, best first
    count: int = 0  # of all its trees
    total: float = 0.0  # the sum of their probabilities


@dataclass(frozen=True)
class Chart:
    words: Sequence[Span]
    cells: dict[Stretch, dict[str, Entry]]  # in the order in which they are filled
    sentence: Entry  # the start label over all the words. It is empty if the grammar rejects them


def parse(words: Sequence[Span], grammar: Grammar) -> Chart:
    cells: dict[Stretch, dict[str, Entry]] = {}
    for length in track(range(1, len(words) + 1), "reading"):
        for start in range(len(words) - length + 1):
            cell = cells[start, start + length] = {}
            for rule in grammar.rules:
                for stretches in _places(rule, words, start, start + length):
                    found = [
                        cells[at].get(x) for at, x in zip(stretches, rule.children, strict=True)
                    ]
                    if len(children := [x for x in found if x]) == len(found):
                        entry = cell.setdefault(rule.label, Entry())
                        _add(entry, rule, stretches, children, words[start])
    return Chart(words, cells, cells[0, len(words)].get(grammar.start, Entry()))


def _places(
    rule: Rule, words: Sequence[Span], start: int, end: int
) -> Iterator[tuple[Stretch, ...]]:
    """Where the rule's children could lie, if it is to cover this stretch."""
    if len(rule.children) == 2:
        yield from (((start, split), (split, end)) for split in range(start + 1, end))
    elif rule.children:
        yield ((start, end),)
    elif end - start == 1 and terminal(words[start].text) == rule.word:
        yield ()


def _add(
    entry: Entry, rule: Rule, stretches: tuple[Stretch, ...], children: list[Entry], word: Span
) -> None:
    best = [child.trees[0].probability for child in children]
    entry.ways.append(Way(rule, stretches, (rule.probability, *best)))
    entry.count += prod(child.count for child in children)
    entry.total += rule.probability * prod(child.total for child in children)
    trees = (
        Tree(rule.label, parts or (word,), rule.probability * prod(x.probability for x in parts))
        for parts in product(*(child.trees for child in children))
    )
    entry.trees = nlargest(KEPT_TREES, [*entry.trees, *trees], attrgetter("probability"))
