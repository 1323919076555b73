"""The working behind a classic tagger's answer, for one word of one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nlpdemo.sequence.crf import Crf
from nlpdemo.sequence.features import describe
from nlpdemo.sequence.viterbi import Lattice, Trellis, marginals, viterbi


@dataclass(frozen=True)
class Route:
    """One way into a cell of the trellis."""

    previous: int | None  # a tag; None at the start of the sentence
    before: float
    transition: float
    emission: float
    total: float


@dataclass(frozen=True)
class Vote:
    kind: str
    place: int
    value: str
    chosen: float  # its weight for the tag that won
    runner_up: float


@dataclass(frozen=True)
class Decision:
    path: list[int]
    runner_up: int  # the word's tag in the best path that differs there
    probabilities: tuple[float, float]  # of the chosen tag, and of the runner-up
    votes: list[Vote]  # those that tell the two apart most come first


def routes(lattice: Lattice, trellis: Trellis, word: int, tag: int) -> list[Route]:
    """Viterbi keeps the first of these and forgets the rest."""
    emission = float(lattice.emissions[word, tag])
    ways: list[tuple[int | None, float, float]] = [(None, 0.0, lattice.start[tag])]
    if word:
        steps = zip(trellis.best[word - 1], lattice.transitions[:, tag], strict=True)
        ways = [(previous, before, step) for previous, (before, step) in enumerate(steps)]
    found = [Route(at, float(a), float(b), emission, float(a + b + emission)) for at, a, b in ways]
    return sorted(found, key=lambda route: -route.total)


def decision(crf: Crf, words: Sequence[str], word: int) -> Decision:
    """The best path against the best that tags this word otherwise. The votes sum to their gap."""
    lattice = crf.lattice(words)
    best, chances = viterbi(lattice), marginals(lattice)[word]
    without = lattice.emissions.copy()
    without[word, best.path[word]] = -np.inf
    second = viterbi(replace(lattice, emissions=without))
    paths = best.path, second.path
    chosen, runner_up = (path[word] for path in paths)
    votes = [
        Vote(*describe(feature), float(weights[chosen]), float(weights[runner_up]))
        for feature, weights in crf.votes(words, word).items()
    ]
    for side in (side for side in (-1, 1) if 0 <= word + side < len(words)):
        names = dict.fromkeys(crf.tags[path[word + side]] for path in paths)
        left = min(word, word + side)
        steps = (float(crf.transitions[path[left], path[left + 1]]) for path in paths)
        votes.append(Vote("tag", side, " / ".join(names), *steps))
    gap = float(best.best[-1].max() - second.best[-1].max())
    rest = round(sum(vote.chosen - vote.runner_up for vote in votes) - gap, 4)
    votes = [
        vote for vote in [*votes, Vote("rest", 0, "", 0.0, rest)] if vote.chosen or vote.runner_up
    ]
    votes.sort(key=lambda vote: -abs(vote.chosen - vote.runner_up))
    return Decision(
        best.path, runner_up, (float(chances[chosen]), float(chances[runner_up])), votes
    )
