"""The shift-reduce parser learns as an averaged perceptron, from the steps that build each tree."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from tqdm import trange

from finetune.common import run
from nlpdemo.data.examples import Sentence
from nlpdemo.errors import InputError
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import PARSE
from nlpdemo.sequence.pos_tags import JOINT
from nlpdemo.text.normalisation import spelling
from nlpdemo.topics.parsing.shift_reduce import (
    ARCHITECTURE,
    LEFT,
    RIGHT,
    SHIFT,
    Action,
    ShiftReduceParser,
    State,
)
from nlpdemo.topics.parsing.tokens import ROOT

EPOCHS = 6
MARGIN = 8  # the right action must lead by this much, or the weights change
MOST_WEIGHTS = 120_000


def oracle(row: Sentence) -> Iterator[tuple[State, Action]]:
    """Each state with its right action. It stops early if the tree's arcs cross."""
    tags = [tag.partition(JOINT)[0] for tag in row.tags]
    state, heads = State([spelling(x) for x in row.words], tags), [None, *row.heads]
    unattached = Counter(heads)  # how many dependents each word still waits for
    while not state.finished:
        below, top = [None, *state.stack][-2:]
        assert top is not None
        if below and heads[below] == top and not unattached[below]:
            action, unattached[top] = (LEFT, row.relations[below - 1]), unattached[top] - 1
        elif top and heads[top] == below and not unattached[top]:
            relation = row.relations[top - 1] if below else ROOT
            action, unattached[below] = (RIGHT, relation), unattached[below] - 1
        elif state.next < len(heads):
            action = (SHIFT, "")
        else:
            return
        yield state, action
        state.apply(*action)


def perceptron(features: Any, truth: Any, shape: tuple[int, int], epochs: int, seed: int) -> Any:
    """The weights averaged over all the steps, which are far steadier than the last ones."""
    weights, dated = np.zeros((2, *shape), np.float32)
    draw, steps = np.random.default_rng(seed), epochs * len(truth)
    for epoch in trange(epochs, desc="Perceptron"):
        for step, i in enumerate(draw.permutation(len(truth)), epoch * len(truth)):
            rows = features[i]
            scores = weights[rows].sum(axis=0)
            scores[truth[i]] -= MARGIN
            if (guess := scores.argmax()) != truth[i]:
                for action, change in ((truth[i], 1), (guess, -1)):
                    weights[rows, action] += change
                    dated[rows, action] += change * step / steps
                weights[0] = dated[0] = 0  # row 0 stands for any feature that is too rare
    return weights - dated


def train(rows: Sequence[Sentence], args: argparse.Namespace) -> Manifest:
    steps = [(state.features(), action) for row in rows for state, action in oracle(row)]
    seen = Counter(feature for features, _ in steps for feature in features)
    names = ["", *sorted(feature for feature, count in seen.items() if count > 2)]
    actions = sorted({action for _, action in steps} | {(RIGHT, ROOT)})
    if len(actions) < 3:
        raise InputError("too_few_rows", name=", ".join(args.data))
    numbers = {name: i for i, name in enumerate(names)}
    features = np.array([[numbers.get(x, 0) for x in own] for own, _ in steps])
    truth = [actions.index(action) for _, action in steps]
    weights = perceptron(
        features, truth, (len(names), len(actions)), args.epochs or EPOCHS, args.seed
    )
    # The weights that are kept are those that weigh most over the whole treebank.
    worth = np.abs(weights) * np.array([seen[name] ** 0.15 for name in names])[:, None]
    weights[worth < np.sort(worth[worth > 0])[-MOST_WEIGHTS:].min(initial=np.inf)] = 0
    weights = (weights * 127 / max(np.abs(weights).max(), 1)).round()
    kept = np.flatnonzero(weights.any(axis=1))
    parser = ShiftReduceParser([names[i] for i in kept], actions, weights[kept])
    parser.save(args.draft)
    config = {"actions": actions, "features": len(kept), "weights": parser.weights.nnz}
    return Manifest(
        PARSE.name, ARCHITECTURE, args.language, config, run.provenance(args, rows=len(rows))
    )
