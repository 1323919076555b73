"""Attention, worked out from a model's own queries, keys and values: softmax(q · k / √d) v."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from nlpdemo.errors import InputError, ModelError
from nlpdemo.text.stop_words import is_stop_word

if TYPE_CHECKING:
    from nlpdemo.models.transformer import Transformer

Array = NDArray[np.floating]

PRONOUNS = "it its he him his she her they them their 它 牠 他 她".split()
CLEAR_LINK = 0.5  # of a token's attention


@dataclass(frozen=True)
class Pair:
    """How much one token takes from another, in one head."""

    query: Array  # (head size,)
    key: Array
    dot: float
    scale: float
    scores: Array  # (tokens,): this token's scaled score for each; −∞ where it may not look
    weights: Array
    values: Array  # (tokens, head size)
    output: Array  # (head size,)

    @property
    def total(self) -> float:
        """Softmax's divisor."""
        return float(np.exp(self.scores.astype(float)).sum())

    def heaviest(self, count: int) -> list[int]:
        return [int(i) for i in np.argsort(-self.weights)[:count] if self.weights[i] > 0]


@dataclass(frozen=True)
class Attention:
    tokens: list[str]  # a repeated token has a row each time
    weights: Array  # (layers, heads, tokens, tokens): each row sums to 1
    queries: Array  # (layers, heads, tokens, head size), as are the next two
    keys: Array
    values: Array
    scales: list[float]  # for each layer
    causal: bool  # a token may look only at itself and at those before it
    width: int  # of a token's vector
    feed_forward: int  # the width inside the block's second half
    model: str
    trimmed_tokens: int  # cut from the end

    def pair(self, layer: int, head: int, query_index: int, key_index: int) -> Pair:
        query, keys = self.queries[layer, head, query_index], self.keys[layer, head]
        scores = _scores(self.queries[layer, head], keys, self.scales[layer], self.causal)[
            query_index
        ]
        weights, values = self.weights[layer, head, query_index], self.values[layer, head]
        dot = float(query @ keys[key_index])
        return Pair(
            query,
            keys[key_index],
            dot,
            self.scales[layer],
            scores,
            weights,
            values,
            weights @ values,
        )

    def striking(self) -> tuple[int, int, int, int]:
        """The layer, head and pair to show first, which are not typical ones.

        It is where a pronoun looks hardest at an earlier content word. In a text with no such
        link, it is the head in which distant, unlike words link most.
        """
        place = np.arange(len(self.tokens))
        names = np.array([token.strip().lower() for token in self.tokens])
        is_word = np.char.isalnum(names) & (place > 0)  # idle heads rest on the first token
        back = place[:, None] - place
        telling = (abs(back) > 2) & (names[:, None] != names) & np.outer(is_word, is_word)
        is_content = [not is_stop_word(name) for name in names]
        referring = telling & (back > 0) & np.outer(np.isin(names, PRONOUNS), is_content)

        links = self.weights * referring
        strength = links.max(axis=(2, 3))
        if strength.max() < CLEAR_LINK:
            links = self.weights * telling
            strength = (links**2).sum(axis=(2, 3))
        layer, head = np.unravel_index(strength.argmax(), strength.shape)
        query_index, key_index = np.unravel_index(links[layer, head].argmax(), telling.shape)
        return int(layer), int(head), int(query_index), int(key_index)


def attend(
    model: "Transformer",
    ids: Sequence[int],
    names: list[str],
    name: str,
    trimmed: int,
    causal: bool,
) -> Attention:
    if not ids:
        raise InputError("empty_text")
    if not (layers := model.projections(ids)):
        raise ModelError("no_attention", name=name)
    queries, keys, values = (np.stack([layer[i] for layer in layers]) for i in range(3))
    scales = [float(layer[3]) for layer in layers]
    weights = softmax(
        [_scores(*layer, causal) for layer in zip(queries, keys, scales, strict=True)], axis=-1
    )
    config = model.config
    inner = getattr(config, "intermediate_size", None) or getattr(config, "n_inner", None)
    sizes = config.hidden_size, inner or 4 * config.hidden_size
    return Attention(names, weights, queries, keys, values, scales, causal, *sizes, name, trimmed)


def _scores(queries: Array, keys: Array, scale: float, causal: bool) -> Array:
    scores: Array = queries @ keys.swapaxes(-1, -2) * scale  # (…, asking token, other token)
    later = ~np.tri(scores.shape[-1], dtype=bool)
    return np.where(later, -np.inf, scores) if causal else scores
