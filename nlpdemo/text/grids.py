"""The cells of a CSV, TSV, xlsx, JSON Lines or plain text file. Every cell is read as text."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text import files
from nlpdemo.text.columns import TEXT, called, known_names

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".json")
OPENING = 30  # rows in which to look for the header, and from which to judge the delimiter
MOST_COLUMNS = 200

Row = tuple[int, list[str]]  # its line number, and its cells without the empty ones at the end


@dataclass(frozen=True)
class Grid:
    name: str
    rows: list[Row]  # none is empty
    headed: bool = False  # the first row is known to be the header
    delimited: bool = False  # a cell too many then means that a text was cut in two


def read_grid(path: Path, limited: bool = False, labelled: bool = True) -> Grid:
    kind = files.kind(path)
    if kind not in SUFFIXES:
        raise InputError("wrong_file_type", name=path.name)
    if kind == ".xlsx":
        return Grid(path.name, _workbook(files.read_bytes(path, limited), path.name, limited))
    text = files.read_text(path, limited)
    if "json" in kind:
        return from_records(_json_lines(text, path.name), path.name, limited)
    return parse_grid(text, path.name, limited, prose=kind == ".txt" and not labelled)


def parse_grid(text: str, name: str, limited: bool = False, prose: bool = False) -> Grid:
    """In `prose`, a comma is only punctuation unless a header says otherwise."""
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to say it
        text = text[declared.end() - 1 :]
        delimiter: str | None = declared[1]
    else:
        delimiter = _delimiter(text, prose)
    if delimiter is None and prose:
        rows: Iterator[Row] = ((n, [line]) for n, line in enumerate(io.StringIO(text), 1))
    elif delimiter in (None, "\t"):
        rows = _perhaps_quoted(text, delimiter or "\0", name)
    else:
        rows = _delimited(text, delimiter, name)
    return Grid(name, _filled(rows, name, limited), delimited=True)


def from_records(
    records: Iterable[tuple[int, dict[str, Any]]], name: str, limited: bool = False
) -> Grid:
    columns: dict[str, None] = {}

    def rows() -> Iterator[Row]:
        for number, record in records:
            columns.update(dict.fromkeys(record))
            yield number, [_as_text(record.get(key)) for key in islice(columns, MOST_COLUMNS)]

    body = _filled(rows(), name, limited)
    return Grid(name, [(0, list(columns)[:MOST_COLUMNS]), *body], headed=True)


def _delimiter(text: str, prose: bool) -> str | None:
    """The one that reveals a header; else the first that cuts the rows evenly; None for neither."""
    opening = text.lstrip()[:50_000]
    cuts = {}
    for delimiter in "\t;,，":
        reader = csv.reader(io.StringIO(opening), delimiter=delimiter)
        cuts[delimiter] = list(islice(filter(None, reader), OPENING))
    for names in (2, 1):
        for delimiter, rows in cuts.items():
            if any(_is_header(cells, rows, names) for cells in rows):
                return delimiter
    for delimiter in "\t" if prose else "\t;,":
        widths = [len(cells) for cells in cuts[delimiter]]
        usual = max(widths, key=widths.count, default=0)
        # One column of sentences has commas too, but not as many on every line.
        even = usual > 1 and widths.count(usual) >= 0.7 * len(widths)
        if even and not called(cuts[delimiter][0][:1], TEXT):
            return delimiter
    return None


def _is_header(cells: list[str], rows: list[list[str]], names: int) -> bool:
    """One known name could be chance, so then most rows must be as wide as this one."""
    if len(cells) < 2 or known_names(cells) < names:
        return False
    return names == 2 or Counter(map(len, rows))[len(cells)] > len(rows) / 2


def _delimited(text: str, delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        code = "cell_too_long" if "field limit" in str(error) else "bad_quotes"
        raise InputError(code, name=name, line=number, most=csv.field_size_limit()) from error


def _perhaps_quoted(text: str, delimiter: str, name: str) -> Iterator[Row]:
    """Spreadsheets quote a TSV or a single column. Other programs do not, and " is then text."""
    cells = (cell for _, row in _delimited(text, delimiter, name) for cell in row)
    # A cell that holds whole rows, and no doubled quote, was made by two stray quotation marks.
    swallowed = (delimiter in cell and "\n" in cell and '"' not in cell for cell in cells)
    with suppress(InputError):
        if '"' in text and not any(swallowed):
            return _delimited(text, delimiter, name)
    return ((number, line.split(delimiter)) for number, line in enumerate(io.StringIO(text), 1))


def _json_lines(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(io.StringIO(text), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError("bad_json_line", name=name, line=number)
            yield number, record


def _workbook(data: bytes, name: str, limited: bool) -> list[Row]:
    """The only sheet with anything on it, or else the only one with a header."""
    try:
        if limited:
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            files.check_unpacked(sum(part.file_size for part in parts), name)
        sheets = {title: _filled(rows, name, limited) for title, rows in _sheets(data)}
    except InputError:
        raise
    except Exception as error:  # a broken workbook fails in zipfile, in XML or in openpyxl
        raise InputError("not_a_workbook", name=name) from error
    filled = {title: rows for title, rows in sheets.items() if rows}
    names = {
        t: max(known_names(cells) for _, cells in rows[:OPENING]) for t, rows in filled.items()
    }
    best = [title for title in filled if names[title] == max(names.values())]
    if len(best) > 1:
        raise InputError("which_sheet", name=name, sheets=best)
    return filled[best[0]] if best else []


def _sheets(data: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    """A formula gives its saved result. With none, or an error, it was a text that began with =."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        typed, computed = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
            for results in (False, True)
        )

    def rows(title: str) -> Iterator[Row]:
        for book in (typed, computed):
            book[title].reset_dimensions()  # some programs write a size that is too small
        results = enumerate(computed[title].values, 1)  # only read as far as the last formula
        for number, values in enumerate(typed[title].values, 1):
            cells = [_as_text(value) for value in values[:MOST_COLUMNS]]
            if any(cell.startswith("=") for cell in cells):
                saved = next(row for at, row in results if at == number)
                cells = [
                    cell if result in (None, "#NAME?") else _as_text(result)
                    for cell, result in zip(cells, saved, strict=False)
                ]
            yield number, [re.sub(r"_x000D_\n?|\r\n?", "\n", cell) for cell in cells]  # Excel's CR

    return ((s.title, rows(s.title)) for s in typed.worksheets if s.sheet_state == "visible")


def _as_text(value: object) -> str:
    if value is None or value != value:  # NaN is how many programs write a missing value
        return ""
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    return text.encode(errors="replace").decode()  # JSON can hold half of an emoji


def _filled(rows: Iterable[Row], name: str, limited: bool) -> list[Row]:
    kept = []
    for number, raw in rows:
        cells = [cell.lstrip("\ufeff").strip() for cell in raw]  # joined files keep their BOMs
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept.append((number, cells))
        if limited and len(kept) > limits.TABLE_ROWS + OPENING:
            raise InputError("too_many_rows", name=name, most=limits.TABLE_ROWS)
    return kept
