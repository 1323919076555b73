"""The filters between a model's scores and the token that is drawn. Each is one function."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlpdemo.limits import check_integer, check_number

Vector = NDArray[np.float64]  # (vocabulary,)


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0  # 0 is greedy decoding
    top_k: int = 50  # 0 keeps every token
    top_p: float = 0.95
    no_repeat_ngram: int = 0  # 0 allows any repeat
    frequency_penalty: float = 0.0

    def __post_init__(self) -> None:
        check_number("temperature", self.temperature, 0, 100)
        check_integer("top_k", self.top_k, 0, 1_000_000)
        check_number("top_p", self.top_p, 0, 1)
        check_integer("no_repeat_ngram", self.no_repeat_ngram, 0, 20)
        check_number("frequency_penalty", self.frequency_penalty, 0, 100)


# A small model loses the thread at a temperature of 1, and below it goes round in circles unless
# repeats are penalised.
STEADY = Sampling(temperature=0.5, frequency_penalty=1.5)


def softmax(logits: Vector, temperature: float = 1.0) -> Vector:
    """Below 1 a temperature sharpens the distribution, and at 0 the best token takes it all."""
    if temperature == 0:
        return np.where(np.arange(len(logits)) == logits.argmax(), 1.0, 0.0)
    with np.errstate(over="ignore"):
        weights: Vector = np.exp((logits - logits.max()) / temperature)
    return weights / float(weights.sum())


def keep_top_k(probabilities: Vector, k: int) -> Vector:
    """Keep the k likeliest tokens, and renormalise."""
    return _keep(probabilities, ranking(probabilities, k))


def keep_top_p(probabilities: Vector, p: float) -> Vector:
    """Keep the fewest likeliest tokens whose mass reaches p, and renormalise."""
    order = ranking(probabilities)
    reached_at = np.searchsorted(probabilities[order].cumsum(), p - 1e-12)
    return _keep(probabilities, order[: reached_at + 1])


def ban_repeats(logits: Vector, history: Sequence[int], n: int) -> Vector:
    """Rule out each token that would complete an n-gram which the text already has."""
    prefix = history[len(history) - n + 1 :]
    allowed = logits.copy()
    for start in range(len(history) - n + 1):
        if history[start : start + n - 1] == prefix:
            allowed[history[start + n - 1]] = -np.inf
    return allowed


def penalise_repeats(logits: Vector, said: Sequence[int], penalty: float) -> Vector:
    """Lower each token's score by the penalty, once for each time that it was said."""
    return logits - penalty * np.bincount(np.asarray(said, int), minlength=len(logits))


def filtered(logits: Vector, history: Sequence[int], sampling: Sampling) -> Vector:
    """What the next token is drawn from. The order is that of `transformers`."""
    if sampling.no_repeat_ngram:
        logits = ban_repeats(logits, history, int(sampling.no_repeat_ngram))
    if not np.isfinite(logits).any():  # an n-gram can run out of tokens
        return np.zeros_like(logits)
    probabilities = softmax(logits, sampling.temperature)
    if sampling.top_k:
        probabilities = keep_top_k(probabilities, int(sampling.top_k))
    return keep_top_p(probabilities, sampling.top_p)


def ranking(probabilities: Vector, most: int | None = None) -> NDArray[np.intp]:
    """The tokens that are still possible, likeliest first."""
    possible = np.flatnonzero(probabilities > 0)
    if most and most < len(possible):  # far quicker than sorting them all
        possible = possible[np.argpartition(probabilities[possible], -most)[-most:]]
    return possible[np.argsort(-probabilities[possible])]


def _keep(probabilities: Vector, tokens: NDArray[np.intp]) -> Vector:
    kept = np.zeros_like(probabilities)
    kept[tokens] = probabilities[tokens] / probabilities[tokens].sum()
    return kept
