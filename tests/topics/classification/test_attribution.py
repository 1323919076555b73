import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api, limits
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.models.transformer import Transformer
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.segmentation import split_words
from nlpdemo.topics.classification.attribution import Explainer, explain, leave_one_out, log_odds
from nlpdemo.topics.classification.passages import MOST_PARTS, PASSAGE_WORDS, groups, passages
from nlpdemo.topics.classification.protocol import Reading
from tests.strategies import awkward_text

TURNING = (
    "The hotel is beautiful and the lobby is charming. Our room had a wonderful view of the "
    "harbour, and the bed was very comfortable. We loved the breakfast, which was fresh and "
    "generous, and the waiters were delightful. The first two days were perfect, and we told all "
    "our friends what a lovely place we had found for our holiday.\n\nThen the roof began to leak. "
    "The carpet stank, the toilet broke, and nobody came to mend it. The manager was rude, useless "
    "and dishonest. It became a horrible, filthy, miserable mess. This was the worst stay of my "
    "life, a disgusting waste of money, and I hated every awful minute of it."
)


class Lexicon:
    """Adds up its words' weights; or, like max-pooling, counts each word once however often."""

    labels = ("negative", "positive")

    def __init__(self, most=None):
        self.most, self.readings = most, 0

    def logits(self, texts):
        self.readings += len(texts)
        counts = np.array([[text.count("差"), text.count("good")] for text in texts])
        return counts.clip(0, self.most) * [3.0, 2.0]

    def read(self, text):
        return Reading(len(text), (), windows=1)


def filler(length, kind, seed=0):
    """Text that seldom repeats itself, and has no word of the lexicon."""
    draw = random.Random(seed)
    units = {
        "sentences": lambda: " ".join(draw.choices(["a", "cab", "bed", "if", "he"], k=7)) + ". ",
        "no stops": lambda: "".join(draw.choices("abcdef", k=3)) + " ",
        "Chinese": lambda: "".join(draw.choices("张三李四在去北京上海", k=20)) + "。",
        "Chinese, no stops": lambda: draw.choice("张三李四在去北京上海"),
        "tiny sentences": lambda: chr(draw.randrange(0x7000, 0x9000)) + "。",
        "one word": lambda: draw.choice("abcdef"),
        "marks": lambda: draw.choice("',-/*"),
    }
    return "".join(units[kind]() for _ in range(length))[:length]


KINDS = [
    "sentences",
    "no stops",
    "Chinese",
    "Chinese, no stops",
    "tiny sentences",
    "one word",
    "marks",
]


@pytest.fixture(scope="module")
def bert(with_head):
    return CLASSIFY.load(with_head("AutoModelForSequenceClassification", ["negative", "positive"]))


def test_the_softmax_of_2_and_1_is_negative():
    lexicon = Lexicon()
    lexicon.logits = lambda texts: np.array([[2.0, 1.0]] * len(texts))
    (word,) = leave_one_out(lexicon, "fine", "negative").words
    assert word.without == pytest.approx(0.7311, abs=1e-4)


def test_log_odds_among_three_labels():
    assert log_odds(np.log([[0.5, 0.3, 0.2]]), 1) == pytest.approx([np.log(0.3 / 0.7)])


def test_leaving_a_word_out_recovers_its_weight():
    found = leave_one_out(Lexicon(), "good food，服务差", "positive")
    effects = {word.text: word.effect for word in found.words}
    assert effects == {"good": 2, "food": 0, "，": 0, "服务": 0, "差": -3} and not found.levels


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("at", [0, 4321, 9980])
def test_the_deciding_word_is_found_wherever_it_is_in_a_bounded_number_of_readings(kind, at):
    text, lexicon = filler(limits.MODEL_CHARACTERS - 3, kind), Lexicon()
    found = leave_one_out(lexicon, f"{text[:at]} 差 {text[at:]}", "positive")
    weightiest = min(found.words, key=lambda word: word.effect)
    assert (found.log_odds, weightiest.effect, weightiest.start) == (-3, -3, at + 1)
    assert len(found.levels) <= 4
    # Each part is read once on its own, and the text once without it.
    assert lexicon.readings <= 1 + 2 * 4 * MOST_PARTS + PASSAGE_WORDS


def test_the_part_that_is_opened_supports_the_verdict_and_any_other_can_be():
    text = f"So good, good food. {filler(900, 'sentences')}. 很差。{filler(900, 'Chinese')}"
    lexicon = Lexicon()
    explainer = Explainer(lexicon, text, "positive")
    found = explainer.explain()
    assert found.log_odds == 1 and found.levels[-1].opened.text == "So good, good food."
    assert sum(part.effect for part in found.levels[0].parts) == found.log_odds
    (against,) = [part for part in found.levels[0].parts if part.effect == -3]
    assert against.alone["negative"] == pytest.approx(0.9526, abs=1e-4)
    other = explainer.explain((text.index("很差"), text.index("很差") + 3))
    assert other.levels[0].opened == against and other.levels[-1].opened.text == "很差。"

    before = lexicon.readings
    explainer.explain()
    assert lexicon.readings - before == len(found.words)  # the parts were not weighed again


