"""The pretrained BERT of each language, with the head that fills gaps."""

from pathlib import Path
from typing import TYPE_CHECKING

from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry

if TYPE_CHECKING:
    from nlpdemo.models.transformer import Transformer

MODELS = ("bert",)


def find(model: store.Source, language: str) -> Entry:
    return store.choose(model, MODELS, f"bert-{language}", language)


def load_encoder(folder: Path) -> "Transformer":
    from nlpdemo.models.transformer import load_transformer

    encoder = load_transformer(folder, "AutoModelForMaskedLM", "fill_mask")
    if None in (encoder.special["mask"], encoder.special["cls"]):
        raise ModelError("not_for_fill_mask")
    return encoder
