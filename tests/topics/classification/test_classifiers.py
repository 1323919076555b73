import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import pipeline

from nlpdemo import api
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.text.segmentation import quick_words
from nlpdemo.topics.classification.networks import EMBEDDING_SIZE, build
from nlpdemo.topics.classification.protocol import SEQUENCE_MODELS
from nlpdemo.topics.classification.tokens import sequence_tokens
from tests.strategies import awkward_text


@pytest.fixture(scope="module")
def bert_folder(with_head):
    return with_head("AutoModelForSequenceClassification", ["POSITIVE", "NEGATIVE"])


@pytest.fixture(scope="module", params=["lstm", "bert"])
def classifier(request, bert_folder):
    return CLASSIFY.load(bert_folder if request.param == "bert" else SHIPPED / "sentiment-lstm-en")


def test_a_model_answers_with_its_own_labels(with_head):
    folder = with_head("AutoModelForSequenceClassification", ["sports", "health", "money"])
    scores = pipeline("text-classification", str(folder), top_k=None)(["a good game"])[0]
    verdict = api.sentiment("a good game", folder)
    assert verdict.probabilities == pytest.approx(
        {s["label"]: s["score"] for s in scores}, abs=1e-5
    )
    assert (verdict.label, verdict.positive) == (scores[0]["label"], None)


@pytest.mark.parametrize("width", [4, 10, 50])
def test_the_lstm_equals_torchs_packed_one_at_any_padding(width):
    torch.manual_seed(0)
    network, reference = (
        build("lstm", 9, 5, 2).eval(),
        torch.nn.LSTM(EMBEDDING_SIZE, 5, batch_first=True, bidirectional=True),
    )
    leftward = {f"{name}_reverse": value for name, value in network.leftward.state_dict().items()}
    reference.load_state_dict(network.rightward.state_dict() | leftward)
    ids = torch.tensor([[2, 3, 4, 5] + [0] * (width - 4), [6, 7] + [0] * (width - 2)])
    states, _ = reference(pack_padded_sequence(network.embedding(ids), [4, 2], batch_first=True))
    pooled = pad_packed_sequence(states, batch_first=True, padding_value=-9)[0].amax(1)
    assert torch.allclose(network(ids, ids > 0), network.output(pooled), atol=1e-6)


@given(mates=st.lists(awkward_text, max_size=4))
def test_batch_mates_never_change_a_result(classifier, mates):
    (alone,) = classifier.logits(["i love this film"])
    together = classifier.logits([*mates, "i love this film", "so " * 50])
    assert together[-2] == pytest.approx(alone, abs=1e-4)


def test_the_end_of_a_long_text_counts(classifier):
    a, b = classifier.logits(["the " * 700 + "superb", "the " * 700 + "awful"])
    assert any(a != b)


def test_bert_equals_the_pipeline_whatever_the_order_of_its_labels(bert_folder):
    scores = pipeline("text-classification", str(bert_folder), top_k=None)(["a good film"])[0]
    expected = next(score["score"] for score in scores if score["label"] == "POSITIVE")
    assert api.sentiment("a good film", bert_folder).positive == pytest.approx(expected, abs=1e-5)


def test_unknown_tokens_are_named(classifier):
    assert classifier.read("good ⊗").unknown == ("⊗",)


@pytest.mark.parametrize("kind", SEQUENCE_MODELS)
@given(row=st.lists(st.integers(1, 8), min_size=1, max_size=6), padding=st.integers(1, 9))
def test_padding_changes_no_networks_answer(kind, row, padding):
    network, ids = build(kind, 9, 5, 3).eval(), torch.tensor([row + [0] * padding])
    bare = ids[:, : len(row)]
    assert torch.allclose(network(ids, ids > 0), network(bare, bare > 0), atol=1e-5)


def tokens(text, vocabulary=None):
    return sequence_tokens(quick_words(text), vocabulary)


def test_typed_english_gives_the_tokens_of_the_treebank():
    assert tokens("It’s well-made, I don't care") == tokens("it 's well-made , i do n't care")
    assert tokens("房间ＷｉＦｉ好") == ["房", "间", "房间", "wifi", "好"]
    assert tokens("房间干净", {"干净"}) == ["房", "间", "干", "净", "干净"]
