"""Eisner, CKY over spans and the shift-reduce system, each against a search of every answer."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finetune.methods.shift_reduce import oracle
from nlpdemo.data.examples import Sentence
from nlpdemo.topics.parsing.constituents import best_spans
from nlpdemo.topics.parsing.eisner import best_heads
from nlpdemo.topics.parsing.shift_reduce import LEFT, RIGHT, SHIFT, State

SEEDS = st.integers(0, 10**6)


def cross(spans):
    return any(a < c < b < d for a, b in spans for c, d in spans)


def is_projective_tree(heads):
    reached = {0}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads, 1) if head in reached}
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return len(reached) > len(heads) and heads.count(0) == 1 and not cross(arcs)


TREES = {n: list(filter(is_projective_tree, product(range(n + 1), repeat=n))) for n in range(1, 6)}


def test_the_search_counts_the_trees_as_the_formula_does():
    assert list(map(len, TREES.values())) == [1, 2, 7, 30, 143]  # C(3n − 2, n − 1) / n


@given(st.integers(1, 5), SEEDS)
def test_eisner_finds_the_best_of_all_trees(size, seed):
    scores = np.random.default_rng(seed).normal(size=(size + 1, size + 1))
    best = max(TREES[size], key=lambda heads: scores[range(1, size + 1), heads].sum())
    assert tuple(best_heads(scores)) == best


@given(st.integers(1, 4), SEEDS)
def test_cky_finds_the_best_of_all_sets_of_spans(size, seed):
    scores = np.random.default_rng(seed).normal(0.5, size=(size + 1, size + 1))
    every = list(combinations(range(size + 1), 2))
    sets = (x for count in range(2 * size) for x in combinations(every, count) if not cross(x))
    best = max(sets, key=lambda spans: sum(scores[span] for span in spans))
    assert best_spans(scores) == sorted(best, key=lambda span: (span[0], -span[1]))


def sentence(heads):
    names = tuple("dep" if head else "root" for head in heads)
    return Sentence(("w",) * len(heads), ("X",) * len(heads), heads=heads, relations=names)


@pytest.mark.parametrize("size", TREES)
def test_the_oracle_builds_every_tree_in_two_steps_a_word(size):
    for heads in TREES[size]:
        states = [state for state, _ in oracle(sentence(heads))]
        assert len(states) == 2 * size
        assert tuple(head for _, (head, _) in sorted(states[-1].arcs.items())) == heads


def test_the_oracle_gives_up_on_arcs_that_cross():
    assert len(list(oracle(sentence((3, 0, 2, 1))))) < 8


@given(st.integers(1, 9), st.randoms(use_true_random=False))
def test_any_allowed_actions_end_in_one_tree(size, draw):
    actions = np.array([(SHIFT, ""), (LEFT, "dep"), (RIGHT, "dep"), (RIGHT, "root")])
    state = State(["w"] * size, ["X"] * size)
    while not state.finished:
        state.apply(*draw.choice(actions[state.allows(actions)].tolist()))
    assert is_projective_tree([head for _, (head, _) in sorted(state.arcs.items())])
    assert all((head == 0) == (relation == "root") for head, relation in state.arcs.values())
