"""A column of labels, however its program wrote them."""

import ast
import re
import warnings
from collections import Counter

from nlpdemo.data.tables.columns import spelling
from nlpdemo.data.tables.delimited import FASTTEXT_PREFIX

_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")  # a spreadsheet's


def labels_in(cell: str) -> list[str]:
    """None, one or several. Annotation tools write even a single label as a list."""
    if cell.startswith("[") and cell.endswith("]") and len(cell) < 10_000:
        try:
            with warnings.catch_warnings(action="ignore"):  # about a backslash in a label
                listed = ast.literal_eval(cell)
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            return [cell]  # [spam] is only a label in brackets
        if isinstance(listed, list) and all(isinstance(x, str | int | float) for x in listed):
            return list(filter(None, dict.fromkeys(str(x).strip() for x in listed)))
    label = cell.removeprefix(FASTTEXT_PREFIX)
    return [] if not label or _ERROR.fullmatch(label) else [label]


def one_spelling(labels: list[str]) -> list[str]:
    """Positive and positive are one class, as are 1 and 1.0. The commonest spelling is kept."""
    keys = {label: " ".join(spelling(label).split()) for label in set(labels)}
    spellings: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        if whole := re.fullmatch(r"(-?\d+)([.,]0+)?", keys[label]):
            keys[label] = spellings[whole[1]] = whole[1]
        spellings.setdefault(keys[label], " ".join(label.split()))
    return [spellings[keys[label]] for label in labels]
