"""Which row of a grid is its header, if any is."""

import re
from dataclasses import dataclass

from nlpdemo.data.tables import columns
from nlpdemo.data.tables.columns import LABEL, TEXT, called, known_names, spelling
from nlpdemo.data.tables.grids import Grid
from nlpdemo.data.tables.rows import OPENING, Row, usual

SURE = 2  # a cell's vote, where it leaves little doubt

_IDENTIFIER = re.compile(r"[A-Za-z]+\d+|[A-Za-z]+(?:[_.][A-Za-z\d]+)+|Unnamed: \d+")
_MISSING = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown")
_ASKING = ("?", "？", ":", "：")
_SENTENCE_MARK = re.compile(r"[.!,。！，]")


@dataclass(frozen=True)
class FirstRow:
    """The row at which the table begins, under any titles."""

    index: int
    is_header: bool
    guessed: bool = False  # it only looks like a header, and might be a row of data


def first_row(grid: Grid, asked: list[str]) -> FirstRow:
    """`asked` are the names of the columns that the user wants."""
    rows = grid.rows[:OPENING]
    wanted = [[spelling(name) for name in asked]]
    headed = any(known_names(row.cells) == 2 or called(row.cells[1:], wanted) for row in rows)
    if not headed and usual(len(row.cells) for row in rows) == 1 == len(rows[0].cells):
        return _in_one_column(grid, wanted)
    width = usual(len(row.cells) for row in rows if len(row.cells) > 1)
    top = next(i for i, row in enumerate(rows) if len(row.cells) >= width)
    merits = {}
    for i, row in enumerate(rows):
        has_asked = len(called(row.cells, wanted)) if len(row.cells) > 1 else 0
        names = known_names(row.cells) + has_asked
        if names > 1 or (has_asked and i <= top):
            merits[i] = (names, min(len(row.cells), width))  # a title has names too, but fewer
    best = max(merits, key=merits.__getitem__, default=None)
    if best is not None and not _is_data(rows[:best], grid.rows[best + 1 :]):
        return FirstRow(best, True)
    # A header whose last columns have no name is narrower than the rows under it.
    above = [i for i in range(top) if len(rows[i].cells) > 1 or len(rows[i].values) >= width]
    for i in [top, *(i for i in above[-1:] if known_names(rows[i].cells))]:
        if sum(votes := _votes(rows[i], grid.rows[i + 1 :])) > 0:
            return FirstRow(i, True, guessed=max(votes) < SURE)
    return FirstRow(top, False)


def _in_one_column(grid: Grid, wanted: list[list[str]]) -> FirstRow:
    """Any line could be a text that is the one word "Title", so a header has to come first.

    A spreadsheet may have a title above it, which an empty row sets apart.
    """
    first = grid.rows[0].cells
    names = TEXT[:1] if grid.prose else TEXT
    if called(first, [*wanted, *names]):
        return FirstRow(0, True)
    for i, row in enumerate([] if grid.prose else grid.rows[1:4], 1):
        set_apart = row.place > grid.rows[i - 1].place + 1
        if called(row.cells, wanted) or (set_apart and called(row.cells, TEXT[:1])):
            return FirstRow(i, True)
    below = [row.cell(0) for row in grid.rows[1 : columns.JUDGED_CELLS]]
    column = columns.contents(below)
    if grid.prose or column is None or column.kind != "words":
        return FirstRow(0, False)
    is_word = first[0].replace("_", "").isalnum()
    stands_out = is_word and 2 * columns.length(first[0]) < min(map(columns.length, below))
    named = stands_out or _ends_in_a_name(first[0])
    return FirstRow(0, named, guessed=named)


def _is_data(above: list[Row], below: list[Row]) -> bool:
    """Whether the rows above what seems a header are more of the table, and not its titles."""
    return sum(len(row.cells) > 1 and min(_votes(row, below)) < -SURE for row in above) > 1


def _votes(row: Row, below: list[Row]) -> list[int]:
    """For each cell: above 0 if it looks like its column's name, below 0 if like its values."""
    others = [other for other in below[: columns.JUDGED_CELLS] if other.cells != row.cells]
    below_each = [[other.cell(i) for other in others] for i in range(len(row.cells))]
    found = [columns.contents(cells) for cells in below_each]
    longest = max((x.length for x in found if x and x.kind == "words"), default=0)
    numbered = row.cells in ([str(i) for i in range(len(row.cells))], _indexed(len(row.cells)))
    if numbered and len(row.cells) > 1 and longest:  # as pandas writes columns that have no names
        return [SURE]
    return [_vote(*column, longest) for column in zip(row.cells, below_each, found, strict=True)]


def _indexed(width: int) -> list[str]:
    return ["", *map(str, range(width - 1))]


def _vote(cell: str, below: list[str], column: columns.Contents | None, longest: float) -> int:
    name = spelling(cell)
    if column is None or name in _MISSING:
        return SURE if known_names([cell]) else 0
    if name in map(spelling, below):
        return -SURE - 1
    if known_names([cell]):  # though "comment" or "topic" could also be a rare label
        return 1 if column.repeats and name not in (*TEXT[0], *LABEL[0]) else SURE
    if column.kind != "words":
        shapes = {_shape(other) for other in below}
        return -SURE if columns.kind_of(cell) == "figure" or _shape(cell) in shapes else SURE
    if _IDENTIFIER.fullmatch(cell):
        return SURE
    # A survey's header has questions in it. That tells nothing where the texts are questions too.
    asks = cell.endswith(_ASKING) and sum(x.endswith(_ASKING) for x in below) < len(below) / 2
    is_sentence = bool(_SENTENCE_MARK.search(cell))
    if column.repeats:
        return SURE if asks or _ends_in_a_name(cell) else -1 if is_sentence else 1
    short = columns.length(cell) <= min(column.length / 2, 20) and not is_sentence
    if short or _ends_in_a_name(cell):
        return 1
    # In a column of people's names, the header "author" looks like any other cell.
    return 0 if asks or 2 * column.length < longest else -1


def _shape(cell: str) -> str:
    """D1 and D27 have one shape, as have any two hexadecimal ids."""
    return re.sub(r"[\da-f]*\d[\da-f]*", "0", cell.casefold())


def _ends_in_a_name(cell: str) -> bool:
    """Such as "Review Text", "tweet_text" and "用户评论"."""
    words = re.split(r"[\s_]+", spelling(cell))
    last = words[-1] if cell.isascii() else cell[-2:]
    return len(words) <= 2 and columns.length(cell) <= 20 and bool(known_names([last]))
