"""A question and a passage as one input. Training and the app both lay it out here."""

from collections.abc import Sequence

QUESTION_TOKENS = 64


def joined(question: Sequence[int], passage: Sequence[int], cls: int, sep: int) -> list[int]:
    return [cls, *question, sep, *passage, sep]


def passage_start(question: Sequence[int]) -> int:
    """Where the second segment begins, after [CLS], the question and [SEP]."""
    return len(question) + 2
