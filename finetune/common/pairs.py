"""What `--data` names, read as sentence pairs."""

from collections.abc import Sequence

from finetune.common.data import FOUND
from finetune.common.splits import Splits, three_ways, without_overlap
from nlpdemo.data import files, hub, sources
from nlpdemo.data.parallel import Pair, read_pairs
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import Selection
from nlpdemo.data.tables import skips
from nlpdemo.data.tables.grids import read_grid


def read(names: Sequence[str], selection: Selection = FOUND) -> list[Splits[Pair]]:
    read = {name: parts(name, selection) for name in names}
    return without_overlap([three_ways(name, rows, lambda _: "") for name, rows in read.items()])


def parts(name: str, selection: Selection = FOUND) -> dict[str, list[Pair]]:
    if (path := sources.locate(name, "parallel")) is None:
        grids = hub.grids(name, selection)
    else:
        grids = {k: read_grid(files.load(file)) for k, file in sources.split_files(path).items()}
    found = {}
    for split, grid in grids.items():
        found[split], skipped = read_pairs(grid, FOUND if name in REGISTRY else selection)
        for sentence in skips.describe(skipped, grid.unit):
            print(f"{grid.name}: skipped. {sentence}")
    return found
