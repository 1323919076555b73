"""The names that people give to a column of texts or of labels."""

from collections.abc import Sequence

from nlpdemo.text.patterns import narrow

# A name of the first rank settles it. One of the second counts only if no other column would fit.
TEXT = (
    "text review sentence 评论 文本".split(),
    "reviews content comment headline title tweet message 内容 评论内容 评价 标题 句子".split(),
)
LABEL = (
    "label sentiment 标签 类别 情感".split(),
    "labels class category topic target 分类 类型 主题".split(),
)


def spelling(name: str) -> str:
    return narrow(name).strip().casefold()


def called(header: Sequence[str], names: Sequence[Sequence[str]]) -> list[int]:
    """The columns that have a name of the best rank that any has."""
    matches = ([i for i, cell in enumerate(header) if spelling(cell) in rank] for rank in names)
    return next(filter(None, matches), [])


def known_names(cells: Sequence[str]) -> int:
    """2 if the cells name both a text and a label column, 1 if either, and otherwise 0."""
    return bool(called(cells, TEXT)) + bool(called(cells, LABEL))
