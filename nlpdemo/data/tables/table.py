"""From a file to texts and their labels. Every row is either read, or listed with the reason."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from nlpdemo import limits
from nlpdemo.data import files
from nlpdemo.data.tables.columns import kind_of, spelling
from nlpdemo.data.tables.grids import Grid, read_grid
from nlpdemo.data.tables.headers import first_row
from nlpdemo.data.tables.labels import labels_in, one_spelling
from nlpdemo.data.tables.markup import without_markup
from nlpdemo.data.tables.rows import OPENING, Row, usual
from nlpdemo.data.tables.sheets import Column, Sheet
from nlpdemo.errors import InputError

_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|[合总總小共][计計]|总数|總數)\s*[:：]?\s*\d*")
_COUNT = re.compile(r"\d+ ?\w{1,7}")  # "40 rows"


@dataclass(frozen=True)
class Reading:
    """How a file was understood. Its owner may know better, so the page and the scripts say."""

    positions: list[int]  # of the column of texts and the column of labels, from 1
    header: int | None  # its line, if there is one
    lines: list[int]  # of each text
    stray: list[int]  # lines that were read, but have a cell beyond the table's columns
    cleaned: int  # how many texts had HTML in them
    unit: str  # what the numbers of lines count: "line", "row" or "record"
    sheets: list[str]  # of a workbook; the first was read
    fields: bool  # the format names its columns, and so has no header


@dataclass(frozen=True)
class Table:
    texts: list[str]
    labels: list[str]  # empty where only the texts were asked for
    name: str = ""
    skipped: list[int] = field(default_factory=list)  # the line of each row that was not read
    columns: list[str] = field(default_factory=list, compare=False)  # the ones that were read
    reasons: list[str] = field(default_factory=list, compare=False)  # one for each of `skipped`
    reading: Reading | None = field(default=None, compare=False, repr=False)


def read_table(
    path: Path,
    text_column: Column = None,
    label_column: Column = None,
    labelled: bool = True,
    limited: bool = False,
    header: bool | None = None,
) -> Table:
    return read_file(files.load(path, limited), text_column, label_column, labelled, header)


def read_file(
    file: files.File, text_column: Column, label_column: Column, labelled: bool, header: bool | None
) -> Table:
    grid = read_grid(file, labelled)
    sheet = find_header(grid, (text_column, label_column), file.limited, header)
    return to_table(sheet, text_column, label_column, labelled)


def find_header(
    grid: Grid, asked: tuple[Column, ...] = (), limited: bool = False, header: bool | None = None
) -> Sheet:
    """`header` says whether the table's first row, under any title, is one. None has it found."""
    if not grid.rows:
        raise InputError("empty_table", name=grid.name)
    if grid.fields is None:
        names = [name for name in asked if isinstance(name, str) and not name.isdecimal()]
        sheet = _under_header(grid, names, header)
    else:
        sheet = Sheet(grid, grid.rows[0], None, grid.rows, [])
    if not sheet.body:
        raise InputError("empty_table", name=grid.name)
    if limited and len(sheet.body) > limits.TABLE_ROWS:
        raise InputError("too_many_rows", name=grid.name, most=limits.TABLE_ROWS)
    if grid.delimited:
        heads = [sheet.header] if sheet.header else sheet.body[:OPENING]
        width = usual(len(row.values) for row in heads)
        if ragged := [row.line for row in sheet.body if len(row.cells) > width]:
            raise InputError("ragged_row", name=grid.name, line=ragged[0])
    return sheet


def to_table(
    sheet: Sheet, text_column: Column = None, label_column: Column = None, labelled: bool = True
) -> Table:
    if labelled and len(sheet.columns) < 2:
        raise InputError("no_label_column", name=sheet.name)
    positions = [sheet.find_texts(text_column, label_column)]
    written = sheet.cells(positions[0])
    texts, labels = without_markup(written), list[str]()
    reasons = ["no_text" if limits.is_blank(text) else "" for text in texts]
    width = sheet.width
    if labelled:
        positions.append(sheet.find_labels(positions[0], label_column))
        labels, problems = _labels(sheet, positions)
        reasons = [reason or problem for reason, problem in zip(reasons, problems, strict=True)]
    if not (kept := [i for i, reason in enumerate(reasons) if not reason]):
        raise InputError("no_labelled_rows" if labelled else "empty_table", name=sheet.name)
    unread = [(row.line, why) for row, why in zip(sheet.body, reasons, strict=True) if why]
    skipped, rows = sorted(sheet.skipped + unread), [sheet.body[i] for i in kept]
    reading = Reading(
        [position + 1 for position in positions],
        sheet.header.line if sheet.header else None,
        [row.line for row in rows],
        [row.line for row in rows if len(row.cells) > max(width, max(positions) + 1)],
        sum(texts[i] != written[i] for i in kept),
        sheet.grid.unit,
        sheet.grid.sheets,
        sheet.grid.fields is not None,
    )
    return Table(
        [texts[i] for i in kept],
        [labels[i] for i in kept] if labelled else [],
        sheet.name,
        [line for line, _ in skipped],
        [sheet.columns[position] for position in positions],
        [reason for _, reason in skipped],
        reading,
    )


def _under_header(grid: Grid, asked: list[str], header: bool | None) -> Sheet:
    found = first_row(grid, asked)
    first, body = grid.rows[found.index], grid.rows
    skipped = [(1, "delimiter")] if grid.declared else []
    if has_header := found.is_header if header is None else header:
        below = grid.rows[found.index + 1 :]
        body = [row for row in below if row.cells != first.cells]
        skipped += [(row.line, "title") for row in grid.rows[: found.index]]
        skipped += [(first.line, "guessed_header")] if found.guessed and header is None else []
        skipped += [(row.line, "repeated_header") for row in below if row.cells == first.cells]
    if len(first.cells) > 1 and body and _is_total(body[-1], body[:-1]):
        body, skipped = body[:-1], [*skipped, (body[-1].line, "total")]
    return Sheet(grid, first, first if has_header else None, body, skipped)


def _is_total(row: Row, above: list[Row]) -> bool:
    """The word alone does not tell: Total is also a company. The rest must be new figures."""
    (_, word), *rest = [(i, cell) for i, cell in enumerate(row.cells) if cell]
    if not _TOTAL.fullmatch(spelling(word)):
        return False
    figures = all(kind_of(cell) == "figure" or _COUNT.fullmatch(cell) for _, cell in rest)
    seen = [any(other.cell(i) == cell for other in above) for i, cell in rest]
    return figures and not (seen and all(seen))


def _labels(sheet: Sheet, positions: list[int]) -> tuple[list[str], list[str]]:
    """Each row's label, and what is wrong with it, if anything is."""
    text_at, label_at = positions
    cells = sheet.cells(label_at)
    listed = {cell: labels_in(cell) for cell in set(cells)}
    labels = one_spelling([listed[cell][0] if len(listed[cell]) == 1 else "" for cell in cells])
    problems = [{0: "no_label", 1: ""}.get(len(listed[cell]), "several_labels") for cell in cells]
    if sheet.grid.delimited and text_at < label_at < sheet.width:
        # An unquoted comma in a text pushes the rest of that text into the column of labels.
        spills = [len(row.cells) > sheet.width for row in sheet.body]
        classes = {label for label, spilt in zip(labels, spills, strict=True) if not spilt}
        for i, label in enumerate(labels):
            if spills[i] and label not in classes:
                problems[i] = "shifted"
    return labels, problems
