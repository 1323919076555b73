"""Every number of the Networks tab, against torch."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.runtime.progress import WrapUp, listener
from nlpdemo.topics.networks import convolution, descent, gates, recall
from nlpdemo.topics.networks.convolution import convolve

XOR = descent.read_examples("good, not bad", "bad, not good")
TEXTS = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=4).map(" ".join), min_size=1, max_size=4
)


def torchs_loss(weights, examples):
    x = torch.tensor(examples.counts) @ weights["E"]
    x = torch.tanh(x @ weights["U"] + weights["c"]) if "U" in weights else x
    logits = x @ weights["W"] + weights["b"]
    return torch.nn.functional.cross_entropy(logits, torch.tensor(examples.targets))


@given(TEXTS, TEXTS, st.booleans())
def test_the_gradients_and_steps_are_those_of_autograd_and_sgd(positive, negative, hidden):
    examples = descent.read_examples(",".join(positive), ",".join(negative))
    passes = descent.descend(examples, hidden, 0.3)[:4]
    weights = {name: torch.tensor(x, requires_grad=True) for name, x in passes[0].weights.items()}
    optimiser = torch.optim.SGD(weights.values(), 0.3)
    for state in passes:
        optimiser.zero_grad()
        (loss := torchs_loss(weights, examples)).backward()
        assert state.loss == pytest.approx(loss.item())
        for name, own in weights.items():
            assert state.gradients[name] == pytest.approx(own.grad.numpy())
        optimiser.step()


def test_the_surface_is_the_loss_with_one_word_moved():
    weights, place = descent.descend(XOR, True, 0.5)[20].weights, np.array([0.3, -2.0])
    moved = {name: torch.tensor(x) for name, x in weights.items()}
    moved["E"][1] = torch.tensor(place)
    assert descent.loss_surface(weights, XOR, 1, place) == pytest.approx(
        torchs_loss(moved, XOR).item()
    )


def test_only_a_hidden_layer_learns_negation_and_a_large_step_explodes():
    assert descent.descend(XOR, False, 0.5)[-1].loss == pytest.approx(np.log(2), abs=1e-3)
    assert descent.descend(XOR, True, 0.5)[-1].loss < 0.01
    passes = descent.descend(XOR, False, 20)
    assert descent.has_exploded(passes[-1]) and np.isfinite([x.loss for x in passes]).all()


@pytest.mark.parametrize(
    ("positive", "negative", "cause"),
    [
        ("a", " ，", "at least one"),
        ("a", "!", "at least one word"),
        ("a," * 10, "b", "11 examples"),
        ("a b c d e f g", "h i j k l m", "13 different"),
    ],
)
def test_examples_that_cannot_be_drawn_are_refused(positive, negative, cause):
    with pytest.raises(InputError, match=cause):
        descent.read_examples(positive, negative)


@given(st.integers(0, 1000), st.integers(1, 6))
def test_the_unrolled_lstm_is_torchs(seed, length):
    torch.manual_seed(seed)
    lstm, vectors = torch.nn.LSTM(3, 4), torch.randn(length, 3)
    with torch.no_grad():
        hidden, (_, cell) = lstm(vectors)
    ours = gates.unroll(lstm, vectors.numpy())
    assert ours["hidden"] == pytest.approx(hidden.numpy(), abs=1e-6)
    assert ours["cell"][-1] == pytest.approx(cell[0].numpy(), abs=1e-6)


def test_the_verdict_so_far_is_the_sentiment_tabs_on_that_much_of_the_text():
    trace = gates.trace("good food but dirty rooms")
    assert trace.verdicts[1] == pytest.approx(
        api.sentiment("good food", "lstm").probabilities, abs=1e-5
    )


def test_only_an_lstm_and_a_short_text_are_traced(monkeypatch):
    with pytest.raises(InputError, match="61 tokens"):
        gates.trace("good " * 61)
    monkeypatch.setenv("NLPDEMO_MODEL_SENTIMENT_LSTM_EN", str(SHIPPED / "sentiment-bert-en"))
    with pytest.raises(ModelError, match="not an LSTM"):
        gates.trace("good")


@pytest.mark.parametrize("text", ["good", "The zxqv room was not clean at all.", "质量太差了"])
def test_the_filters_add_up_to_the_cnns_own_verdict(text):
    result = convolve(text)
    assert result.probabilities == pytest.approx(
        result.classifier.predict(text).probabilities, abs=1e-5
    )


def test_stopping_the_cnns_training_leaves_no_half_trained_model():
    def stop(progress):
        raise WrapUp if progress.stage == "training" else KeyboardInterrupt

    convolution._trained.cache_clear()
    token = listener.set(
        lambda progress: progress.fraction and progress.fraction > 0.1 and stop(progress)
    )
    with pytest.raises(KeyboardInterrupt):
        convolve("good")
    listener.reset(token)
    assert convolve("good").classifier.record.ended == "finished"


def test_traditional_characters_stay_as_they_stand():
    assert [token.text for token in gates.trace("頭髮發亮").tokens][:4] == [
        "頭",
        "髮",
        "頭髮",
        "發",
    ]


def test_a_gradients_size_is_what_a_nudge_does_to_the_loss():
    network, run = recall.Recaller("gru", 2, True), recall.tested_runs(2, 3)[:1]
    sizes = recall.examine(network, run)[1]
    given, network = torch.nn.functional.one_hot(run, 2 + recall.FILLERS).double(), network.double()
    nudges = torch.zeros(len(given[0, 0]), *given.shape[1:]).double()
    nudges[:, 0] = 1e-6 * torch.eye(len(nudges))
    losses = [-network(given + x).log_softmax(1)[:, run[0, 0]] for x in (nudges, -nudges)]
    assert sizes[-1] == pytest.approx(((losses[0] - losses[1]) / 2e-6).norm().item(), rel=1e-3)


def test_gates_carry_a_word_that_a_plain_rnn_loses_but_only_if_they_start_open():
    *_, opened = recall.train_all(4, 30, True)
    *_, shut = recall.train_all(4, 30, False)
    assert [x.accuracies[-1] > 0.9 for x in opened.values()] == [False, True, True]
    assert opened["rnn"].first_gradients[-1] < opened["lstm"].first_gradients[-1] / 10_000
    assert max(x.accuracies[-1] for x in shut.values()) < 0.6
