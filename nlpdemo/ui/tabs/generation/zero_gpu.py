"""On a ZeroGPU Space, long continuations are written on a borrowed GPU.

Borrowing takes seconds and spends a daily quota, which a class behind one address may share. So
short ones and small models stay on the CPU, as does any for which no GPU is lent.
"""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import gradio as gr

from nlpdemo import settings
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.tasks import CHAT, GENERATE
from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.decoding import Generation, Tokenized
from nlpdemo.topics.generation.loading import Writer
from nlpdemo.topics.generation.sampling import Sampling

LONG = 64  # new tokens
LARGE = 50_000_000  # parameters
GPU_SECONDS = 20


def write(
    device: str, entry: Entry, prompt: str | Tokenized, *request: Any
) -> Iterator[Generation]:
    """ZeroGPU calls this in a fork of the server, so only the fork's copy of the model moves."""
    model: Any = store.model_for(CHAT if isinstance(prompt, Tokenized) else GENERATE, entry)
    model.move_to(device)
    yield from decoding.stream(model, prompt, *request)


if settings.on_zero_gpu():
    import spaces  # the Space provides it. It must come before torch, which the first model imports

    write = spaces.GPU(duration=GPU_SECONDS)(write)


def stream(
    writer: Writer,
    prompt: str | Tokenized,
    tokens: int,
    sampling: Sampling,
    seed: int | None,
    begun: Sequence[int] = (),
) -> Iterator[Generation]:
    request = (prompt, tokens, sampling, decoding.new_seed() if seed is None else seed, begun)
    if (
        settings.on_zero_gpu()
        and writer.entry
        and tokens > LONG
        and writer.model.parameters > LARGE
    ):
        try:
            yield from write("cuda", writer.entry, *request)
            return
        except (gr.Error, RuntimeError) as refusal:
            logging.getLogger(__name__).warning("No GPU, so the CPU writes: %s", refusal)
    yield from decoding.stream(writer.model, *request)
