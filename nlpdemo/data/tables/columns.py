"""What a column is: by the name that it was given, and by what it holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import HAN

# A name of the first rank settles it. One of the second counts only if no other column would fit.
TEXT = (
    "text review sentence 评论 文本 評論".split(),
    """texts reviews sentences content comment comments document documents doc body feedback
    headline title tweet message abstract 内容 评论内容 评价 评价内容 标题 句子 文档 正文 留言
    內容 評論內容 評價 標題 文檔""".split(),
)
LABEL = (
    "label sentiment 标签 类别 情感 標籤 類別".split(),
    "labels class category topic target polarity 分类 类型 主题 分類 類型 主題".split(),
)
JUDGED_CELLS = 1000

_LETTER = re.compile(r"[^\W\d_]")
_SYMBOL = re.compile(r"[\u2600-\u27bf\U0001f300-\U0001faff]")  # emoji say something too
_CODE = re.compile(r"(?=.*\d)[!-~]+|https?://\S+|\S+@\S+\.\w+")
_TOKEN_IDS = re.compile(r"\d+(?: \d+)+")  # some corpora hide each word behind a number
_FIGURE = re.compile(r"[\W\d]*\d[\W\d年月日时時分秒]*(?:[AP]M)?")


def spelling(name: str) -> str:
    return normalise(name).text.strip().casefold()


def called(header: Sequence[str], names: Sequence[Sequence[str]]) -> list[int]:
    """The columns whose header is in the first group of `names` that matches any."""
    matches = ([i for i, cell in enumerate(header) if spelling(cell) in rank] for rank in names)
    return next(filter(None, matches), [])


def known_names(cells: Sequence[str]) -> int:
    """2 if the cells name both a text and a label column, 1 if either, and otherwise 0."""
    return bool(called(cells, TEXT)) + bool(called(cells, LABEL))


def kind_of(cell: str) -> str:
    """One of "figure" (12, 3.5%, a date), "code" (R1004, an address) and "words"."""
    if _TOKEN_IDS.fullmatch(cell[:60].rstrip()):
        return "words"
    if _FIGURE.fullmatch(cell[:60]) or not (_LETTER.search(cell) or _SYMBOL.search(cell)):
        return "figure"
    return "code" if len(cell) < 300 and _CODE.fullmatch(cell) else "words"


def length(cell: str) -> int:
    """In letters. A Chinese character says about as much as three of them."""
    return len(cell) + 2 * len(HAN.findall(cell[:500]))


@dataclass(frozen=True)
class Contents:
    kind: str  # what nearly all of the cells are, and otherwise "words"
    distinct: int
    repeats: bool  # as labels do
    length: float  # of the median cell


def contents(column: Iterable[str]) -> Contents | None:
    """None for an empty column."""
    if not (cells := list(filter(None, column))):
        return None
    sample = cells[:: len(cells) // JUDGED_CELLS + 1]
    kinds = [kind_of(cell) for cell in sample]
    kind = "code" if "code" in kinds and kinds.count("figure") < 0.8 * len(kinds) else "figure"
    return Contents(
        "words" if kinds.count("words") > 0.2 * len(kinds) else kind,
        distinct := len(set(cells)),
        distinct <= len(cells) / 2,
        median(map(length, sample)),
    )
