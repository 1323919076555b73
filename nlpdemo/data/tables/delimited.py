"""The lines of a text file, cut into cells: CSV, TSV, fastText's format, or one text a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from nlpdemo.data.tables.columns import TEXT, called, known_names
from nlpdemo.data.tables.rows import OPENING, usual
from nlpdemo.errors import InputError

Lines = Iterator[tuple[int, list[str]]]  # the line on which each row begins, and its cells

FASTTEXT_PREFIX = "__label__"
_FASTTEXT_LABEL = re.compile(rf"(?<!\S){FASTTEXT_PREFIX}([^\s,]+)(?: ?,)?(?!\S)")


def cut(text: str, delimiter: str | None, name: str, prose: bool) -> Lines:
    if delimiter is None and prose:
        return ((number, [line]) for number, line in _lines(text))
    if delimiter in (None, "\t"):
        return _perhaps_quoted(text, delimiter or "\0", name)
    return _quoted(text, delimiter, name)


def find_delimiter(text: str, prose: bool) -> str | None:
    """The one that reveals a header; else the first that cuts the rows evenly; None for neither.

    In `prose`, a comma is only punctuation unless a header says otherwise.
    """
    opening = text.lstrip()[:100_000]
    cuts = {}
    for delimiter in "\t;,，|":
        reader = csv.reader(io.StringIO(opening), delimiter=delimiter, skipinitialspace=True)
        cuts[delimiter] = list(islice(filter(None, reader), OPENING))
    for names in (2, 1):
        for delimiter, rows in cuts.items():
            heads = rows[:1] if prose and names == 1 else rows
            if any(_is_header(cells, rows, names, prose) for cells in heads):
                return delimiter
    for delimiter in "\t" if prose else "\t;,|":
        widths = [len(cells) for cells in cuts[delimiter]]
        first = next((i for i, width in enumerate(widths[:4]) if width > 1), 0)  # under any title
        width, below = usual(widths), widths[first if len(widths) > 2 * first + 1 else 0 :]
        # One column of sentences has commas too, but not as many on every line.
        even = width > 1 and below.count(width) >= 0.7 * len(below)
        if even and not (widths[0] == 1 and called(cuts[delimiter][0], TEXT[:1])):
            return delimiter
    return None


def is_fasttext(text: str) -> bool:
    lines = [line for line in text[:100_000].split("\n") if line.strip()][:OPENING]
    labelled = sum(bool(_FASTTEXT_LABEL.search(line)) for line in lines)
    return labelled > len(lines) / 2 and known_names(lines[0].split("\t")) < 2


def fasttext_cells(text: str) -> Iterator[tuple[int, list[object]]]:
    """A line's label, or a list of them if it has several, and the rest of the line."""
    for number, line in _lines(text):
        labels = _FASTTEXT_LABEL.findall(line)
        label = labels if len(labels) > 1 else "".join(labels)
        yield number, [label, _FASTTEXT_LABEL.sub("", line).strip()]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((n, line.removesuffix("\n")) for n, line in enumerate(io.StringIO(text), 1))


def _is_header(cells: list[str], rows: list[list[str]], names: int, prose: bool) -> bool:
    """One known name could be chance, and in prose two. Most rows must then be as wide."""
    if len(cells) < 2 or known_names(cells) < names:
        return False
    return (names == 2 and not prose) or Counter(map(len, rows))[len(cells)] > len(rows) / 2


def _quoted(text: str, delimiter: str, name: str) -> Lines:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        code = "cell_too_long" if "field limit" in str(error) else "bad_quotes"
        raise InputError(code, name=name, line=number, most=csv.field_size_limit()) from error


def _perhaps_quoted(text: str, delimiter: str, name: str) -> Lines:
    """Spreadsheets quote a TSV or a single column. Other programs do not, and " is then text."""
    cells = (cell for _, row in _quoted(text, delimiter, name) for cell in row)
    # A cell that holds whole rows, and no doubled quote, was made by two stray quotation marks.
    swallowed = (delimiter in cell and "\n" in cell and '"' not in cell for cell in cells)
    with suppress(InputError):
        if '"' in text and not any(swallowed):
            return _quoted(text, delimiter, name)
    return ((number, line.split(delimiter)) for number, line in _lines(text))
