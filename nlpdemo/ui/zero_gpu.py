"""On a ZeroGPU Space, long continuations are written on a borrowed GPU.

Borrowing takes seconds and spends a daily quota, which a class behind one address may share. So
short ones stay on the CPU, as does any for which no GPU is lent: same model, same seed.
"""

import logging
from collections.abc import Iterator

import gradio as gr

from nlpdemo import settings
from nlpdemo.generation import decoding
from nlpdemo.generation.decoding import Generation
from nlpdemo.generation.sampling import Sampling
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry

LONG = 64  # new tokens
GPU_SECONDS = 20


def write(
    device: str, entry: Entry, prompt: str, tokens: int, sampling: Sampling, seed: int
) -> Iterator[Generation]:
    """ZeroGPU calls this in a fork of the server, so only the fork's copy of the model moves."""
    model = store.load(entry, decoding.load_language_model)
    model.move_to(device)
    yield from decoding.stream(model, prompt, tokens, sampling, seed)


if settings.on_zero_gpu():
    import spaces  # the Space provides it. It must come before torch, which the first model imports

    write = spaces.GPU(duration=GPU_SECONDS)(write)


def stream(
    entry: Entry, prompt: str, tokens: int, sampling: Sampling, seed: int | None
) -> Iterator[Generation]:
    model = store.load(entry, decoding.load_language_model)
    seed = decoding.new_seed() if seed is None else seed
    if settings.on_zero_gpu() and tokens > LONG:
        try:
            yield from write("cuda", entry, prompt, tokens, sampling, seed)
            return
        except (gr.Error, RuntimeError) as refusal:
            logging.getLogger(__name__).warning("No GPU, so the CPU writes: %s", refusal)
    yield from decoding.stream(model, prompt, tokens, sampling, seed)
