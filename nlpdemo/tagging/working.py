"""The working behind a classic tagger's answer, for one word of one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from nlpdemo.tagging.crf import Crf
from nlpdemo.tagging.features import describe
from nlpdemo.tagging.viterbi import Lattice, Trellis, marginals, viterbi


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
    rival: float


@dataclass(frozen=True)
class Decision:
    path: list[int]
    rival: int  # the word's next likeliest tag
    probabilities: tuple[float, float]  # of the chosen tag, and of the rival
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
    lattice = crf.lattice(words)
    path, chances = viterbi(lattice).path, marginals(lattice)[word]
    chosen = path[word]
    rival = max(range(len(crf.tags)), key=lambda tag: (tag != chosen, chances[tag]))
    votes = [
        Vote(*describe(feature), float(weights[chosen]), float(weights[rival]))
        for feature, weights in crf.votes(words, word).items()
    ]
    steps = crf.transitions
    if word:
        into = steps[path[word - 1]]
        votes.append(Vote("tag", -1, crf.tags[path[word - 1]], into[chosen], into[rival]))
    elif crf.start[rival] < 0:
        votes.append(Vote("start", 0, "", 0.0, crf.start[rival]))
    if word + 1 < len(words):
        onward = steps[:, path[word + 1]]
        votes.append(Vote("tag", 1, crf.tags[path[word + 1]], onward[chosen], onward[rival]))
    votes = sorted(
        (v for v in votes if v.chosen or v.rival), key=lambda v: -abs(v.chosen - v.rival)
    )
    return Decision(path, rival, (float(chances[chosen]), float(chances[rival])), votes)
