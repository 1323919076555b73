"""The rows of an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from nlpdemo.data import files
from nlpdemo.data.tables.columns import known_names
from nlpdemo.data.tables.rows import OPENING, Formatted, Row, to_rows
from nlpdemo.errors import InputError

Values = Iterator[tuple[int, list[object]]]


def read_workbook(file: files.File) -> tuple[list[Row], list[str]]:
    """The only sheet with anything on it, or else the only one with a header.

    With its rows come the titles of the sheets that are not empty, its own first.
    """
    data, name = file.unpacked(), file.name
    try:
        if file.limited:
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            files.check_unpacked(sum(part.file_size for part in parts), name)
        sheets = {title: to_rows(rows, name, file.limited) for title, rows in _sheets(data)}
    except InputError:
        raise
    except Exception as error:  # a broken workbook fails in zipfile, in XML or in openpyxl
        raise InputError("not_a_workbook", name=name) from error
    names = {
        title: max(known_names(row.cells) for row in rows[:OPENING])
        for title, rows in sheets.items()
        if rows
    }
    best = [title for title in names if names[title] == max(names.values())]
    if len(best) > 1:
        raise InputError("which_sheet", name=name, sheets=best)
    return (sheets[best[0]] if best else []), list(dict.fromkeys([*best, *names]))


def _sheets(data: bytes) -> Iterator[tuple[str, Values]]:
    """A formula gives its saved result. With none, or an error, it was a text that began with =."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        typed, computed = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
            for results in (False, True)
        )

    def rows(title: str) -> Values:
        for book in (typed, computed):
            book[title].reset_dimensions()  # some programs write a size that is too small
        results = enumerate(computed[title].rows, 1)  # only read as far as the last formula
        for number, cells in enumerate(typed[title].rows, 1):
            if any(cell.data_type == "f" for cell in cells):
                saved = next(row for at, row in results if at == number)
                cells = tuple(
                    cell if result.value in (None, "#NAME?") else result
                    for cell, result in zip(cells, saved, strict=False)
                )
            values = [_value(cell) for cell in cells]
            while values and values[-1] is None:  # a row can be coloured to the sheet's far edge
                values.pop()
            yield number, values

    return ((s.title, rows(s.title)) for s in typed.worksheets if s.sheet_state == "visible")


def _value(cell: Any) -> object:
    if isinstance(cell.value, str):
        return re.sub(r"_x000D_\n?|\r\n?", "\n", cell.value)  # Excel's carriage return
    if cell.value is None or cell.data_type == "f":  # an array formula that has no result
        return None
    plain = cell.number_format == "General"
    return cell.value if plain else Formatted(cell.value, cell.number_format)
