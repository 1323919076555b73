import os
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from nlpdemo import api, settings
from nlpdemo.classification.bert import BertClassifier
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.engine import fast
from nlpdemo.models.engine.graph import quantise
from nlpdemo.models.engine.plain import PlainEngine
from nlpdemo.models.engine.protocol import Step

SAMPLE = list(range(3, 30))
SIZES = {"vocab_size": 50, "hidden_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
rows = st.lists(st.lists(st.integers(0, 49), min_size=1, max_size=12), min_size=1, max_size=4)


def tiny(kind, **options):
    torch.manual_seed(0)
    kind = getattr(transformers, kind)
    network = kind(kind.config_class(**SIZES, initializer_range=0.1, **options)).eval()
    for weights in network.parameters():  # biases start at 0, which would hide a missing one
        weights.data += 0.02 * torch.randn_like(weights)
    return network


@pytest.fixture(scope="module", params=["Bert", "DistilBert"])
def encoders(request):
    heads = (tiny(f"{request.param}For{head}Classification") for head in ("Sequence", "Token"))
    return [(fast.fastest(network, SAMPLE), PlainEngine(network)) for network in heads]


@given(rows=rows)
def test_an_encoders_graph_equals_transformers_whatever_it_is_batched_with(encoders, rows):
    for ours, theirs in encoders:
        assert isinstance(ours, fast.FastEngine)
        for row, logits in zip(rows, ours.classify(rows), strict=True):
            (expected,) = theirs.classify([row])
            assert logits[: len(expected)] == pytest.approx(expected, abs=1e-3)


@pytest.fixture(scope="module")
def decoder():
    network = tiny("GPT2LMHeadModel", bos_token_id=0, eos_token_id=0)
    return fast.fastest(network, SAMPLE), PlainEngine(network)


@given(rows=rows)
def test_texts_of_any_lengths_advance_together_as_each_would_alone(decoder, rows):
    ours, theirs = decoder
    assert isinstance(ours, fast.FastEngine)
    memories = [ours.advance([Step(row)])[0][1] for row in rows]
    for token in (7, 8):
        results = ours.advance([Step([token], memory) for memory in memories])
        memories = [memory for _, memory in results]
    for row, (logits, _) in zip(rows, results, strict=True):
        expected, _ = theirs.advance([Step([*row, 7, 8])])[0]
        assert log_softmax(logits) == pytest.approx(log_softmax(expected), abs=1e-3)


def test_eight_bits_are_near_float32_and_no_row_affects_another(monkeypatch):
    monkeypatch.setattr(fast, "LARGE", 0)
    network = tiny("BertForSequenceClassification")
    ours = fast.fastest(network, SAMPLE)
    (alone,), (exact,) = ours.classify([SAMPLE[:9]]), PlainEngine(network).classify([SAMPLE[:9]])
    assert ours.eight_bit and 0 < abs(alone - exact).max() < 0.2
    assert ours.classify([SAMPLE[:9], SAMPLE[9:18]])[0] == pytest.approx(alone, abs=0.02)


def test_rounding_moves_a_weight_by_half_a_step_at_most():
    weights = np.random.default_rng(0).normal(size=(4, 64)).astype(np.float32)
    rounded, scales = quantise(weights.copy(), 32)
    restored = (rounded - 128.0) * scales[..., None]
    assert (abs(restored - weights.reshape(4, 2, 32)) <= 0.501 * scales[..., None]).all()


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("RobertaForSequenceClassification", {}),
        ("BertForTokenClassification", {"hidden_act": "silu"}),
        ("BertForTokenClassification", {"is_decoder": True}),
        ("GPT2LMHeadModel", {"scale_attn_by_inverse_layer_idx": True}),
    ],
)
def test_a_network_that_the_graph_would_get_wrong_stays_in_torch(kind, options):
    assert isinstance(fast.fastest(tiny(kind, **options), SAMPLE), PlainEngine)


def test_one_setting_gives_what_plain_transformers_gives(monkeypatch):
    folder, text = store.locate(CATALOG["sentiment-bert-en"]), "It was fine, I suppose, in parts."
    (expected,) = transformers.pipeline("text-classification", str(folder))(text)
    verdict = api.sentiment(text)
    assert verdict.eight_bit and verdict.label == expected["label"].lower()
    assert max(verdict.probabilities.values()) == pytest.approx(expected["score"], abs=0.02)
    monkeypatch.setenv(settings.FLOAT32, "1")
    exact = BertClassifier(folder)
    assert not exact.eight_bit
    assert np.exp(log_softmax(exact.logits([text]))).max() == pytest.approx(expected["score"])
    monkeypatch.setenv(settings.FLOAT32, "yes")
    with pytest.raises(InputError, match="must be 1 or 0"):
        store.check_settings()


FORK = """
import os, signal
from nlpdemo.generation.choice import choose
model = choose("gpt2", "zh").model
model.step([5, 6])
if os.fork() == 0:
    signal.alarm(30)
    model.move_to("cpu")
    import torch; torch.set_num_threads(1)  # a GPU would need none of its lost threads
    model.step([5, 6])
    os._exit(0)
os._exit(os.wait()[1] != 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="ZeroGPU is Linux")
def test_a_fork_as_zero_gpu_makes_can_move_the_model_and_write():
    subprocess.run([sys.executable, "-c", FORK], env=os.environ | {"CPU_CORES": "2"}, check=True)
