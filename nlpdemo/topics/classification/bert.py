"""A BERT with a classification head as a classifier."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import CLASSIFY, WrongTask
from nlpdemo.models.transformer import is_one_piece, load_transformer
from nlpdemo.models.windows import windows
from nlpdemo.text.emoji_names import name_emoji
from nlpdemo.text.normalisation import Normalised, edited, normalise
from nlpdemo.text.truecasing import truecase
from nlpdemo.topics.classification.protocol import SENTIMENTS, Classifier, Logits, Reading


def prepare(config: dict[str, Any], language: str, tokenizer: Tokenizer, text: str) -> Normalised:
    """A normalised text as a model with this config reads it, in training and in the app."""
    if config.get("truecases"):
        text = truecase(text, partial(is_one_piece, tokenizer))
    return name_emoji(text, language) if config.get("names_emoji") else edited(text, "emoji", ())


class BertClassifier(Classifier):
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, CLASSIFY)
        self.labels = [x.lower() if x.lower() in SENTIMENTS else x for x in self.model.labels]
        # A score or a set of independent labels is not a choice that softmax could make.
        choosing = self.model.config.problem_type in (None, "single_label_classification")
        if len(self.labels) < 2 or not choosing or self.model.special["cls"] is None:
            raise WrongTask(CLASSIFY)
        self.parameters, manifest = self.model.parameters, read_manifest(folder)
        config, language = (manifest.config, manifest.language) if manifest else ({}, "")
        self._prepare = partial(prepare, config, language, self.model.tokenizer)

    def encode(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """A normalised text's pieces, prepared as in training, and where in it each one is."""
        ready = self._prepare(text)
        encoding = self.model.encode(ready.text)
        return encoding.ids, [ready.source_offsets(*piece) for piece in encoding.offsets]

    def logits(self, texts: Sequence[str]) -> Logits:
        """A long text gets the mean over its windows, which are of equal size."""
        ready = (self._prepare(normalise(text).text).text for text in texts)
        parts = [self._windows(self.model.encode(text).ids) for text in ready]
        rows = iter(self.model.logits([window for part in parts for window in part]))
        return np.array([np.mean([next(rows).tolist() for _ in part], axis=0) for part in parts])

    def read(self, text: str) -> Reading:
        ids, offsets = self.encode(text := normalise(text).text)
        pieces = zip(ids, offsets, strict=True)
        unknown = [text[a:b] for piece, (a, b) in pieces if piece == self.model.special["unk"]]
        return Reading(len(ids), tuple(unknown), len(self._windows(ids)))

    def _windows(self, ids: list[int]) -> list[list[int]]:
        return [ids[window.start : window.stop] for window in windows(len(ids), self.model.window)]
