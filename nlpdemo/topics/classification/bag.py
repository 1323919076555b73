"""Naive Bayes, logistic regression or an MLP as a classifier: a bag of terms times its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array, eye_array

from nlpdemo.models.folder import WEIGHTS, Manifest, read_vocabulary, write_vocabulary
from nlpdemo.text.segmentation import quick_words
from nlpdemo.text.traditional import script_of
from nlpdemo.topics.classification.features import UNITS, Vectoriser, terms_of
from nlpdemo.topics.classification.protocol import POLAR, Logits, OwnClassifier, Reading

LONGEST_NGRAM = 4

Layer = tuple[NDArray[np.floating], NDArray[np.floating]]  # (inputs, outputs) and (outputs,)


@dataclass(frozen=True)
class Addend:
    term: str
    value: float  # its count, or its TF-IDF
    weight: float  # for the label, minus for the runner-up

    @property
    def product(self) -> float:
        return self.value * self.weight


@dataclass(frozen=True)
class Sum:
    """Why a linear model prefers one label: total = ln(P(label) / P(runner_up))."""

    label: str  # the answer; but between negative and positive, always positive
    runner_up: str
    bias: float
    addends: list[Addend]  # the largest first

    @property
    def total(self) -> float:
        return self.bias + sum(addend.product for addend in self.addends)


class BagClassifier(OwnClassifier):
    def __init__(self, vectoriser: Vectoriser, layers: Sequence[Layer], labels: list[str]) -> None:
        self.vectoriser, self.terms, self.labels = vectoriser, vectoriser.terms, labels
        self.layers = [tuple(np.array(x, np.float32, order="C") for x in layer) for layer in layers]
        self.words = partial(quick_words, as_trained=script_of(self.terms))
        self.parameters = sum(array.size for layer in self.layers for array in layer)
        self.config: dict[str, Any] = {
            "vocabulary_size": len(self.terms),
            "unit": vectoriser.unit,
            "ngrams": vectoriser.ngrams,
            "labels": labels,
        }

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> "BagClassifier":
        config, arrays = manifest.config, load_file(folder / WEIGHTS)
        if config["unit"] not in UNITS or not 1 <= config["ngrams"] <= LONGEST_NGRAM:
            raise ValueError("unknown features")
        terms = read_vocabulary(folder)
        vectoriser = Vectoriser(terms, config["unit"], config["ngrams"], arrays.get("idf"))
        depth = 2 if manifest.architecture == "mlp" else 1
        layers = [(arrays[f"weights.{i}"], arrays[f"bias.{i}"]) for i in range(depth)]
        return cls(vectoriser, layers, config["labels"])

    def save(self, folder: Path) -> None:
        arrays = {} if self.vectoriser.idf is None else {"idf": self.vectoriser.idf}
        for i, (weights, bias) in enumerate(self.layers):
            arrays |= {f"weights.{i}": weights, f"bias.{i}": bias}
        save_file(arrays, folder / WEIGHTS)
        write_vocabulary(folder, self.terms)

    def logits(self, texts: Sequence[str]) -> Logits:
        return self.score(self.vectoriser.rows(map(self.words, texts)))

    def term_logits(self, terms: Sequence[int]) -> Logits:
        return self.score(eye_array(len(self.terms), dtype=np.float32, format="csr")[list(terms)])

    def score(self, rows: csr_array) -> Logits:
        *hidden, (weights, bias) = self.layers
        for inner_weights, inner_bias in hidden:
            rows = np.maximum(rows @ inner_weights + inner_bias, 0)  # ReLU
        return self._per_label(rows @ weights + bias)

    def read(self, text: str) -> Reading:
        units = terms_of(self.words(text), self.vectoriser.unit, 1)
        unknown = tuple(unit for unit in units if unit not in self.vectoriser.columns)
        return Reading(len(units), unknown, windows=1)

    def explain(self, text: str) -> Sum | None:
        """None for an MLP, whose answer is not a sum over the terms."""
        if len(self.layers) > 1:
            return None
        ((weights, bias),) = self.layers
        row = self.vectoriser.rows([self.words(text)])
        ranked = np.argsort(-self.score(row)[0], kind="stable")
        winner, runner_up = (1, 0) if tuple(self.labels) == POLAR else ranked[:2]
        table = self._per_label(np.vstack([bias, weights[row.indices]]))
        start, *leanings = (table[:, winner] - table[:, runner_up]).tolist()
        cells = zip(row.indices, row.data.tolist(), leanings, strict=True)
        addends = [Addend(self.terms[column], value, weight) for column, value, weight in cells]
        addends.sort(key=lambda addend: -abs(addend.product))
        return Sum(self.labels[winner], self.labels[runner_up], start, addends)

    def _per_label(self, scores: NDArray[np.floating]) -> Logits:
        """Between two labels one score is enough, since softmax(0, z) is the sigmoid of z."""
        missing = len(self.labels) - scores.shape[1]
        return np.hstack([np.zeros((len(scores), missing)), scores])
