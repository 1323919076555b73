import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.topics.generation.sampling import Sampling, filtered, keep_top_k, keep_top_p, softmax

P = np.array([0.5, 0.3, 0.15, 0.05])


@pytest.mark.parametrize(
    ("temperature", "first"), [(1, 0.7311), (0.5, 0.8808), (2, 0.6225), (0, 1), (1e-320, 1)]
)
def test_temperature(temperature, first):
    assert softmax(np.array([2.0, 1.0]), temperature) == pytest.approx([first, 1 - first], abs=1e-4)


def test_top_k_renormalises():
    assert keep_top_k(P, 2) == pytest.approx([0.625, 0.375, 0, 0])


@pytest.mark.parametrize(
    ("p", "expected"),
    [(0.9, [0.5263, 0.3158, 0.1579, 0]), (0.8, [0.625, 0.375, 0, 0]), (0, [1, 0, 0, 0]), (1, P)],
)
def test_top_p_keeps_the_token_that_reaches_the_threshold(p, expected):
    assert keep_top_p(P, p) == pytest.approx(expected, abs=1e-4)


@given(
    seed=st.integers(0, 1000),
    history=st.lists(st.integers(0, 3), min_size=1, max_size=12),
    sampling=st.builds(
        Sampling, st.floats(0.3, 2), st.integers(1, 30), st.floats(0.05, 0.99), st.integers(1, 4)
    ),
)
def test_the_filters_equal_those_of_transformers(seed, history, sampling):
    logits = np.random.default_rng(seed).normal(size=20)
    reference = transformers.LogitsProcessorList(
        [
            transformers.NoRepeatNGramLogitsProcessor(sampling.no_repeat_ngram),
            transformers.TemperatureLogitsWarper(sampling.temperature),
            transformers.TopKLogitsWarper(sampling.top_k),
            transformers.TopPLogitsWarper(sampling.top_p),
        ]
    )
    expected = reference(torch.tensor([history]), torch.tensor(logits)[None]).softmax(1)[0]
    assert filtered(logits, history, sampling) == pytest.approx(expected.numpy())
