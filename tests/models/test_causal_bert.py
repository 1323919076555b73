"""BERT as a writer, against BERT itself, and its fast engine against torch."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from peft import LoraConfig, get_peft_model
from transformers import BertConfig, BertForMaskedLM

from nlpdemo.models.causal_bert import CausalBert, layout
from nlpdemo.models.engines import fast
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Step

BERT_IDS = {"[CLS]": 1, "[MASK]": 2} | {str(i): 49 - i for i in range(20)}
tokens = st.lists(st.integers(0, 19), min_size=1, max_size=40)


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    network = CausalBert(BertConfig(vocab_size=50, intermediate_size=64, **sizes))
    get_peft_model(network, LoraConfig(target_modules=["query", "value", "intermediate.dense"]))
    for weights in network.parameters():  # an adapter and the biases start at 0
        weights.data += 0.05 * torch.randn_like(weights)
    network.use_vocabulary([str(i) for i in range(20)], BERT_IDS)
    return network.eval()


@pytest.fixture(scope="module")
def engine(network):
    engine = fast.fastest(network, list(range(20)))
    assert isinstance(engine, fast.CausalBertEngine)
    return engine


def test_a_mask_sees_the_text_before_it_and_itself():
    places, visible = layout(read=1, new=2, kept=2)
    assert places.tolist() == [1, 2, 2, 3]
    assert visible.int().tolist() == [
        [1, 1, 0, 0, 0],
        [1, 1, 1, 0, 0],
        [1, 1, 0, 1, 0],
        [1, 1, 1, 0, 1],
    ]


@given(text=tokens)
def test_each_prediction_is_berts_for_a_mask_after_that_much_text(network, text):
    with torch.inference_mode():
        every = network(torch.tensor([text])).logits[0]
        for end in {1, len(text) // 2 + 1, len(text)}:
            ids = torch.tensor([[1, *(49 - x for x in text[:end]), 2]])
            causal = torch.full((end + 2, end + 2), -torch.inf).triu(1)[None, None]
            expected = BertForMaskedLM.forward(network, ids, causal).logits[0, -1, network.rows]
            assert every[end - 1].tolist() == pytest.approx(expected.tolist(), abs=1e-4)


@given(first=tokens, second=tokens)
def test_both_engines_read_a_text_in_parts_as_they_would_whole(network, engine, first, second):
    with torch.inference_mode():
        expected = network(torch.tensor([first + second])).logits[0, len(first) :].numpy()
    for reader in (engine, PlainEngine(network)):
        ((_, cache),) = reader.advance([Step(first)])
        ((logits, _),) = reader.advance([Step(second, cache, len(first), len(second))])
        assert logits == pytest.approx(expected, abs=1e-3)


@given(rows=st.lists(tokens, min_size=2, max_size=10))
def test_no_bit_of_a_step_depends_on_the_others_in_its_batch(engine, rows):
    steps = [Step([7], engine.advance([Step(row)])[0][1]) for row in rows]
    for step, (logits, cache) in zip(steps, engine.advance(steps), strict=True):
        ((alone, own_cache),) = engine.advance([step])
        assert np.array_equal(logits, alone) and all(map(np.array_equal, cache, own_cache))
