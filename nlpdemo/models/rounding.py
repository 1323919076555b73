"""Weights on disk at one byte each. Every row of a matrix has its own scale."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

LEVELS = 63  # each side of zero. Leaving half of a byte's range unused packs an eighth smaller.
SMALLEST = 10_000  # weights. A smaller matrix is kept in 16 bits.
_SCALE = ".scale"


def save_rounded(weights: Mapping[str, Tensor], file: Path) -> None:
    tensors: dict[str, Tensor] = {}
    for name, values in weights.items():
        values = values.detach().cpu().float()
        if values.dim() == 2 and values.numel() >= SMALLEST:
            scale = values.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / LEVELS
            tensors |= {name: (values / scale).round().to(torch.int8), name + _SCALE: scale}
        else:
            tensors[name] = values.half()
    save_file({name: values.contiguous() for name, values in tensors.items()}, file)


def load_rounded(file: Path) -> dict[str, Tensor]:
    """In float32. A tensor that has no scale was not rounded."""
    weights = {name: values.float() for name, values in load_file(file).items()}
    for name in [name for name in weights if name.endswith(_SCALE)]:
        weights[name.removesuffix(_SCALE)] *= weights.pop(name)
    return weights
