"""BIO tags: B- begins an entity, I- continues it, and O is outside every entity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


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


def best_path(
    log_probabilities: NDArray[np.floating], tags: Sequence[str], may_begin: Sequence[bool]
) -> list[int]:
    """Viterbi: the likeliest tags with each I- inside an entity, each B- where one may begin."""
    if not len(log_probabilities):  # (words, tags)
        return []
    barred = np.outer(np.logical_not(may_begin), [tag.startswith("B-") for tag in tags])
    log_probabilities = np.where(barred, -np.inf, log_probabilities)
    penalty = np.array([[0 if may_follow(a, b) else -np.inf for b in tags] for a in tags])
    best = log_probabilities[0] + penalty[tags.index("O")]  # (tags,)
    backpointers = []
    for row in log_probabilities[1:]:
        candidates = best[:, None] + penalty  # (previous tag, tag)
        backpointers.append(candidates.argmax(0))
        best = candidates.max(0) + row
    path = [int(best.argmax())]
    for pointers in reversed(backpointers):
        path.append(int(pointers[path[-1]]))
    return path[::-1]
