"""Gradient descent on a text classifier that is small enough to see whole.

Each word has a vector of two numbers, and a text is the sum of its words'. So the texts, the
decision boundary and a slice of the loss can all be drawn exactly.
The gradients are worked out by hand.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import log_softmax

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models.engines.protocol import Array
from nlpdemo.text.patterns import split_phrases
from nlpdemo.text.segmentation import terms
from nlpdemo.text.traditional import Script

CLASSES = ("negative", "positive")
HIDDEN_UNITS = 4
STEPS = 200
DIVERGED = 1e4  # a weight this large ends the run
SEED = 0

# "E" has the words' vectors, "U" and "c" are any hidden layer, and "W" and "b" the last one.
Weights = dict[str, Array]


@dataclass(frozen=True)
class Examples:
    texts: list[str]  # as they were cut into words
    words: list[str]
    counts: Array  # (texts, words)
    targets: list[int]  # indices into CLASSES


@dataclass(frozen=True)
class Pass:
    """One pass forwards and one back. The outputs and their gradients have a row for each text."""

    weights: Weights
    outputs: dict[str, Array]  # "vector", perhaps "hidden", "logits" and "probabilities"
    losses: Array
    errors: dict[str, Array]  # the gradient of a text's own loss, for each output but the last
    gradients: Weights  # of the mean loss

    @property
    def loss(self) -> float:
        return float(self.losses.mean())


def read_examples(*lists: str) -> Examples:
    """The positive examples and then the negative, each with commas between them."""
    checked = (limits.check_text(x, limits.MODEL_CHARACTERS, allow_blank=True) for x in lists)
    positive, negative = map(split_phrases, checked)
    if not (positive and negative):
        raise InputError("both_classes_needed")
    texts = [*positive, *negative]
    limits.check_count(len(texts), limits.TOY_TEXTS, "too_many_toy_texts")
    cut = list(map(terms, texts))
    for text, own in zip(texts, cut, strict=True):
        if not own or len(text) > limits.WORD_CHARACTERS:
            raise InputError("bad_toy_text", text=text[:20], most=limits.WORD_CHARACTERS)
    words = list(dict.fromkeys(word for own in cut for word in own))
    limits.check_count(len(words), limits.TOY_WORDS, "too_many_toy_words")
    counts = np.array([[own.count(word) for word in words] for own in cut], float)
    spelt = Script(" ".join(texts))
    shown = list(map(spelt.word, words))
    texts = [" ".join(shown[words.index(word)] for word in own) for own in cut]
    return Examples(texts, shown, counts, [1] * len(positive) + [0] * len(negative))


def starting_weights(words: int, hidden: bool) -> Weights:
    draw = np.random.default_rng(SEED)
    weights = {"E": draw.normal(0, 0.5, (words, 2))}
    if hidden:
        weights |= {
            "U": draw.normal(0, 1, (2, HIDDEN_UNITS)),
            "c": draw.normal(0, 0.5, HIDDEN_UNITS),
        }
    return weights | {
        "W": draw.normal(0, 0.5, (HIDDEN_UNITS if hidden else 2, 2)),
        "b": np.zeros(2),
    }


def classify(weights: Weights, vector: Array) -> dict[str, Array]:
    """Every value from a text's vector on, in order."""
    values = {"vector": vector}
    if "U" in weights:
        values["hidden"] = np.tanh(vector @ weights["U"] + weights["c"])
    logits = values.get("hidden", vector) @ weights["W"] + weights["b"]
    return values | {"logits": logits, "probabilities": np.exp(log_softmax(logits, axis=-1))}


def cross_entropy(logits: Array, targets: list[int]) -> Array:
    losses: Array = -log_softmax(logits, axis=-1)[..., range(len(targets)), targets]
    return losses


def backpropagate(weights: Weights, examples: Examples) -> Pass:
    values, size = classify(weights, examples.counts @ weights["E"]), len(examples.texts)
    errors: dict[str, Array] = {"logits": values["probabilities"] - np.eye(2)[examples.targets]}
    below = "hidden" if "hidden" in values else "vector"
    errors[below] = errors["logits"] @ weights["W"].T
    gradients = {"W": values[below].T @ errors["logits"] / size, "b": errors["logits"].mean(0)}
    if "hidden" in values:
        inside = errors["hidden"] * (1 - values["hidden"] ** 2)  # tanh′ = 1 − tanh²
        gradients |= {"U": values["vector"].T @ inside / size, "c": inside.mean(0)}
        errors["vector"] = inside @ weights["U"].T
    gradients["E"] = examples.counts.T @ errors["vector"] / size
    losses = cross_entropy(values["logits"], examples.targets)
    return Pass(weights, values, losses, errors, gradients)


def descend(examples: Examples, hidden: bool, rate: float) -> list[Pass]:
    """The pass before any step, and the one after each. It ends early if the weights explode."""
    passes = [backpropagate(starting_weights(len(examples.words), hidden), examples)]
    while len(passes) <= STEPS and not has_exploded(last := passes[-1]):
        weights = {name: x - rate * last.gradients[name] for name, x in last.weights.items()}
        passes.append(backpropagate(weights, examples))
    return passes


def has_exploded(state: Pass) -> bool:
    return any(np.abs(x).max() > DIVERGED for x in state.weights.values())


def overshoots(passes: Sequence[Pass]) -> int:
    """How many steps made the loss larger. A small enough step never does."""
    return sum(after.loss > before.loss + 1e-9 for before, after in pairwise(passes))


def loss_surface(weights: Weights, examples: Examples, word: int, places: Array) -> Array:
    """The mean loss if one word's vector alone moved to each of `places`, which is (…, 2)."""
    moves = (places - weights["E"][word])[..., None, :] * examples.counts[:, word, None]
    logits = classify(weights, examples.counts @ weights["E"] + moves)["logits"]
    surface: Array = cross_entropy(logits, examples.targets).mean(axis=-1)
    return surface
