"""The small sums that training rests on, each against one worked by hand or a known truth."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from finetune import everyday
from finetune.common import scoring, training, weak_labels
from finetune.common.optimiser import Muon
from finetune.methods import bert_tagger, calibration, phrases
from nlpdemo.data.examples import Sentence
from nlpdemo.sequence.bio import impossible


def test_the_temperature_undoes_a_known_overconfidence():
    generator = torch.Generator().manual_seed(0)
    logits = 2 * torch.randn(5000, 3, generator=generator)
    labels = torch.multinomial(logits.softmax(1), 1, generator=generator)[:, 0]
    assert calibration.temperature(2.5 * logits, labels) == pytest.approx(2.5, rel=0.05)


def test_calibration_error():
    # Four answers at 95% of which three are right, and one at 55% that is: (0.8 + 0.45) / 5.
    assert scoring.calibration_error([0.95] * 4 + [0.55], [True] * 3 + [False, True]) == 0.25


@given(sizes=st.lists(st.integers(0, 1000), min_size=1, max_size=5), budget=st.integers(1, 3000))
def test_the_shares_use_the_whole_budget_and_no_more_than_a_set_has(sizes, budget):
    shares = training.share(budget, sizes, range(1, len(sizes) + 1))
    assert sum(shares) == pytest.approx(min(budget, sum(sizes)))
    assert all(share <= size for share, size in zip(shares, sizes, strict=True))


def test_varied_readings_keep_their_tags_in_step_with_their_words():
    rows = [
        Sentence(("Ann", "Lee", "left", "Rome"), ("B-PER", "I-PER", "O", "B-LOC")),
        Sentence(("New", "York", "thanked", "Bo"), ("B-LOC", "I-LOC", "O", "B-PER")),
    ] * 10
    readings = bert_tagger.readings(rows, 10_000, cased=True, seed=0)
    names = {(kind, x.text[a:b].lower()) for x in readings for kind, a, b in x.spans("en")}
    assert names == {("PER", "ann lee"), ("PER", "bo"), ("LOC", "rome"), ("LOC", "new york")}
    assert not any(impossible(x.tags) for x in readings)
    assert "ann lee left rome" in {x.text for x in readings}
    assert any(x.text.startswith("Bo left") for x in readings)


def test_the_lexicon_labels_only_what_it_is_sure_of():
    texts = ["I love it.", "It is awful.", "It is a table.", "I don't love it.", "Do you love it?"]
    assert list(weak_labels._by_lexicon(texts)) == ["positive", "negative", "neutral", None, None]


def test_a_fixed_pair_is_placed_by_its_company_and_not_by_its_words():
    words = "hot dog warm puppy burger bun grill bark leash sun heat".split()
    groups = [("hot warm", "sun heat"), ("dog puppy", "bark leash"), ("burger", "bun grill")]
    kind = {x: i for i, group in enumerate(groups) for x in " ".join(group).split()}
    lines = [f" {x} ".join(around.split()) for own, around in groups for x in own.split()]
    lines = [line.split() for line in [*lines, "bun hot dog grill"] * 40]
    text = np.array([x for line in lines for x in [*map(words.index, line), *[-1] * 8]])
    pairs, vectors = phrases.fit(text, words, np.eye(3)[[kind[x] for x in words]], " ")
    assert vectors[pairs.index("hot dog")].argmax() == kind["burger"]


def test_muon_takes_the_steps_of_torchs():
    torch.manual_seed(0)
    start, gradients = torch.randn(24, 8), torch.randn(3, 24, 8)
    ours, theirs = (torch.nn.Parameter(start.clone()) for _ in range(2))
    reference = torch.optim.Muon([theirs], 0.1, weight_decay=0.1, adjust_lr_fn="match_rms_adamw")
    for weights, optimiser in [(ours, Muon([ours], 0.1, 0.1)), (theirs, reference)]:
        for gradient in gradients:
            weights.grad = gradient.clone()
            optimiser.step()
    assert (ours - theirs).norm() < 0.03 * (theirs - start).norm()  # theirs rounds to bfloat16


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_place_in_a_composed_sentence_is_tagged_whole(language):
    slots = everyday.read_grammar(f"names-{language}")["slots"]
    found = [
        (kind, row.as_typed(language)[0][start:end])
        for row in everyday.with_names(language)
        for kind, start, end in row.spans(language)
    ]
    places = {name.lower() for kind, name in found if kind == "LOC"}
    assert places == set(slots["LOC"].lower().split("|"))