@pytest.mark.parametrize(
    ("text", "copies"),
    [
        ("good " * 600, 600),
        ("good, good, good, and cheap", 3),
        ("so very very good food " * 300, 300),
        ("It is good. " * 200 + filler(2000, "sentences"), 200),
        (f"It is good. {filler(3000, 'sentences')}. it is good.", 2),
    ],
    ids=["word", "short", "phrase", "sentence", "far apart"],
)
def test_copies_do_not_hide_each_other_from_max_pooling(text, copies):
    found = leave_one_out(Lexicon(most=1), text, "positive")
    assert [(x.text, x.effect, x.copies) for x in found.words if x.effect] == [("good", 2, copies)]


def test_a_point_made_twice_in_other_words_shows_on_its_own():
    text = f"{filler(600, 'sentences')}. A good bed. {filler(600, 'no stops')}. It was good."
    found = leave_one_out(Lexicon(most=1), text, "positive")
    assert {part.effect for level in found.levels for part in level.parts} == {0}
    assert found.levels[-1].opened.text == "A good bed."
    (word,) = [word for word in found.words_alone if word.effect]
    assert (word.effect, word.start) == (2, text.index("good"))


@given(text=st.lists(awkward_text, min_size=1, max_size=4), times=st.integers(1, 30))
def test_every_word_is_in_one_passage_or_is_one_repeat(text, times):
    clean = normalise(" ".join(text) * times).text
    for merge in (False, True):
        words = [word for passage in passages(clean, merge) for word in passage]
        starts = sorted(copy.start for word in words for copy in (word, *word.repeats))
        assert starts == [word.start for word in split_words(clean)]


@given(st.integers(2, 5000))
def test_groups_share_out_the_passages(count):
    found = groups(range(7, 7 + count))
    assert 2 <= len(found) <= MOST_PARTS
    assert [i for group in found for i in group] == list(range(7, 7 + count))


def test_a_long_sentence_is_cut_where_its_clauses_end():
    for clauses, joint in [("no stops", ", "), ("Chinese, no stops", " ")]:
        text = joint.join(filler(40, clauses, seed).strip() for seed in range(9))
        found = passages(text, merge_repeats=False)
        assert len(found) > 2 and all(
            text[x[0].start - len(joint) :].startswith(joint) for x in found[1:]
        )


@given(text=awkward_text)
def test_offsets_are_into_the_text_as_given(text):
    text = f"The ﬁlm was go\xadod.\u200b {text} {filler(500, 'sentences')}"
    found = leave_one_out(Lexicon(most=0), text, "positive", (0, 3))
    shown = [*found.words, *found.words_alone, *(x for level in found.levels for x in level.parts)]
    assert all(text[x.start : x.end] == x.text for x in shown)
    assert [word.text for word in found.words_alone[:4]] == ["The", "ﬁlm", "was", "go\xadod"]


@pytest.mark.parametrize("kind", KINDS)
def test_bert_reads_a_bounded_number_of_tokens_to_explain_its_own_verdict(bert, kind, monkeypatch):
    text, read, logits = filler(limits.MODEL_CHARACTERS, kind), [], Transformer.logits
    (whole,) = log_odds(bert.logits([text]), 1)
    monkeypatch.setattr(Transformer, "logits", lambda x, rows: read.extend(rows) or logits(x, rows))
    assert leave_one_out(bert, text, "positive").log_odds == pytest.approx(whole, abs=1e-4)
    assert sum(map(len, read)) <= 2.5 * bert.read(text).tokens + 35_000


def test_a_word_is_left_out_of_its_window_and_the_other_windows_still_count(bert):
    first, second = (filler(420, "Chinese", seed) for seed in (1, 2))
    found = leave_one_out(bert, f"{first}\u200b{second}", "positive", (0, 1))
    other, *_ = log_odds(bert.logits([second]), 1)
    for word in found.words:
        (rest,) = log_odds(bert.logits([first[: word.start] + first[word.end :]]), 1)
        expected = np.average([rest, other], weights=[420 - len(word.text), 420])
        assert found.log_odds - word.effect == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("model", ["lstm", "bert"])
def test_a_review_that_turns_is_explained_whole(model):
    verdict = api.sentiment(TURNING, model, neutral=False)
    found = explain(TURNING, model, "en", "positive")
    assert 1 / (1 + np.exp(-found.log_odds)) == pytest.approx(verdict.positive, abs=1e-4)
    (level,) = found.levels
    assert level.opened.effect * found.log_odds > 0
    assert (level.opened.start > TURNING.index("Then")) == (verdict.label == "negative")
    assert " ".join(part.text for part in level.parts).split() == TURNING.split()
    for part in [*level.parts, *found.words[:3]]:
        rest = f"{TURNING[: part.start]} {TURNING[part.end :]}"
        expected = api.sentiment(rest, model, neutral=False).positive
        assert part.without == pytest.approx(expected, abs=0.02)
