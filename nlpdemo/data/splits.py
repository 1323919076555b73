"""Setting rows aside, so that a model is judged on texts that it has never seen."""

import random
from collections import defaultdict
from collections.abc import Sequence

from nlpdemo.data.leakage import fingerprint
from nlpdemo.errors import InputError

SEED = 42


def stratified(
    texts: Sequence[str], labels: Sequence[str], shares: Sequence[float], seed: int = SEED
) -> list[list[int]]:
    """The rows left for training, then the rows of each held-out share.

    Each class gives its share, and one text at least. Copies of a text stay together, and the
    order of the rows in the file makes no difference.
    """
    copies: defaultdict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        copies[fingerprint(text)].append(row)
    classes: dict[str, list[list[int]]] = {label: [] for label in sorted(set(labels))}
    for _, rows in sorted(copies.items()):
        classes[min(labels[row] for row in rows)].append(rows)
    if len(classes) > max(len(texts) / 2, 10):
        raise InputError("too_many_classes", count=len(classes), rows=len(texts))

    draw = random.Random(seed)
    parts: list[list[int]] = [[] for _ in range(len(shares) + 1)]
    for label, groups in classes.items():
        if len(groups) < len(parts):
            raise InputError("class_too_small", label=label, count=len(groups), least=len(parts))
        draw.shuffle(groups)
        # A text with very many copies would swamp a held-out part, so it goes to training.
        many = max(min(shares) * sum(map(len, groups)) / 4, 2)
        groups.sort(key=lambda rows: len(rows) > many)
        sizes = [max(round(share * len(groups)), 1) for share in shares]
        for part, size in zip(parts, [len(groups) - sum(sizes), *sizes], strict=True):
            part += [row for _ in range(size) for row in groups.pop()]
    return parts
