"""A visitor's file handed back as a workbook, with a label beside each of its texts."""

import datetime
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from scipy.special import softmax

from nlpdemo import limits
from nlpdemo.data.tables.rows import Formatted, as_text
from nlpdemo.data.tables.sheets import Sheet
from nlpdemo.data.tables.table import Table
from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import track
from nlpdemo.topics.classification.protocol import Classifier

BATCH = 200
EXCEL_ROWS, EXCEL_DIGITS = 1_048_576, 15

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_DATE = re.compile(r"(\d{4})([-/])(\d\d?)\2(\d\d?)(?:[ T](\d\d(?::\d\d){1,2}))?", re.ASCII)


def labelled_workbook(model: Classifier, sheet: Sheet, table: Table, headings: list[str]) -> bytes:
    """Each row of the file in its own place, and to the right the label and its probability.

    `table` is what was read from `sheet`. Not CSV: Excel would guess at its encoding, turn 007
    into 7, and run a cell that begins with =.
    """
    import openpyxl
    from openpyxl.utils import get_column_letter

    assert table.reading
    grid, text_at = sheet.grid, table.reading.positions[0] - 1
    added = dict(zip(table.reading.lines, _answers(model, table.texts), strict=True))
    added |= {sheet.header.line: headings} if sheet.header else {}
    if grid.rows[-1].place >= EXCEL_ROWS:
        raise InputError("too_large_for_excel", name=sheet.name)
    width = max(len(sheet.columns), *(len(row.cells) for row in grid.rows))
    typed = {i for i in range(width) if grid.delimited and i != text_at and _is_typed(sheet, i)}

    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet(next(iter(grid.sheets), None))
    for i in range(width + len(headings)):  # wide enough for a date, which would otherwise be ####
        page.column_dimensions[get_column_letter(i + 1)].width = 60 if i == text_at else 19

    def write(values: Sequence[object], more: Sequence[object]) -> None:
        filled = [*values[:width], *[None] * (width - len(values)), *more]
        page.append([_cell(page, value) for value in filled])

    if grid.fields is not None:
        write(grid.fields, headings)
    place = 0
    for row in track(grid.rows, "labelling"):
        for _ in range(row.place - place - 1):
            page.append([])
        values = [_parsed(x) if i in typed else x for i, x in enumerate(row.values)]
        write(row.values if row is sheet.header else values, added.get(row.line, []))
        place = row.place
    book.save(content := io.BytesIO())
    return content.getvalue()


def _answers(model: Classifier, texts: list[str]) -> Iterator[Sequence[object]]:
    for start in track(range(0, len(texts), BATCH), "labelling"):
        batch = [text[: limits.MODEL_CHARACTERS] for text in texts[start : start + BATCH]]
        for shares in softmax(model.logits(batch), axis=1):
            yield model.labels[shares.argmax()], round(float(shares.max()), 4)


def _is_typed(sheet: Sheet, column: int) -> bool:
    """A CSV has no types. A column with a 007 in it holds codes, and then its 123 is one too."""
    digits = (cell for cell in sheet.cells(column) if cell.isdecimal())
    return not any(isinstance(_parsed(cell), str) for cell in digits)


def _parsed(value: object) -> object:
    """A number or a date, if Excel can hold it exactly and it can be read in only one way."""
    text = str(value).strip()
    if (number := _NUMBER.fullmatch(text)) and sum(map(str.isdigit, text)) <= EXCEL_DIGITS:
        return Formatted(float(text), f"0.{'0' * len(number[1])}") if number[1] else int(text)
    if (date := _DATE.fullmatch(text)) and date[1] > "1900":  # when Excel's calendar begins
        with suppress(ValueError):
            day = datetime.date(int(date[1]), int(date[3]), int(date[4]))
            return datetime.datetime.fromisoformat(f"{day} {date[5]}") if date[5] else day
    return value


def _cell(page: Any, value: object) -> object:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if isinstance(value, Formatted):
        cell = WriteOnlyCell(page, value.value)  # type: ignore[arg-type]
        cell.number_format = value.number_format
        return cell
    exact = isinstance(value, int | float) and abs(value) < 10**EXCEL_DIGITS
    if exact or isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return value
    if not (text := as_text(value)):
        return None
    cell = WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
    cell.data_type, cell.quotePrefix = "s", True  # text now, and still text after an edit
    return cell
