"""A grid with its header found: which rows are data, and which column holds what."""

import re
from dataclasses import dataclass
from functools import cached_property

from nlpdemo.data.tables.columns import LABEL, TEXT, Contents, called, contents, spelling
from nlpdemo.data.tables.grids import Grid
from nlpdemo.data.tables.rows import OPENING, Row, usual
from nlpdemo.errors import InputError

Column = str | int | None  # its name, its position from 1, or None to have it found

FAR_LONGER = 3  # times, for one column's cells to be the texts and another's not
LONGEST_LABEL = 15  # letters. Cells that repeat and are longer than this are copies of texts.


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    first: Row  # the header, or else the row that would be it
    header: Row | None
    body: list[Row]
    skipped: list[tuple[int, str]]  # the line of each other row, and why it is not data

    @property
    def name(self) -> str:
        return self.grid.name

    @property
    def names(self) -> list[str]:
        return self.grid.fields or (self.header.cells if self.header else [])

    @cached_property
    def columns(self) -> list[str]:
        """What to call each column: its name, or else its position."""
        width = max(len(self.names), *(len(row.cells) for row in self.body))
        names = self.names + [""] * (width - len(self.names))
        return [name or str(position) for position, name in enumerate(names, 1)]

    @cached_property
    def width(self) -> int:
        """Of the table proper. A cell to the right of that is a stray one."""
        return max(len(self.names), usual(len(row.cells) for row in self.body[:OPENING]))

    @cached_property
    def contents(self) -> dict[int, Contents]:
        """Of each column that is not empty."""
        found = {i: contents(self.cells(i)) for i in range(self.width)}
        return {i: column for i, column in found.items() if column}

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.body]

    def named(self, name: str) -> list[int]:
        return called(self.names, [[spelling(name)]])

    def position(self, column: str | int) -> int:
        """Of the column that was asked for, from 0."""
        found = [] if isinstance(column, int) else self.named(column)
        if not found and re.fullmatch(r"\d{1,9}", str(column)):
            found = [int(column) - 1] if 1 <= int(column) <= len(self.columns) else []
        if len(found) != 1:
            code = "repeated_column" if found else "unknown_column"
            raise InputError(code, name=self.name, column=column, columns=self.columns)
        return found[0]

    def find_texts(self, text_column: Column = None, label_column: Column = None) -> int:
        """The position of the column of texts, from 0. Numbers are never taken for texts."""
        if text_column is not None:
            return self.position(text_column)
        labels = (
            called(self.names, LABEL) if label_column is None else [self.position(label_column)]
        )
        others = {i: x for i, x in self.contents.items() if i not in labels}
        if fitting := self._likely_texts(others):
            return self._only(fitting, "text")
        if any(i not in self.contents for i in called(self.names, TEXT)) or not self.contents:
            raise self._error("empty_table")
        codes = [i for i, x in others.items() if x.kind == "code"]
        raise self._error("which_text_column" if len(codes) > 1 else "no_text_column")

    def find_labels(self, text_at: int, label_column: Column = None) -> int:
        """The position of the column of labels, from 0: the one that is so named, or repeats."""
        if label_column is not None:
            if (found := self.position(label_column)) == text_at:
                raise InputError("same_column")
            return found
        if named := [i for i in called(self.names, LABEL[:1]) if i != text_at]:
            return self._only(named, "label")
        others = [i for i in self.contents if i != text_at]
        if not others:
            raise self._error("no_label_column" if len(self.columns) < 2 else "no_labelled_rows")
        texts, labels = called(self.names, TEXT), called(self.names, LABEL)
        repeating = [i for i in others if self.contents[i].repeats and i not in texts]
        fitting = [i for i in others if i in labels or i in repeating]
        varying = [i for i in fitting if self.contents[i].distinct > 1]
        return self._only(others if len(others) == 1 else varying or fitting, "label")

    def _likely_texts(self, columns: dict[int, Contents]) -> list[int]:
        lettered = {i: x for i, x in columns.items() if x.kind != "figure"}
        varied = [i for i, x in lettered.items() if x.kind == "words" and not x.repeats]
        longest = max((columns[i].length for i in varied), default=0)
        # A column of ids or of ratings may be called "Review", beside one that has the reviews.
        plausible = [i for i, x in lettered.items() if i in varied or 2 * x.length > longest]
        names = [name if i in plausible else "" for i, name in enumerate(self.names)]
        if named := called(names, TEXT[:1]):
            return named
        named = called(names, TEXT)
        fitting = sorted({*named, *varied}, key=lambda i: -columns[i].length)
        if len(fitting) > 1:
            ahead = columns[fitting[0]].length >= FAR_LONGER * columns[fitting[1]].length
            return fitting[:1] if named == fitting[:1] or (ahead and not named) else fitting
        if fitting and (named or varied):
            rivals = [i for i in lettered if i not in fitting and lettered[i].kind == "code"]
            return fitting + (rivals if not varied else [])
        if self.grid.prose:
            return list(lettered)
        words = [i for i, x in lettered.items() if x.kind == "words"]
        return [i for i in words if len(columns) == 1 or columns[i].length > LONGEST_LABEL]

    def _only(self, fitting: list[int], role: str) -> int:
        if len(fitting) != 1:
            raise self._error(f"which_{role}_column")
        return fitting[0]

    def _error(self, code: str) -> InputError:
        return InputError(code, name=self.name, columns=[name[:30] for name in self.columns])
