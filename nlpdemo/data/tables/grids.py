"""A file of any accepted type as rows of cells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nlpdemo.data import files
from nlpdemo.data.tables import delimited
from nlpdemo.data.tables.records import read_records
from nlpdemo.data.tables.rows import Row, to_rows
from nlpdemo.data.tables.workbooks import read_workbook
from nlpdemo.errors import InputError

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class Grid:
    name: str
    rows: list[Row]
    fields: list[str] | None = None  # the columns' names, in a format that needs no header
    delimited: bool = False  # its cells have no types, and one too many means that a text was cut
    prose: bool = False  # one text a line
    unit: str = "line"  # what a row's `line` counts; also "row" or "record"
    sheets: list[str] = field(default_factory=list)  # of a workbook; the first was read
    declared: bool = False  # line 1 only names the delimiter


def read_grid(file: files.File, labelled: bool = True) -> Grid:
    name, kind = file.name, files.kind(Path(file.name))
    if kind not in SUFFIXES:
        raise InputError("wrong_file_type", name=name)
    if kind == ".xlsx":
        rows, sheets = read_workbook(file)
        return Grid(name, rows, unit="row", sheets=sheets)
    if "json" in kind:
        records, unit = read_records(file.text(), name)
        return from_records(records, name, file.limited, unit)
    return parse_grid(file.text(), name, file.limited, prose=kind == ".txt" and not labelled)


def parse_grid(text: str, name: str, limited: bool = False, prose: bool = False) -> Grid:
    """In `prose`, a comma is only punctuation unless a header says otherwise."""
    if delimited.is_fasttext(text):
        return Grid(name, to_rows(delimited.fasttext_cells(text), name, limited), ["label", "text"])
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to say it
        text = text[declared.end() - 1 :]
    delimiter = declared[1] if declared else delimited.find_delimiter(text, prose)
    lines = delimited.cut(text, delimiter, name, prose)
    if declared:
        next(lines)  # a spreadsheet does not show this line as a row
    rows, prose = to_rows(lines, name, limited), prose and not delimiter
    return Grid(name, rows, delimited=True, prose=prose, declared=bool(declared))


def from_records(
    records: Iterable[tuple[int, dict[str, Any]]],
    name: str,
    limited: bool = False,
    unit: str = "record",
) -> Grid:
    fields: dict[str, None] = {}

    def values() -> Iterator[tuple[int, list[object]]]:
        for number, record in records:
            fields.update(dict.fromkeys(record))
            yield number, [record.get(key) for key in fields]

    rows = to_rows(values(), name, limited, empty_too=True)
    return Grid(name, rows, list(fields), unit=unit)
