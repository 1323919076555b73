import math
from itertools import pairwise, product

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finetune.methods.classic_taggers import fit_crf
from nlpdemo import api
from nlpdemo.data.conll import read_conll
from nlpdemo.data.sources import SAMPLES
from nlpdemo.errors import ModelError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.sequence.bio import impossible
from nlpdemo.sequence.crf import Crf, write_crf
from nlpdemo.sequence.features import describe, features, shape
from nlpdemo.sequence.hmm import Counts, Hmm, Lookup
from nlpdemo.sequence.units import tagging_units, treebank_words
from nlpdemo.sequence.viterbi import Lattice, marginals, viterbi
from nlpdemo.text.sentences import sentences
from nlpdemo.topics.tagging import traces
from tests.strategies import awkward_text

TAGS = ["B-PER", "I-PER", "O"]
TOY = [(["Ann", "Lee", "ran"], TAGS)] * 3 + [(["ran", "Bo"], ["O", "B-PER"])]


def score(lattice, path):
    steps = sum(lattice.transitions[a, b] for a, b in pairwise(path))
    return lattice.start[path[0]] + steps + lattice.emissions[range(len(path)), path].sum()


@given(st.integers(1, 5), st.integers(0, 1000))
def test_viterbi_and_the_marginals_equal_brute_force(length, seed):
    draw = np.random.default_rng(seed)
    lattice = Lattice(draw.normal(size=3), draw.normal(size=(3, 3)), draw.normal(size=(length, 3)))
    lattice.transitions[2, 1] = lattice.start[1] = -np.inf
    scores = {path: score(lattice, path) for path in product(range(3), repeat=length)}
    trellis = viterbi(lattice)
    assert tuple(trellis.path) == max(scores, key=scores.get)
    assert trellis.best[-1].max() == pytest.approx(max(scores.values()))
    summed = np.zeros((length, 3))
    for path, total in scores.items():
        summed[range(length), path] += math.exp(total)
    assert marginals(lattice) == pytest.approx(summed / summed.sum(1, keepdims=True))
    for word, tag in product(range(length), range(3)):
        best, *_ = traces.routes(lattice, trellis, word, tag)
        assert best.total == pytest.approx(trellis.best[word, tag])


def test_the_hmm_is_the_counts_worked_by_hand():
    hmm = Hmm(Counts.of(TOY, TAGS))
    lattice = hmm.lattice(["Ann", "Zed"])
    assert np.exp(lattice.start) == pytest.approx([3 / 4, 0, 1 / 4], abs=1e-3)
    assert np.exp(lattice.transitions[0]) == pytest.approx([0, 1, 0], abs=1e-3)
    # B-PER emitted Ann three times; and Bo once, which also counts for its shape and for any shape.
    assert np.exp(lattice.emissions[:, 0]) == pytest.approx([3 / 6, 1 / 6], abs=1e-3)
    assert [hmm.observation(word) for word in ("Ann", "Zed", "42")] == [
        "Ann",
        "shape Xx",
        "shape *",
    ]


def test_only_lookup_makes_an_impossible_sequence():
    counts = Counts.of(TOY, TAGS)
    lookup, hmm = (
        [TAGS[i] for i in viterbi(kind(counts).lattice(["ran", "Lee"])).path]
        for kind in (Lookup, Hmm)
    )
    assert (lookup, impossible(lookup), impossible(hmm)) == (["O", "I-PER"], [1], [])


@pytest.fixture(scope="module")
def crfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crf")
    rows = [(row.words, row.tags) for row in read_conll(SAMPLES / "entities-en.conll")]
    fit_crf(rows[::2], folder / "theirs", 0.05, 0.02, 40)
    theirs = pycrfsuite.Tagger()
    theirs.open(str(folder / "theirs"))
    tags, learnt = sorted(theirs.labels()), theirs.info()
    write_crf(folder, tags, learnt.state_features, learnt.transitions)
    return Crf(folder, tags), theirs, [words for words, _ in rows[1::2]]


def test_our_decoding_of_the_crf_equals_crfsuites(crfs):
    ours, theirs, unseen = crfs
    for words in unseen:
        expected, lattice = theirs.tag(features(words)), ours.lattice(words)
        if not impossible(expected):
            assert [ours.tags[i] for i in viterbi(lattice).path] == expected
    # CRFsuite gives impossible paths a little probability, and ours none.
    shares = [[theirs.marginal(tag, i) for tag in ours.tags] for i in range(len(words))]
    assert marginals(lattice) == pytest.approx(np.array(shares), abs=0.05)


def test_the_votes_for_a_word_add_up_to_the_difference_between_two_paths(crfs):
    ours, _, unseen = crfs
    for words in (sentence[:4] for sentence in unseen[:8]):
        lattice = ours.lattice(words)
        scores = {x: score(lattice, x) for x in product(range(len(ours.tags)), repeat=len(words))}
        for word in range(len(words)):
            found = traces.decision(ours, words, word)
            other = max((x for x in scores if x[word] != found.path[word]), key=scores.get)
            margin = scores[tuple(found.path)] - scores[other]
            assert found.runner_up == other[word]
            assert sum(x.chosen - x.runner_up for x in found.votes) == pytest.approx(
                margin, abs=1e-3
            )


def test_shapes_and_features():
    assert [shape(word) for word in ("Paris", "NATO", "3.5", "McCoy", "京")] == (
        "Xx X 9.9 XxXx 字".split()
    )
    assert ("word", -1, "a=b@c") in map(describe, features(["a=b@c", "x"])[1])


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("model", ["hmm", "crf"])
@given(text=awkward_text)
def test_the_shipped_taggers_slice_any_text_and_are_never_impossible(model, language, text):
    result = api.entities(f"{text} Bank", model, language)
    assert not impossible([word.tag for word in result.words])
    assert all(0 < word.probability <= 1 for word in result.words)
    assert all(f"{text} Bank"[x.start : x.end] == x.text for x in result.words + result.entities)


@pytest.mark.parametrize("model", ["hmm", "crf"])
def test_a_long_text_is_read_to_its_end(model):
    text = "It rained all day. " * 120 + "Then Alice Smith went to Paris."
    assert [(x.text, x.start) for x in api.entities(text, model).entities][-1] == ("Paris", 2305)


def test_a_sentence_keeps_its_closing_quotation_mark():
    text = 'He said "No." Dr. Lee left!\n好。“走吧。”'
    cut = sentences(text, tagging_units(text, "zh"))
    assert [text[s[0].start : s[-1].end] for s in cut] == [
        'He said "No."',
        "Dr. Lee left!",
        "好。",
        "“走吧。”",
    ]


@pytest.mark.parametrize("cut", [treebank_words, lambda text: tagging_units(text, "en")])
@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Nobody knows better than I. We left.", 2),
        ("Sen. Warren met Prof. Smith at No. 10 on Mar. 3.", 1),
        ("He said No. She read foo.co.uk instead.", 2),
    ],
)
def test_not_every_full_stop_ends_a_sentence(cut, text, count):
    assert len(sentences(text, cut(text))) == count


def test_a_tagger_for_the_other_task_is_refused():
    with pytest.raises(ModelError, match="finding entities"):
        api.entities("Alice", SHIPPED / "pos-en")
    with pytest.raises(ModelError, match="not a part-of-speech tagger"):
        api.parts_of_speech("Alice", model=SHIPPED / "ner-crf-en")
