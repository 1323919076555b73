"""A CNN, RNN, GRU or LSTM as a classifier."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from nlpdemo import limits
from nlpdemo.models.batches import by_length
from nlpdemo.models.folder import WEIGHTS, Manifest, read_vocabulary, write_vocabulary
from nlpdemo.models.rounding import load_rounded, save_rounded
from nlpdemo.text.emoji_names import name_emoji
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.segmentation import quick_words
from nlpdemo.text.traditional import script_of
from nlpdemo.topics.classification import networks
from nlpdemo.topics.classification.protocol import Logits, OwnClassifier, Reading
from nlpdemo.topics.classification.tokens import PADDING, sequence_tokens, token_ids

BATCH_TOKENS = 4096
EMBEDDING_LEVELS = 9  # embeddings are nearly all of a saved model, and bear coarse rounding


class SequenceClassifier(OwnClassifier):
    def __init__(
        self, kind: str, vocabulary: list[str], labels: list[str], hidden: int, both: bool
    ):
        self.terms, self.labels = vocabulary, labels
        self.ids = {token: i for i, token in enumerate(vocabulary)}
        self.network = networks.build(kind, len(vocabulary), hidden, len(labels), both).eval()
        self.parameters = sum(tensor.numel() for tensor in self.network.parameters())
        self.config: dict[str, Any] = {
            "vocabulary_size": len(vocabulary),
            "hidden_size": hidden,
            "bidirectional": both,
            "labels": labels,
        }
        self._as_trained = script_of(vocabulary)
        self.emoji_language: str | None = None  # if it was trained on emoji as their names

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> "SequenceClassifier":
        config, vocabulary, weights = (
            manifest.config,
            read_vocabulary(folder),
            load_rounded(folder / WEIGHTS),
        )
        # The folder may be a visitor's, and must not make us build a network larger than it is.
        hidden, labels = config["hidden_size"], config["labels"]
        shapes = (weights["embedding.weight"].shape, weights["output.bias"].shape)
        if shapes != ((len(vocabulary), networks.EMBEDDING_SIZE), (len(labels),)):
            raise ValueError("the weights are not those that the manifest describes")
        if hidden > limits.HIDDEN_UNITS or weights["output.weight"].numel() < hidden * len(labels):
            raise ValueError("the hidden size is not that of the weights")
        loaded = cls(manifest.architecture, vocabulary, labels, hidden, config["bidirectional"])
        loaded.network.load_state_dict(weights)
        loaded.emoji_language = manifest.language if config.get("names_emoji") else None
        return loaded

    def save(self, folder: Path, rounded: bool = False) -> None:
        weights = self.network.state_dict()
        if rounded:
            save_rounded(weights, folder / WEIGHTS, {"embedding.weight": EMBEDDING_LEVELS})
        else:
            save_file(weights, folder / WEIGHTS)
        write_vocabulary(folder, self.terms)

    def words(self, text: str) -> list[str]:
        return quick_words(with_emoji_named(text, self.emoji_language), self._as_trained)

    def logits(self, texts: Sequence[str]) -> Logits:
        return self.score([token_ids(self.words(text), self.ids) for text in texts])

    def term_logits(self, terms: Sequence[int]) -> Logits:
        return self.score([[term] for term in terms])

    def score(self, rows: Sequence[Sequence[int]]) -> Logits:
        logits = np.zeros((len(rows), len(self.labels)))
        for batch in by_length([len(row) for row in rows], BATCH_TOKENS):
            ids = padded([rows[i] for i in batch])
            with torch.inference_mode():
                logits[batch] = self.network(ids, ids != PADDING).numpy()
        return logits

    def read(self, text: str) -> Reading:
        tokens = sequence_tokens(self.words(text), self.ids)
        return Reading(len(tokens), tuple(t for t in tokens if t not in self.ids), windows=1)


def with_emoji_named(text: str, language: str | None) -> str:
    return name_emoji(normalise(text).text, language).text if language else text


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
