"""How alike two words are, by the shortest way between them through WordNet's hypernyms."""

from dataclasses import dataclass
from itertools import product

from nlpdemo.topics.senses.lookup import Concept, Lexicon, ways_up, word_language


@dataclass(frozen=True)
class Route:
    """From a sense of each word up to the nearest hypernym that they share."""

    first: list[Concept]  # from the word's own sense, up to but without the shared one
    second: list[Concept]
    shared: Concept

    @property
    def steps(self) -> int:
        return len(self.first) + len(self.second)

    @property
    def similarity(self) -> float:
        return 1 / (1 + self.steps)


def shortest_route(first: str, second: str) -> Route | None:
    """Over all pairs of their senses. Adjectives have no hypernyms, and verbs no common top."""
    languages = {word_language(first), word_language(second)}
    lexicon = Lexicon(f"{first} {second}", "zh" if "zh" in languages else "en")
    with lexicon.lock:
        ours, theirs = (
            [ways_up(lexicon.synset(sense)) for sense in lexicon.senses(word)]
            for word in (first, second)
        )
        meetings = [(a[x], b[x], x) for a, b in product(ours, theirs) for x in a if x in b]
        if not meetings:
            return None
        up, down, shared = min(meetings, key=lambda found: len(found[0]) + len(found[1]))
        return Route(
            [*map(lexicon.concept, up)], [*map(lexicon.concept, down)], lexicon.concept(shared)
        )
