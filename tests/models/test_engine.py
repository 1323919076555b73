import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from benchmarks import agreement, stock
from nlpdemo import api, settings
from nlpdemo.data import classroom
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.engines import fast
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Step
from nlpdemo.topics.classification.bert import BertClassifier
from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.loading import choose
from nlpdemo.topics.generation.sampling import Sampling
from nlpdemo.topics.tagging.bert import BertTagger

SAMPLE = list(range(3, 30))
SIZES = {"vocab_size": 50, "hidden_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
rows = st.lists(st.lists(st.integers(0, 49), min_size=1, max_size=12), min_size=1, max_size=4)


def reviews(language, count):
    return classroom.table(f"sample-reviews-{language}").texts[:count]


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


@given(
    rows=st.lists(st.lists(st.integers(0, 49), min_size=1, max_size=70), min_size=2, max_size=14)
)
def test_no_bit_of_a_step_depends_on_the_others_in_its_batch(decoder, rows):
    ours, _ = decoder
    steps = [Step([7], ours.advance([Step(row)])[0][1]) for row in rows]
    for step, (logits, cache) in zip(steps, ours.advance(steps), strict=True):
        ((alone, own_cache),) = ours.advance([step])
        assert np.array_equal(logits, alone) and all(map(np.array_equal, cache, own_cache))


def test_a_seed_gives_each_of_a_crowd_the_text_that_it_gives_alone():
    prompts = [" ".join(text.split()[: 2 + i % 9]) for i, text in enumerate(reviews("en", 24))]
    write = partial(api.generate, max_new_tokens=10, seed=7, language="en")
    alone = list(map(write, prompts))
    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(write, prompts)) == alone


def test_a_verdict_and_its_entities_are_the_same_in_a_crowd():
    def answer(text):
        return api.sentiment(text).probabilities, api.entities(text).words

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(answer, reviews("en", 12))) == list(map(answer, reviews("en", 12)))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_real_encoders_give_the_probabilities_of_transformers(language):
    texts = reviews(language, 12)
    plain, ours = agreement.both(f"sentiment-bert-{language}", BertClassifier)
    assert isinstance(ours.model.engine, fast.FastEngine)
    assert ours.logits(texts) == pytest.approx(plain.logits(texts), abs=1e-3)
    plain, ours = agreement.both(f"ner-bert-{language}", BertTagger)
    assert isinstance(ours.model.engine, fast.FastEngine)
    expected, found = (model.tag("\n".join(texts), language) for model in (plain, ours))
    assert [word.tag for word in found] == [word.tag for word in expected]
    assert [x.probability for x in found] == pytest.approx(
        [x.probability for x in expected], abs=1e-3
    )


def test_each_token_is_drawn_from_the_distribution_that_its_bars_show():
    model, prompt, sampling = choose("gpt2", "en").model, "The library opens at", Sampling()
    *_, story = decoding.stream(model, prompt, 8, sampling, seed=3)
    random = np.random.default_rng(3)
    for place, token in enumerate(story.ids):
        bars = decoding.next_tokens(model, prompt, 50, sampling, 8, story.ids[:place]).candidates
        ids, chances = zip(*sorted((bar.id, bar.after_filters) for bar in bars), strict=True)
        assert random.choice(ids, p=chances) == token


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
    (expected,) = stock.load("text-classification", "sentiment-bert-en")(text)
    verdict = api.sentiment(text)
    assert verdict.label == expected["label"].lower()
    assert max(verdict.probabilities.values()) == pytest.approx(expected["score"], abs=1e-4)
    monkeypatch.setenv(settings.FLOAT32, "1")
    exact = BertClassifier(folder)
    assert isinstance(exact.model.engine, PlainEngine)
    assert np.exp(log_softmax(exact.logits([text]))).max() == pytest.approx(
        expected["score"], abs=1e-4
    )
    monkeypatch.setenv(settings.FLOAT32, "yes")
    with pytest.raises(InputError, match="must be 1 or 0"):
        store.check_settings()


FORK = """
import os, signal
from nlpdemo.topics.generation.loading import choose
model = choose("gpt2", "en").model
model.step([5, 6])
if os.fork() == 0:
    signal.alarm(120)
    for _ in range(3):
        model.move_to("cpu")
        import torch; torch.set_num_threads(1)  # a GPU would need none of its lost threads
        model.step([5, 6])
    os._exit(0)
os._exit(os.wait()[1] != 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="ZeroGPU is Linux")
def test_a_fork_as_zero_gpu_makes_can_move_the_model_and_write_again_and_again():
    subprocess.run([sys.executable, "-c", FORK], env=os.environ | {"CPU_CORES": "2"}, check=True)
