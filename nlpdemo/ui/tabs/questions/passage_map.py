"""Lays the passages out around the question, so that no two numbers overprint."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlpdemo.topics.search.projection import directions
from nlpdemo.topics.search.ranking import EMBEDDING, Searching

DOTS = 120
NUMBERED = 12
LABEL_HEIGHT, DIGIT_WIDTH = 0.21, 0.1  # where the map's radius is 1
_TURNS = np.array([0, *(sign * i for i in range(1, 32) for sign in (1, -1))]) / 10  # radians


@dataclass(frozen=True)
class Dot:
    passage: int
    at: complex
    cosine: float
    numbered: bool


@dataclass(frozen=True)
class PassageMap:
    dots: list[Dot]
    rings: list[tuple[float, float]]  # a cosine, and its radius


def overlap(a: complex, a_digits: int, b: complex, b_digits: int) -> bool:
    apart = DIGIT_WIDTH * (1.1 + (a_digits + b_digits) / 2)
    return abs(a.real - b.real) < apart and abs(a.imag - b.imag) < LABEL_HEIGHT


def passage_map(search: Searching, listed: Sequence[int]) -> PassageMap:
    """It has the `listed` passages, and those nearest the question."""
    nearest = [hit.index for hit in search.hits(EMBEDDING)[:DOTS]]
    passages = list(dict.fromkeys([*listed, *nearest]))
    by_place = sorted(passages)  # so that a click does not turn the map
    turned = directions(search.query_vector, search.vectors[by_place])
    angles, cosines = dict(zip(by_place, turned, strict=True)), search.cosines
    rim = max(1 - float(cosines[passages].min()), 0.5)
    rings = [(x, (1 - x) / rim) for x in (0.5, 0.0) if 1 - x <= rim * 1.1]
    numbered = sorted(passages[:NUMBERED], key=lambda i: -cosines[i])
    # The question and the rings' labels are there first. Each has its centre and its characters.
    taken = [(0j, 1), *((-1j * radius, 2) for _, radius in rings)]
    dots = []
    for passage in [*numbered, *passages[NUMBERED:]]:
        cosine = float(cosines[passage])
        spots = [cmath.rect((1 - cosine) / rim, angles[passage] + turn) for turn in _TURNS]
        digits = len(str(passage + 1))
        free = (x for x in spots if not any(overlap(x, digits, *other) for other in taken))
        spot = next(free, None) if passage in numbered else None
        taken += [] if spot is None else [(spot, digits)]
        dots.append(Dot(passage, spots[0] if spot is None else spot, cosine, spot is not None))
    return PassageMap(dots, rings)
