"""BIO tags: B- begins an entity, I- continues it, and O is outside every entity."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nlpdemo.sequence.viterbi import Lattice, Scores, viterbi


def is_tag(tag: object) -> bool:
    return isinstance(tag, str) and (tag == "O" or (tag[:2] in ("B-", "I-") and len(tag) > 2))


def may_follow(previous: str, tag: str) -> bool:
    return not tag.startswith("I-") or previous[2:] == tag[2:]


def chunks(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each entity as (label, first tag, one past its last). A stray I- begins one, as in CoNLL."""
    found: list[tuple[str, int, int]] = []
    for i, tag in enumerate(tags):
        if tag.startswith("I-") and i > 0 and may_follow(tags[i - 1], tag):
            found[-1] = (tag[2:], found[-1][1], i + 1)
        elif tag != "O":
            found.append((tag[2:], i, i + 1))
    return found


def impossible(tags: Sequence[str]) -> list[int]:
    """The places where an I- continues nothing."""
    return [i for i, pair in enumerate(pairwise(["O", *tags])) if not may_follow(*pair)]


def penalties(tags: Sequence[str]) -> tuple[Scores, Scores]:
    """0 for each start and each step that is possible, and −inf for the rest."""
    table = np.array([[0 if may_follow(a, b) else -np.inf for b in tags] for a in ["O", *tags]])
    return table[0], table[1:]


def best_path(scores: Scores, tags: Sequence[str], may_begin: Sequence[bool]) -> list[int]:
    """The likeliest tags with each I- inside an entity, and each B- where one may begin."""
    if not len(scores):  # (words, tags)
        return []
    forbidden = np.outer(np.logical_not(may_begin), [tag.startswith("B-") for tag in tags])
    return viterbi(Lattice(*penalties(tags), np.where(forbidden, -np.inf, scores))).path
