"""Which of a step's numbers are shown together, and which step and head are shown first."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from nlpdemo.topics.attention.forward_pass import Trace
    from nlpdemo.topics.attention.steps import Step

COLUMNS = 4


def pages(trace: "Trace", step: "Step", head: int) -> list[Sequence[int]]:
    """Indices into the step's values. Where they stand for tokens, the likeliest come first."""
    order: Sequence[int] = range(step.values.shape[-1])
    if step.name in ("logits", "softmax"):
        order = [guess.id for guess in trace.candidates]
    elif step.name == "weights":
        order = np.argsort(-step.values[head], kind="stable").tolist()
    return [order[start : start + COLUMNS] for start in range(0, len(order), COLUMNS)]


def opening_step(steps: Sequence["Step"]) -> int:
    """A block's attention weights, and otherwise the last step that adds or predicts."""
    wanted = ("weights", "embedding", "softmax")
    return next(i for i, step in enumerate(steps) if step.name in wanted)


def favourites(trace: "Trace", steps: Sequence["Step"]) -> list[tuple[int, float]]:
    """For each head of a block, the token that it weighs most, and that weight.

    The first token and [SEP] are passed over, as a head with nothing to do rests on them.
    """
    counted = [i > 0 and token != "[SEP]" for i, token in enumerate(trace.tokens)]
    heads = (row for step in steps if step.name == "weights" for row in step.values)
    return [(best := int((row * counted).argmax()), float(row[best])) for row in heads]


def opening_head(trace: "Trace", heads: Sequence[tuple[int, float]]) -> int:
    """The one whose favourite is another word, by the greatest weight."""
    is_other_word = [
        x.strip().isalnum() and i != trace.position for i, x in enumerate(trace.tokens)
    ]
    return int(np.argmax([weight * is_other_word[token] for token, weight in heads] or [0]))


def shortcuts(steps: Sequence["Step"]) -> list[tuple[int, int]]:
    """For each residual connection, the step that it leaves from and the step that adds it."""
    return [
        (source, target)
        for target, step in enumerate(steps)
        for source, earlier in enumerate(steps[:target])
        if step.name == "residual" and np.array_equal(earlier.values, step.terms[0].values)
    ]
