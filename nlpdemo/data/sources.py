"""Where a data set's rows are: in the package, under NLPDEMO_DATA_DIR, in a file, or on the Hub."""

import re
from pathlib import Path

from nlpdemo import settings
from nlpdemo.data import files
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import SPLITS, Selection
from nlpdemo.data.tables.grids import SUFFIXES
from nlpdemo.data.tables.table import Table, read_table
from nlpdemo.errors import InputError

SAMPLES = Path(__file__).parent.parent / "samples"
# A segmented corpus may come with its tags or its vocabulary: test.tags.txt, train_words.txt.
_COMPANION = re.compile(r"\w+(\.tags|_words)\.txt")


def sample_text(name: str) -> str:
    return (SAMPLES / f"{name}.txt").read_text("utf-8").strip()


def locate(source: str, *kinds: str) -> Path | None:
    """Where a source is on disk; None if it has to be fetched from the Hub."""
    names = [name for name, dataset in REGISTRY.items() if dataset.kind in kinds]
    if source not in REGISTRY:
        if Path(source).exists():
            return Path(source)
        is_file_name = files.kind(Path(source)) in (
            *SUFFIXES,
            ".conll",
            ".conllu",
            ".trees",
            ".mrg",
        )
        if is_file_name or not settings.HUB_ID.fullmatch(source):
            raise InputError("unknown_data", name=source, names=names)
        return None
    if source not in names:
        raise InputError("wrong_data", name=source, names=names)
    if sample := REGISTRY[source].sample:
        return SAMPLES / sample
    root = settings.data_folder()
    if root and not (root / source).is_dir():
        raise InputError("not_in_data_dir", name=source)
    return root / source if root else None


def split_files(path: Path) -> dict[str, Path]:
    """A folder's train.*, validation.* and test.* files. One file is all training rows."""
    if not path.is_dir():
        return {"train": path}
    found: dict[str, Path] = {}
    for file in sorted(path.glob("*.*")):
        if path.name in REGISTRY and _COMPANION.match(file.name):
            continue
        if split := SPLITS.get(re.split(r"[._-]", file.name.lower())[0]):
            if split in found:
                both = [found[split].name, file.name]
                raise InputError("several_split_files", name=path.name, files=both)
            found[split] = file
    return found


def tables(source: str, selection: Selection) -> dict[str, Table]:
    """The labelled texts of each split that the source has."""
    if (path := locate(source, "labelled")) is None:
        from nlpdemo.data import hub  # `datasets` takes seconds to import

        return hub.tables(source, selection)
    chosen = Selection() if source in REGISTRY else selection
    return {
        split: read_table(file, chosen.text, chosen.label, header=chosen.header)
        for split, file in split_files(path).items()
    }
