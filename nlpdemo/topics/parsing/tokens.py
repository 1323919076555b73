"""A word in a dependency tree."""

from dataclasses import dataclass

from nlpdemo.text.spans import Span

ROOT = "root"


@dataclass(frozen=True)
class Head:
    head: int
    relation: str
    probability: float  # of this head, among all that the word could have


@dataclass(frozen=True)
class Token(Span):
    tag: str  # universal
    fine_tag: str
    sentence: int
    head: int  # counted from 1 in its sentence, and 0 for the root
    relation: str
    likely_heads: list[Head]  # the chosen one first. The shift-reduce parser has none.
    spelling: str = ""  # normalised
