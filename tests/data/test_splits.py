import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.data.leakage import fingerprint
from nlpdemo.data.splits import stratified
from nlpdemo.errors import InputError


def test_each_class_gives_its_share():
    labels = ["a"] * 70 + ["b"] * 30
    parts = stratified([f"text {i}" for i in range(100)], labels, [0.1, 0.2])
    assert [Counter(labels[i] for i in part) for part in parts] == [
        {"a": 49, "b": 21},
        {"a": 7, "b": 3},
        {"a": 14, "b": 6},
    ]


@given(copies=st.lists(st.integers(0, 11), max_size=40), seed=st.integers(0, 99))
def test_copies_stay_together_whatever_the_order_of_the_rows(copies, seed):
    rows = [(f"text {i}", "ab"[i % 2]) for i in range(12)]
    rows += [(f"Ｔext {i}!", "ab"[i % 2]) for i in copies]

    def sides(rows):
        parts = stratified(*zip(*rows, strict=True), [0.1, 0.1], seed)
        assert sorted(i for part in parts for i in part) == list(range(len(rows)))
        return [{fingerprint(rows[i][0]) for i in part} for part in parts]

    assert sum(map(len, sides(rows))) == 12
    assert sides(random.Random(seed).sample(rows, len(rows))) == sides(rows)


@pytest.mark.parametrize("seed", range(20))
def test_a_stock_text_does_not_swamp_the_test_rows(seed):
    texts = [f"text {i}" for i in range(20)] + ["default review"] * 200
    assert [len(part) for part in stratified(texts, ["a"] * 220, [0.1, 0.1], seed)] == [216, 2, 2]


def test_a_class_too_small_is_named():
    with pytest.raises(InputError, match=r"“postive” has too few distinct texts \(1\)"):
        stratified(list("abcdd"), ["positive"] * 3 + ["postive"] * 2, [0.1, 0.1])
