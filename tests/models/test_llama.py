import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax

from nlpdemo.models.engines import fast, recording
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Step

SAMPLE = list(range(3, 30))
SIZES = {"vocab_size": 50, "hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2}
SHAPES = {
    "llama": ("Llama", {"tie_word_embeddings": True}),
    "biased": ("Llama", {"attention_bias": True, "mlp_bias": True, "head_dim": 32}),
    "qwen2": ("Qwen2", {}),
}
rows = st.lists(st.lists(st.integers(0, 49), min_size=1, max_size=70), min_size=1, max_size=9)


def tiny(family, options):
    torch.manual_seed(0)
    kind = getattr(transformers, f"{family}ForCausalLM")
    network = kind(kind.config_class(**SIZES | HEADS | options, initializer_range=0.1)).eval()
    for weights in network.parameters():  # biases start at 0, which would hide a missing one
        weights.data += 0.05 * torch.randn_like(weights)
    return network


@pytest.fixture(scope="module", params=SHAPES)
def engines(request):
    network = tiny(*SHAPES[request.param])
    network.set_attn_implementation(recording.NAME)
    ours = fast.fastest(network, SAMPLE)
    assert isinstance(ours, fast.LlamaEngine)
    return ours, PlainEngine(network)


@settings(max_examples=10)
@given(rows=rows)
def test_a_batched_step_equals_transformers_and_has_the_bits_that_it_has_alone(engines, rows):
    ours, theirs = engines
    caches = [ours.advance([Step([5, 6], ours.advance([Step(x)])[0][1])])[0][1] for x in rows]
    steps = [Step([7], cache) for cache in caches]
    for row, step, (logits, cache) in zip(rows, steps, ours.advance(steps), strict=True):
        ((alone, own_cache),) = ours.advance([step])
        assert np.array_equal(logits, alone) and all(map(np.array_equal, cache, own_cache))
        ((expected, _),) = theirs.advance([Step([*row, 5, 6, 7])])
        assert log_softmax(logits) == pytest.approx(log_softmax(expected), abs=1e-3)


def test_the_attention_tab_gets_the_rotated_queries_and_keys(engines):
    ours, theirs = (engine.projections(SAMPLE) for engine in engines)
    for layer, expected in zip(ours, theirs, strict=True):
        for found, wanted in zip(layer, expected, strict=True):
            np.testing.assert_allclose(found, np.asarray(wanted), atol=1e-4)


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("Llama", {"hidden_act": "gelu"}),
        ("Llama", {"head_dim": 8}),
        ("Llama", {"rope_parameters": {"rope_type": "dynamic", "factor": 2.0, "rope_theta": 1e4}}),
        ("Qwen2", {"use_sliding_window": True, "sliding_window": 100, "max_window_layers": 0}),
    ],
)
def test_what_a_short_trial_might_not_show_stays_in_torch(family, options):
    assert isinstance(fast.fastest(tiny(family, options), SAMPLE), PlainEngine)
