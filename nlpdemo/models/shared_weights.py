"""Every adapter on an encoder reads one copy of that encoder's weights."""

from collections.abc import Collection
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch

# A tensor keeps the array that it was made from, so each of these goes with its last network.
_arrays = WeakValueDictionary[tuple[Path, int, str], Any]()


def share(network: Any, folder: Path, untrained: Collection[str]) -> int:
    """Swap the network's weights for those already loaded from `folder`, and count the swapped."""
    written = max(file.lstat().st_mtime_ns for file in folder.iterdir())
    own = {id(x) for name, x in network.named_parameters() if name in untrained}
    swapped = 0
    for name, weights in network.base_model.named_parameters():
        if id(weights) not in own:
            loaded = weights.detach().numpy()
            kept = _arrays.setdefault((folder, written, name), loaded)
            weights.data = torch.from_numpy(kept)
            swapped += kept.size * (kept is not loaded)
    return swapped
