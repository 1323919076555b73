"""A table of English sentences beside their Chinese translations."""

from collections.abc import Callable
from dataclasses import dataclass

from nlpdemo.data.leakage import fingerprint
from nlpdemo.data.selection import Selection
from nlpdemo.data.tables.grids import Grid, from_records
from nlpdemo.data.tables.rows import Row
from nlpdemo.data.tables.sheets import Column, Sheet
from nlpdemo.data.tables.table import find_header
from nlpdemo.errors import InputError
from nlpdemo.text.language import detect_among
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import HAN

_NAMES = {
    "en": ("en", "eng", "english", "英文", "英语", "英語"),
    "zh": ("zh", "zho", "cmn", "cn", "chinese", "中文", "汉语", "漢語"),
}
_ROLES = ("source", "target", "src", "tgt", "text", "translation", "原文", "译文", "譯文")


@dataclass(frozen=True)
class Pair:
    en: str
    zh: str

    @property
    def text(self) -> str:
        return f"{self.en} {self.zh}"

    @property
    def marks(self) -> set[str]:
        """Either side gives the pair away: a sentence often has several translations."""
        return {fingerprint(self.en), fingerprint(self.zh)}

    def starting_with(self, language: str) -> tuple[str, str]:
        return (self.en, self.zh) if language == "en" else (self.zh, self.en)


def read_pairs(grid: Grid, selection: Selection) -> tuple[list[Pair], list[tuple[int, str]]]:
    """The normalised pairs, and the line of each other row with why it was left out.

    The selection's text is the English column, and its label the Chinese one.
    """
    grid, asked = _flattened(grid), {"en": selection.text, "zh": selection.label}
    named = any(map(_is_header(*asked.values()), grid.rows[:4]))
    header = named if selection.header is None else selection.header
    sheet = find_header(grid, tuple(asked.values()), header=header)
    english, chinese = (_column(sheet, language, column) for language, column in asked.items())
    pairs, skipped = [], list(sheet.skipped)
    for row in sheet.body:
        en, zh = (" ".join(normalise(row.cell(i)).text.split()) for i in (english, chinese))
        if not (en and zh):
            skipped.append((row.line, "no_translation"))
        elif HAN.search(en) and not HAN.search(zh):
            skipped.append((row.line, "swapped_languages"))
        else:
            pairs.append(Pair(en, zh))
    return pairs, sorted(skipped)


def _flattened(grid: Grid) -> Grid:
    """The Hub and many programs keep a pair as {"translation": {"en": …, "zh": …}}."""
    if "translation" not in (grid.fields or []):
        return grid
    at = (grid.fields or []).index("translation")
    nested = [(row.line, x) for row in grid.rows for x in row.values[at : at + 1]]
    records = [(line, x if isinstance(x, dict) else {}) for line, x in nested]
    is_nested = any(record for _, record in records)
    return from_records(records, grid.name, unit=grid.unit) if is_nested else grid


def _is_header(*asked: Column) -> Callable[[Row], bool]:
    names = {*_NAMES["en"], *_NAMES["zh"], *_ROLES, *(str(x).lower() for x in asked if x)}
    return lambda row: sum(x.lower() in names and not x.isdecimal() for x in row.cells) > 1


def _column(sheet: Sheet, language: str, asked: Column) -> int:
    """The one that was asked for, or is named after the language, or alone is written in it."""
    if asked is not None:
        return sheet.position(asked)
    written = [i for i in sheet.contents if detect_among(sheet.cells(i)) == language]
    named = [i for i, name in enumerate(sheet.names) if name.lower() in _NAMES[language]]
    # Tatoeba's own files credit each pair's authors in a third column.
    unsigned = [i for i in written if not sheet.cells(i)[0].startswith("CC-BY")]
    if len(found := [i for i in named if i in written] or unsigned) != 1:
        raise InputError(f"which_{language}_column", name=sheet.name, columns=sheet.columns)
    return found[0]
