"""Lets a caller see the queries, keys and values of a model that other threads are using too."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface

from nlpdemo.models.engines.protocol import Projections

NAME = "recorded"

_layers: ContextVar[list[Projections] | None] = ContextVar("layers", default=None)


@contextmanager
def recording() -> Iterator[list[Projections]]:
    layers: list[Projections] = []
    token = _layers.set(layers)
    try:
        yield layers
    finally:
        _layers.reset(token)


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, *more: Any, **options: Any
) -> Any:
    if (layers := _layers.get()) is not None:
        sharing = query.shape[1] // key.shape[1]  # in newer models, several heads share their keys
        keys, values = (x[0].repeat_interleave(sharing, dim=0) for x in (key, value))
        layers.append((query[0], keys, values, options.get("scaling") or query.shape[-1] ** -0.5))
    return AttentionInterface()["sdpa"](module, query, key, value, *more, **options)


AttentionInterface.register(NAME, _attend)
AttentionMaskInterface.register(NAME, AttentionMaskInterface()["sdpa"])
