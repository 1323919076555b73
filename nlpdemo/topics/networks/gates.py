"""The sentiment LSTM reads a text from left to right, with every gate on show."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, softmax

from nlpdemo import limits
from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.engines.protocol import Array
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.topics.classification.sentiment import sentiment_language
from nlpdemo.topics.networks.reading import Token, tokens_of

QUANTITIES = ("forget", "input", "candidate", "cell", "output", "hidden")


@dataclass(frozen=True)
class Trace:
    tokens: list[Token]
    values: dict[str, Array]  # each of QUANTITIES, (tokens, units)
    verdicts: list[dict[str, float]]  # the whole model's, if the text ended after each token
    units: list[int]  # those that add most to the last verdict come first
    language: str


def unroll(lstm: torch.nn.LSTM, vectors: Array) -> dict[str, Array]:
    """The LSTM's equations, a token at a time. `vectors` is (tokens, the embedding's size)."""
    from_token, from_hidden, *biases = (x.detach().numpy() for x in lstm.parameters())
    hidden, cell = np.zeros((2, lstm.hidden_size))
    steps = []
    for vector in vectors:
        i, f, g, o = np.split(from_token @ vector + from_hidden @ hidden + sum(biases), 4)
        forget, admit, candidate, show = expit(f), expit(i), np.tanh(g), expit(o)
        cell = forget * cell + admit * candidate
        hidden = show * np.tanh(cell)
        steps.append((forget, admit, candidate, cell, show, hidden))
    return dict(zip(QUANTITIES, np.swapaxes(steps, 0, 1), strict=True))


def trace(text: str, language: str | None = None) -> Trace:
    language = sentiment_language(limits.check_text(text, limits.MODEL_CHARACTERS), language)
    entry = store.find(CLASSIFY, "lstm", language)
    model = store.model_for(CLASSIFY, entry)
    lstm = getattr(getattr(model, "network", None), "rightward", None)
    if not isinstance(lstm, torch.nn.LSTM):
        raise ModelError("not_an_lstm", name=entry.name)
    tokens = tokens_of(text, model, entry.name)
    ids = [token.id for token in tokens]
    values = unroll(lstm, model.network.embedding.weight.detach().numpy()[ids])
    chances = softmax(model.score([ids[: i + 1] for i in range(len(ids))]), axis=1)
    # A unit reaches the verdict through its largest output, times its weight for that verdict.
    weights = model.network.output.weight.detach().numpy()[:, : lstm.hidden_size]
    pulls = (weights[chances[-1].argmax()] - weights.mean(0)) * values["hidden"].max(0)
    verdicts = [dict(zip(model.labels, row, strict=True)) for row in chances.tolist()]
    return Trace(tokens, values, verdicts, np.argsort(-pulls).tolist(), language)
