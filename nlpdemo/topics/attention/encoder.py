"""The pretrained BERT of each language, with the head that fills gaps."""

from pathlib import Path
from typing import TYPE_CHECKING

from nlpdemo.models.tasks import (
    FILL_MASK,
    WrongTask,
)

if TYPE_CHECKING:
    from nlpdemo.models.transformer import Transformer


def load_encoder(folder: Path) -> "Transformer":
    from nlpdemo.models.transformer import load_transformer

    encoder = load_transformer(folder, FILL_MASK)
    if None in (encoder.special["mask"], encoder.special["cls"]):
        raise WrongTask(FILL_MASK)
    return encoder
