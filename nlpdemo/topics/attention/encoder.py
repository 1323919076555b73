"""The pretrained BERT of each language, with the head that fills gaps."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nlpdemo.models.engines.protocol import Array
from nlpdemo.models.tasks import FILL_MASK, WrongTask
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span

if TYPE_CHECKING:
    from nlpdemo.models.transformer import Transformer


def load_encoder(folder: Path) -> "Transformer":
    from nlpdemo.models.transformer import load_transformer

    encoder = load_transformer(folder, FILL_MASK)
    if None in (encoder.special["mask"], encoder.special["cls"]):
        raise WrongTask(FILL_MASK)
    return encoder


def word_vectors(encoder: "Transformer", texts: Sequence[tuple[str, Sequence[Span]]]) -> Array:
    """For each word of each text, the mean of its pieces in the last layer: (words, width).

    A word that the encoder does not reach, or has no piece for, gets zeros.
    """
    cleaned = [normalise(text) for text, _ in texts]
    encodings = [encoder.encode(clean.text) for clean in cleaned]
    states = encoder.last_states([encoding.ids[: encoder.window] for encoding in encodings])
    vectors = []
    for (_, words), clean, encoding, rows in zip(texts, cleaned, encodings, states, strict=True):
        offsets = [clean.source_offsets(*piece) for piece in encoding.offsets[: encoder.window]]
        for word in words:
            pieces = [i for i, (a, b) in enumerate(offsets) if a < word.end and word.start < b]
            vectors.append(rows[pieces].sum(0) / max(len(pieces), 1))
    return np.array(vectors, np.float32)
