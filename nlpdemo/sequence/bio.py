"""BIO tags: B- begins an entity, I- continues it, and O is outside every entity."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nlpdemo.sequence.viterbi import Lattice, Scores, forward_backward, viterbi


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
    return viterbi(_lattice(scores, tags, may_begin)).path


def probable_path(scores: Scores, tags: Sequence[str], may_begin: Sequence[bool]) -> list[int]:
    """`best_path`, without the entities that are more likely wrong than right.

    Where a tagger is unsure, its likeliest path often holds a scrap of a name.
    """
    if not (path := best_path(scores, tags, may_begin)):
        return path
    lattice = _lattice(scores, tags, may_begin)
    forward, backward = forward_backward(lattice)
    steps = np.exp(lattice.transitions)

    def following(i: int, tag: int) -> Scores:
        """P(the tag of word i | the tag of the word before)."""
        weights: Scores = steps[tag] * np.exp(lattice.emissions[i]) * backward[i]
        return weights / float(weights.sum())

    for kind, start, end in chunks([tags[i] for i in path]):
        opening = forward[start] * backward[start]
        chance = opening[path[start]] / opening.sum()
        for i in range(start + 1, end):
            chance *= following(i, path[i - 1])[path[i]]
        if end < len(path) and f"I-{kind}" in tags:  # it must also end here
            chance *= 1 - following(end, path[end - 1])[tags.index(f"I-{kind}")]
        if chance < 0.5:
            path[start:end] = [tags.index("O")] * (end - start)
    return path


def _lattice(scores: Scores, tags: Sequence[str], may_begin: Sequence[bool]) -> Lattice:
    forbidden = np.outer(np.logical_not(may_begin), [tag.startswith("B-") for tag in tags])
    return Lattice(*penalties(tags), np.where(forbidden, -np.inf, scores))
