"""Which splits and columns of a data set are read, wherever it is kept."""

from dataclasses import dataclass, field

from nlpdemo.data.tables.sheets import Column

SPLITS = {"train": "train", "test": "test"} | dict.fromkeys(
    ("validation", "valid", "val", "dev", "eval"), "validation"
)


@dataclass(frozen=True)
class Selection:
    """Which part of a data set of the user's own to read. A registry name knows its own."""

    text: Column = None
    label: Column = None
    config: str | None = None  # a subset of a Hub data set
    header: bool | None = field(default=None, kw_only=True)  # whether a file's first row is one
