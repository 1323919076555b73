"""Three ways to find Chinese words with one dictionary: the likeliest path, and two greedy ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from nlpdemo.errors import InputError
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.segmentation import Dictionary, segment
from nlpdemo.text.spans import Span

LONGEST = 16  # characters in one lattice
_CLAUSE = regex.compile(r"\p{Han}+")


@dataclass(frozen=True)
class Edge(Span):
    frequency: int  # 0 for a single character that the dictionary lacks, which counts as 1
    log_probability: float


@dataclass(frozen=True)
class WordLattice:
    edges: list[Edge]
    best: list[float]  # from each place, the log-probability of the best way to the end
    paths: dict[str, list[Edge]]  # "likeliest", "forward" and "backward"


def clauses(text: str, own_words: Sequence[str] = ()) -> list[str]:
    """The runs of Chinese characters. One too long to draw is cut between two of jieba's words."""
    found = []
    for run in _CLAUSE.findall(normalise(text).text):
        found.append("")
        for word in segment(run, hmm=False, dictionary=own_words):
            if found[-1] and len(found[-1] + word.text) > LONGEST:
                found.append("")
            found[-1] += word.text
    if not found:
        raise InputError("no_chinese")
    return found


def word_lattice(text: str, dictionary: Dictionary) -> WordLattice:
    def edge(start: int, end: int) -> Edge:
        frequency = dictionary.frequencies.get(text[start:end], 0)
        chance = math.log(frequency or 1) - math.log(dictionary.total)
        return Edge(text[start:end], start, end, frequency, chance)

    def words(spans: list[tuple[int, int]]) -> list[Edge]:
        """Those in the dictionary; failing that, the first, which is one character."""
        edges = [edge(*span) for span in spans]
        return [x for x in edges if x.frequency] or edges[:1]

    places = range(len(text))
    leaving = [words([(at, end + 1) for end in places[at:]]) for at in places]
    arriving = [words([(start, at + 1) for start in places[at::-1]]) for at in places]
    best, choice = [0.0] * (len(text) + 1), {}
    for at in reversed(places):
        choice[at] = max(leaving[at], key=lambda x: (x.log_probability + best[x.end], x.end))
        best[at] = choice[at].log_probability + best[choice[at].end]

    paths: dict[str, list[Edge]] = {"likeliest": [], "forward": [], "backward": []}
    for name, step in (("likeliest", choice), ("forward", [found[-1] for found in leaving])):
        while (at := paths[name][-1].end if paths[name] else 0) < len(text):
            paths[name].append(step[at])
    while at := paths["backward"][0].start if paths["backward"] else len(text):
        paths["backward"].insert(0, arriving[at - 1][-1])
    return WordLattice([x for found in leaving for x in found], best, paths)
