"""One row of a file: its cells as text, and as the file had them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError

OPENING = 30  # rows in which to look for the header, and from which to judge the delimiter


@dataclass(frozen=True)
class Formatted:
    """A workbook's number or date, with the format that it is shown in."""

    value: object
    number_format: str

    def __str__(self) -> str:
        return str(self.value)


@dataclass(slots=True)
class Row:
    line: int  # where it begins in the file, from 1
    place: int  # its row in a spreadsheet, which differs once a cell has held a line break
    values: Sequence[object]  # as the file has them
    cells: list[str]  # as text, trimmed, and without the empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def to_rows(
    found: Iterable[tuple[int, Sequence[object]]], name: str, limited: bool, empty_too: bool = False
) -> list[Row]:
    """From each row's line and values. An empty row leaves only a gap among the places."""
    rows, widest = [], 0
    for place, (line, values) in enumerate(found, 1):
        cells = [as_text(x).lstrip("\ufeff").strip() for x in values]  # joined files keep BOMs
        while cells and not cells[-1]:
            cells.pop()
        if cells or empty_too:
            rows.append(Row(line, place, values, cells))
            widest = max(widest, len(values))
        if limited and len(rows) > limits.TABLE_ROWS + OPENING:
            raise InputError("too_many_rows", name=name, most=limits.TABLE_ROWS)
        if limited and (widest > limits.TABLE_COLUMNS or widest * len(rows) > limits.TABLE_CELLS):
            most = {"columns": limits.TABLE_COLUMNS, "cells": limits.TABLE_CELLS}
            raise InputError("too_many_cells", name=name, **most)
    return rows


def as_text(value: object) -> str:
    if value is None or value != value:  # NaN is how many programs write a missing value
        return ""
    nested = isinstance(value, list | dict)
    text = json.dumps(value, ensure_ascii=False, default=str) if nested else str(value)
    # JSON can hold half of an emoji, a lone surrogate, which UTF-8 cannot encode.
    return text if text.isascii() else text.encode(errors="replace").decode()


def usual(widths: Iterable[int]) -> int:
    """The commonest number of cells, and of two as common the larger."""
    counted = list(widths)
    return max(set(counted), key=lambda width: (counted.count(width), width), default=0)
