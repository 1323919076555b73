"""From a grid to texts and their labels: which row is the header, and which column is which."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.columns import LABEL, TEXT, called, known_names, spelling
from nlpdemo.text.grids import OPENING, Grid, Row, read_grid

Column = str | int | None  # its name, its position from 1, or None to have it found

_NAMES = {"text": TEXT, "label": LABEL}
_NO_LABEL = re.compile(r"#[A-Z/0]+[!?]|#N/A|\[\]")  # a spreadsheet's error, or an empty JSON list
_TOTAL = ("total", "grand total", "合计", "总计")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


@dataclass(frozen=True)
class Table:
    texts: list[str]
    labels: list[str]  # empty where only the texts were asked for
    name: str = ""
    skipped: list[int] = field(default_factory=list)  # lines that lack a text or a label
    columns: list[str] = field(default_factory=list, compare=False)  # the ones that were read


@dataclass(frozen=True)
class Sheet:
    """A grid whose header has been found."""

    name: str
    header: list[str] | None
    body: list[Row]

    @property
    def columns(self) -> list[str]:
        """What to call each column: its name, or else its first cell."""
        first = self.header or self.body[_first_whole(self.body)][1]
        return [cell[:30] or str(i + 1) for i, cell in enumerate(first)]

    @property
    def used(self) -> list[int]:
        return [i for i in range(len(self.columns)) if any(self.cells(i))]

    def cells(self, column: int) -> list[str]:
        return [cells[column] if column < len(cells) else "" for _, cells in self.body]


def read_table(
    path: Path,
    text_column: Column = None,
    label_column: Column = None,
    labelled: bool = True,
    limited: bool = False,
) -> Table:
    grid = read_grid(path, limited, labelled)
    sheet = find_header(grid, text_column, limited)
    return to_table(sheet, text_column, label_column, labelled)


def find_header(grid: Grid, text_column: Column = None, limited: bool = False) -> Sheet:
    """Whatever stands above the header is a title, and is passed over."""
    rows = grid.rows
    at = 0 if grid.headed else _named_header(rows[:OPENING], text_column)
    if at is None and rows:
        top = _first_whole(rows)
        at = top if _stands_out(rows[top][1], rows[top + 1 :]) else None
    header = None if at is None else rows[at][1]
    body = rows if at is None else [row for row in rows[at + 1 :] if row[1] != header]
    if body and spelling(body[-1][1][0]) in _TOTAL:  # a spreadsheet's own last row
        body = body[:-1]
    if not body:
        raise InputError("empty_table", name=grid.name)
    if limited and len(body) > limits.TABLE_ROWS:
        raise InputError("too_many_rows", name=grid.name, most=limits.TABLE_ROWS)
    sheet = Sheet(grid.name, header, body)
    width = len(sheet.columns)
    if grid.delimited and (ragged := [line for line, cells in body if len(cells) > width]):
        raise InputError("ragged_row", name=grid.name, line=ragged[0])
    return sheet


def find_texts(sheet: Sheet, text_column: Column = None, label_column: Column = None) -> int:
    """The position of the column of texts, from 0."""
    if (found := _chosen(sheet, text_column, "text")) is not None:
        return found
    labels = (
        called(sheet.header or [], LABEL)
        if label_column is None
        else [_chosen(sheet, label_column, "label")]
    )
    return _only(sheet, [i for i in sheet.used if i not in labels], "text")


def to_table(
    sheet: Sheet, text_column: Column = None, label_column: Column = None, labelled: bool = True
) -> Table:
    if labelled and len(sheet.used) < 2:
        code = "no_label_column" if len(sheet.columns) < 2 else "no_labelled_rows"
        raise InputError(code, name=sheet.name)
    text_at = find_texts(sheet, text_column, label_column)
    texts, labels, columns = sheet.cells(text_at), [], [sheet.columns[text_at]]
    if labelled:
        label_at = _chosen(sheet, label_column, "label")
        if label_at == text_at:
            raise InputError("same_column")
        if label_at is None:
            label_at = _only(sheet, [i for i in sheet.used if i != text_at], "label")
        labels = one_spelling(["" if _NO_LABEL.fullmatch(x) else x for x in sheet.cells(label_at)])
        columns.append(sheet.columns[label_at])
    whole = [not limits.is_blank(t) and (not labelled or labels[i]) for i, t in enumerate(texts)]
    if not any(whole):
        raise InputError("no_labelled_rows" if labelled else "empty_table", name=sheet.name)
    return Table(
        [text for text, keep in zip(texts, whole, strict=True) if keep],
        [label for label, keep in zip(labels, whole, strict=False) if keep],
        sheet.name,
        [line for (line, _), keep in zip(sheet.body, whole, strict=True) if not keep],
        columns,
    )


def _named_header(rows: list[Row], text_column: Column) -> int | None:
    """The row with the most known names. A title can be one too, but has fewer cells."""

    def merit(i: int) -> tuple[int, bool]:
        cells = rows[i][1]
        asked = isinstance(text_column, str) and spelling(text_column) in map(spelling, cells)
        names = known_names(cells) + asked
        # Among the data, a lone known name is just a text or a label.
        under_titles = all(len(above) < len(cells) for _, above in rows[:i])
        alone = len(cells) == 1 and all(len(other) == 1 for _, other in rows)
        below = [other for _, other in rows[i + 1 :] if other != cells]
        recurs = any(
            known_names([a]) and a == b
            for other in below
            for a, b in zip(cells, other, strict=False)
        )
        likely = (under_titles and len(cells) > 1 and not recurs) or (
            alone and i < 3 and called(cells, TEXT)
        )
        return names if names > 1 or likely else 0, len(cells) > 1

    best = max(range(len(rows)), key=merit, default=None)
    return best if best is not None and merit(best)[0] else None


def _first_whole(rows: list[Row]) -> int:
    """The first row that has the usual number of cells."""
    widths = [len(cells) for _, cells in rows[:OPENING]]
    return widths.index(max(widths, key=widths.count))


def _stands_out(first: list[str], rest: list[Row]) -> bool:
    """A header is a word above numbers, or a value that a column of repeats never repeats."""
    for i, cell in enumerate(first if len(first) > 1 else []):
        below = [cells[i] for _, cells in rest if i < len(cells) and cells[i]]
        alike = _repeats(below) or (below and all(map(_NUMBER.fullmatch, below)))
        if alike and not _NUMBER.fullmatch(cell) and spelling(cell) not in map(spelling, below):
            return True
    return False


def _repeats(cells: list[str]) -> bool:
    return 0 < len(set(cells)) <= len(cells) / 2


def _chosen(sheet: Sheet, column: Column, role: str) -> int | None:
    """The column that was asked for, or else the one whose name leaves no doubt."""
    if column is None:
        found = called(sheet.header or [], _NAMES[role][:1])
    else:
        found = called(sheet.header or [], [[spelling(str(column))]])
        if isinstance(column, int) or (not found and str(column).isdecimal()):
            found = [int(column) - 1] if 1 <= int(column) <= len(sheet.columns) else []
        if not found:
            raise InputError(
                "unknown_column", name=sheet.name, column=column, columns=sheet.columns
            )
    if len(found) > 1:
        raise InputError(f"which_{role}_column", name=sheet.name, columns=sheet.columns)
    return found[0] if found else None


def _only(sheet: Sheet, columns: list[int], role: str) -> int:
    """The one column that could have this role: labels repeat, and texts are varied words."""
    named = {kind: called(sheet.header or [], names) for kind, names in _NAMES.items()}

    def fits(column: int) -> bool:
        if column in named["text"] + named["label"]:
            return column in named[role]
        cells = list(filter(None, sheet.cells(column)))
        if role == "label":
            return _repeats(cells)
        return not _repeats(cells) and not all(map(_NUMBER.fullmatch, cells))

    fitting = columns if len(columns) == 1 else list(filter(fits, columns))
    if len(fitting) != 1:
        raise InputError(f"which_{role}_column", name=sheet.name, columns=sheet.columns)
    return fitting[0]


def one_spelling(labels: list[str]) -> list[str]:
    """Positive and positive are one class, as are 1 and 1.0. The commonest spelling is kept."""
    keys = {label: " ".join(spelling(label).split()) for label in set(labels)}
    spellings: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        if whole := re.fullmatch(r"(-?\d+)([.,]0+)?", keys[label]):
            keys[label] = spellings[whole[1]] = whole[1]
        spellings.setdefault(keys[label], " ".join(label.split()))
    return [spellings[keys[label]] for label in labels]
