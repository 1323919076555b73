"""Beam search for a translation. With a width of one, it is greedy decoding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nlpdemo.runtime import scheduler
from nlpdemo.topics.translation.protocol import Prediction, Translator


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The beginning of a translation: its last token, and the hypothesis before that."""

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
    """For one sentence."""

    def __init__(self, start: int, end: int, width: int, longest: int) -> None:
        self.end, self.width, self.longest = end, width, longest
        self.live = [Hypothesis(start)]
        self.finished: list[Hypothesis] = []  # the best first
        self.steps: list[list[Hypothesis]] = []  # those that each step kept, or saw finish

    @property
    def best(self) -> Hypothesis:
        """While the search goes on, this is only the leader."""
        return (self.live or self.finished)[0]

    def advance(self, made: Prediction, first_row: int) -> None:
        sums = [
            (beam.log_probability + value, beam, token, row)
            for row, beam in enumerate(self.live, first_row)
            for token, value in zip(
                made.tokens[row].tolist(), made.log_probabilities[row].tolist(), strict=True
            )
        ]
        ranked = sorted(sums, key=lambda item: -item[0])[: 2 * self.width]
        longer = [Hypothesis(t, x, x.length + 1, total, made, row) for total, x, t, row in ranked]
        is_last = longer[0].length == self.longest
        ended = [x for x in longer[: self.width] if x.token == self.end or is_last]
        self.finished = sorted(self.finished + ended, key=lambda x: -x.score)[: self.width]
        self.live = [x for x in longer if x.token != self.end and not is_last][: self.width]
        full = len(self.finished) == self.width
        if self.live and full and self.live[0].score <= self.finished[-1].score:
            self.live = []
        self.steps.append([x for x in longer if x in ended or x in self.live])


def search(
    model: Translator, sources: Sequence[Sequence[int]], width: int, longest: Sequence[int]
) -> Iterator[list[Search]]:
    """The searches after each step. They share it, so the weights are read once for them all."""
    searches = [Search(model.vocabulary.start, model.vocabulary.end, width, n) for n in longest]
    whole, state = scheduler.run(partial(model.network.encode, sources))
    owners: list[int] = []  # the sentence of each row
    while beams := [(i, beam) for i, each in enumerate(searches) for beam in each.live]:
        if owners != (owners := [i for i, _ in beams]):
            memory = [part[owners] for part in whole]
        tokens: Any = np.array([beam.token for _, beam in beams])
        made = scheduler.run(partial(model.network.step, tokens, memory, state))
        kept = made._replace(state=[])
        for i in set(owners):
            searches[i].advance(kept, owners.index(i))
        parents = [beam.row for each in searches for beam in each.live]
        state = [part[parents] for part in made.state]
        yield searches
