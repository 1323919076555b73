"""Beam search for a translation or a summary. With a width of one, it is greedy decoding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nlpdemo.runtime import scheduler
from nlpdemo.topics.translation.bleu import ngrams
from nlpdemo.topics.translation.protocol import Prediction, Rules, Translator


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The beginning of a text: its last token, and the hypothesis before that."""

    token: int
    before: "Hypothesis | None" = None
    length: int = 0
    log_probability: float = 0.0  # of all its tokens together
    made_by: Prediction | None = None  # the step that proposed its last token
    row: int = 0  # of that step

    @property
    def score(self) -> float:
        """The mean for a token. By the sum, a translation that left words out would win."""
        return self.log_probability / self.length

    def history(self) -> list["Hypothesis"]:
        return [*self.before.history(), self] if self.before else []


class Search:
    """For one source."""

    def __init__(self, start: int, end: int, rules: Rules) -> None:
        self.end, self.rules = end, rules
        self.live = [Hypothesis(start)]
        self.finished: list[Hypothesis] = []  # the best first
        self.steps: list[list[Hypothesis]] = []  # those that each step kept, or saw finish

    @property
    def best(self) -> Hypothesis:
        """While the search goes on, this is only the leader."""
        return (self.live or self.finished)[0]

    def banned(self, beam: Hypothesis) -> list[int]:
        """The tokens that may not come next."""
        banned = list(self.rules.never)
        if beam.length + 1 < self.rules.shortest:
            banned.append(self.end)
        if n := self.rules.no_repeat_ngram:
            tokens = [x.token for x in beam.history()]
            opening = tuple(tokens[len(tokens) - n + 1 :])
            banned += [ngram[-1] for ngram in ngrams(tokens, n) if ngram[:-1] == opening]
        return banned

    def merit(self, beam: Hypothesis) -> float:
        """Log-probabilities are negative, so a higher power of the length favours longer texts."""
        return float(beam.log_probability / beam.length**self.rules.length_penalty)

    def advance(self, made: Prediction, first_row: int) -> None:
        width = self.rules.width
        sums = [
            (beam.log_probability + value, beam, token, row)
            for row, beam in enumerate(self.live, first_row)
            for token, value in zip(
                made.tokens[row].tolist(), made.log_probabilities[row].tolist(), strict=True
            )
        ]
        ranked = sorted(sums, key=lambda item: -item[0])[: 2 * width]
        longer = [Hypothesis(t, x, x.length + 1, total, made, row) for total, x, t, row in ranked]
        is_last = longer[0].length == self.rules.longest
        ended = [x for x in longer[:width] if x.token == self.end or is_last]
        self.finished = sorted(self.finished + ended, key=self.merit, reverse=True)[:width]
        self.live = [x for x in longer if x.token != self.end and not is_last][:width]
        if self.live and len(self.finished) == width:
            hopeless = self.merit(self.live[0]) <= self.merit(self.finished[-1])
            self.live = [] if hopeless or self.rules.early_stopping else self.live
        self.steps.append([x for x in longer if x in ended or x in self.live])


def search(
    model: Translator, sources: Sequence[Sequence[int]], rules: Sequence[Rules]
) -> Iterator[list[Search]]:
    """The searches after each step. They share it, so the weights are read once for them all."""
    searches = [Search(model.vocabulary.start, model.vocabulary.end, x) for x in rules]
    whole, state = scheduler.run(partial(model.network.encode, sources))
    owners: list[int] = []  # the source of each row
    while beams := [(i, beam) for i, each in enumerate(searches) for beam in each.live]:
        if owners != (owners := [i for i, _ in beams]):
            # The beams of a lone source share one copy of it, and an article's is many megabytes.
            memory = whole if len(sources) == 1 else [part[owners] for part in whole]
        tokens: Any = np.array([beam.token for _, beam in beams])
        banned = _rectangle([searches[i].banned(beam) for i, beam in beams])
        made = scheduler.run(partial(model.network.step, tokens, banned, memory, state))
        kept = made._replace(state=[])
        for i in set(owners):
            searches[i].advance(kept, owners.index(i))
        parents = [beam.row for each in searches for beam in each.live]
        state = [part[parents] for part in made.state]
        yield searches


def _rectangle(rows: Sequence[list[int]]) -> Any:
    """A short row is filled up with its own first token."""
    longest = max(map(len, rows))
    return np.array([row + row[:1] * (longest - len(row)) for row in rows])
