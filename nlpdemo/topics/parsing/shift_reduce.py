"""The classic dependency parser. It reads from left to right, and never takes a step back.

At each step a linear model chooses one of three actions (Nivre's arc-standard system). SHIFT moves
the next word from the buffer to the stack. LEFT makes the top word of the stack the head of the
one below it, and RIGHT the other way round; the dependent then leaves the stack.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.folder import WEIGHTS, Manifest, read_vocabulary, write_vocabulary
from nlpdemo.models.tasks import PARSE
from nlpdemo.runtime.progress import track
from nlpdemo.topics.parsing.tokens import ROOT, Token

ARCHITECTURE = "shift-reduce"
SHIFT, LEFT, RIGHT = "shift", "left", "right"
NOTHING = "∅"
Action = tuple[str, str]  # one of the three, and for an arc its relation

# A feature is what one, two or three of these hold. s0 is the top of the stack, and b0 the front of
# the buffer. w is a word, t its tag, and l and r the relations of its outermost dependents so far.
TEMPLATES = [
    tuple(template.split("+"))
    for template in """s0w s0t s1w s1t b0w b0t b1w s0w+s0t s1w+s1t s0t+s1t s0w+s1w s0w+s1t s0t+s1w
    s0t+b0t s0t+b0w s0w+b0t s0t+s1t+b0t s0t+s1t+b0w s0t+s1t+s2t s0t+b0t+b1t b0t+b1t+b2t
    s0t+s1t+s0l s0t+s1t+s0r s0t+s1t+s1l s0t+s1t+s1r s0t+s1t+gap s0t+s0l+b0t s0t+s1t+s0lw
    s0w+s0l s1w+s1r""".split()
]


class State:
    """Words are counted from 1. The root, 0, is on the stack from the start."""

    def __init__(self, words: Sequence[str], tags: Sequence[str]) -> None:
        self.words, self.tags = [ROOT.upper(), *words], [ROOT.upper(), *tags]
        self.stack, self.next = [0], 1  # the buffer is the words from `next` on
        self.arcs: dict[int, tuple[int, str]] = {}  # each dependent's head and relation
        self.outermost: dict[tuple[int, str], int] = {}  # a head's last dependent on each side

    @property
    def finished(self) -> bool:
        return len(self.arcs) == len(self.words) - 1

    def allows(self, actions: Any) -> Any:
        """`actions` is (actions, 2). The root's arc comes last, so that there is only one."""
        kinds, relations = actions.T
        can_shift, can_join = self.next < len(self.words), len(self.stack) > 2
        arcs = np.where(relations == ROOT, not (can_shift or can_join), can_join)
        return np.where(kinds == SHIFT, can_shift, arcs)

    def apply(self, kind: str, relation: str) -> None:
        if kind == SHIFT:
            self.stack.append(self.next)
            self.next += 1
            return
        dependent = self.stack.pop(-2 if kind == LEFT else -1)
        self.arcs[dependent] = (self.stack[-1], relation)
        self.outermost[self.stack[-1], kind] = dependent

    def features(self) -> list[str]:
        places = {f"s{i}": place for i, place in enumerate(self.stack[:-4:-1])}
        places |= {f"b{i}": self.next + i for i in range(min(3, len(self.words) - self.next))}
        seen = {"gap": str(min(places["s0"] - places.get("s1", 0), 6))}
        for name, place in places.items():
            seen |= {f"{name}w": self.words[place], f"{name}t": self.tags[place]}
            for side in (LEFT, RIGHT):
                if dependent := self.outermost.get((place, side)):
                    seen[name + side[0]] = self.arcs[dependent][1]
                    seen[f"{name}{side[0]}w"] = self.words[dependent]
        return [" ".join([f"{x}={seen.get(x, NOTHING)}" for x in parts]) for parts in TEMPLATES]


@dataclass(frozen=True)
class Step:
    """The parser just before it acts."""

    stack: list[int]
    next: int
    arcs: dict[int, tuple[int, str]]
    scores: list[tuple[Action, float]]  # the best allowed action of each kind, the chosen one first
    reasons: list[tuple[str, float]]  # how much more each feature gives it than the runner-up


class ShiftReduceParser:
    def __init__(self, features: Sequence[str], actions: Sequence[Action], weights: Any) -> None:
        self.rows = {feature: row for row, feature in enumerate(features)}
        self.actions, self.weights = np.array(actions), csr_array(weights)  # (features, actions)
        self.parameters = 2 * self.weights.nnz + 30 * len(features)  # as memory goes

    def parse(self, text: str, language: str) -> list[list[Token]]:
        """Its words and tags are the neural parser's, so the two differ only in their arcs."""
        entry = store.find(PARSE, "bert", language)
        if isinstance(tagger := store.model_for(PARSE, entry), ShiftReduceParser):
            raise ModelError("no_neural_parser", name=entry.name)
        sentences = []
        for words in track(tagger.parse(text, language), "reading"):
            state = start(words)
            while not state.finished:
                state.apply(*self.actions[self._scores(state)[0].argmax()].tolist())
            sentences.append(attached(words, state.arcs))
        return sentences

    def steps(self, words: Sequence[Token]) -> Iterator[Step]:
        """Every step of one sentence, and then the end, where there is nothing to choose."""
        state = start(words)
        while not state.finished:
            scores, votes = self._scores(state)
            ranked = [i for i in np.argsort(-scores, kind="stable") if scores[i] > -np.inf]
            best = sorted({self.actions[i, 0]: i for i in ranked[::-1]}.values(), key=ranked.index)
            leads = [(x, float(row[best[0]] - row[best[1]])) for x, row in votes if best[1:]]
            choices = [(tuple(self.actions[i].tolist()), float(scores[i])) for i in best]
            reasons = sorted(leads, key=lambda lead: -abs(lead[1]))
            yield Step([*state.stack], state.next, dict(state.arcs), choices, reasons)
            state.apply(*choices[0][0])
        yield Step(state.stack, state.next, state.arcs, [], [])

    def _scores(self, state: State) -> tuple[Any, list[tuple[str, Any]]]:
        """An action's score is the sum of its weights for the features that the state has."""
        known = [feature for feature in state.features() if feature in self.rows]
        votes = self.weights[[self.rows[feature] for feature in known]].toarray()
        scores = np.where(state.allows(self.actions), votes.sum(axis=0), -np.inf)
        return scores, list(zip(known, votes, strict=True))

    def save(self, folder: Path) -> None:
        parts = {"weights": self.weights.data.astype(np.int8)}
        parts["actions"] = self.weights.indices.astype(np.uint16)
        parts["counts"] = np.diff(self.weights.indptr).astype(np.uint16)
        save_file(parts, folder / WEIGHTS)
        write_vocabulary(folder, list(self.rows))

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> "ShiftReduceParser":
        parts, features = load_file(folder / WEIGHTS), read_vocabulary(folder)
        actions, starts = manifest.config["actions"], np.cumsum([0, *parts["counts"].tolist()])
        cells = (parts["weights"].astype(np.int32), parts["actions"], starts)
        return cls(features, actions, csr_array(cells, shape=(len(features), len(actions))))


def start(words: Sequence[Token]) -> State:
    return State([word.spelling.lower() for word in words], [word.tag for word in words])


def attached(words: Sequence[Token], arcs: dict[int, tuple[int, str]]) -> list[Token]:
    return [
        replace(word, head=arcs[i][0], relation=arcs[i][1], likely_heads=[])
        for i, word in enumerate(words, 1)
    ]
