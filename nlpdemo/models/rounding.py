"""Weights on disk at about one byte each. Every row of a matrix has its own scale."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from nlpdemo.models.packing import to_levels

LEVELS = 63  # each side of zero. Leaving half of a byte's range unused packs an eighth smaller.
SMALLEST = 10_000  # weights. A smaller matrix is kept in 16 bits.
_SCALE = ".scale"
_FINEST_STEP = 2.0**-24  # the smallest float16 above zero


def on_grid(values: Tensor, levels: int = LEVELS) -> Tensor:
    """As float16, for a file that other libraries must read. It compresses to about half.

    Each row becomes whole multiples of one step, at most `levels` of them each side of zero. The
    step is a power of two, so the last bits of every number are zeros.
    """
    values = values.detach().float()
    if not _is_large_matrix(values):
        return values.half()
    peaks = values.abs().amax(dim=1, keepdim=True)
    step = (peaks / levels).clamp(min=_FINEST_STEP).log2().ceil().exp2()
    return ((values / step).round() * step + 0.0).half()  # adding zero turns -0.0 into 0.0


def put_on_grid(weights: Iterable[nn.Parameter], levels: int = LEVELS) -> None:
    """In place, so that weights that are tied stay tied."""
    for values in weights:
        values.data = on_grid(values, levels)


def save_rounded(
    weights: Mapping[str, Tensor], file: Path, levels: Mapping[str, int] | None = None
) -> None:
    """`levels` names the matrices that are to have another number of them than LEVELS."""
    tensors: dict[str, Tensor] = {}
    for name, values in weights.items():
        values = values.detach().cpu().float()
        if _is_large_matrix(values):
            whole, scale = to_levels(values.numpy(), (levels or {}).get(name, LEVELS))
            tensors |= {name: torch.from_numpy(whole), name + _SCALE: torch.from_numpy(scale)}
        else:
            tensors[name] = values.half()
    save_file({name: values.contiguous() for name, values in tensors.items()}, file)


def load_rounded(file: Path) -> dict[str, Tensor]:
    """In float32. A tensor that has no scale was not rounded."""
    weights = {name: values.float() for name, values in load_file(file).items()}
    for name in [name for name in weights if name.endswith(_SCALE)]:
        weights[name.removesuffix(_SCALE)] *= weights.pop(name)
    return weights


def _is_large_matrix(values: Tensor) -> bool:
    return values.dim() == 2 and values.numel() >= SMALLEST
