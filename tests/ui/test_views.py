"""Each tab's results, drawn without a browser."""

import re
import shutil
from dataclasses import replace
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import read_scores, write_scores
from nlpdemo.topics.attention import reading
from nlpdemo.topics.networks.convolution import convolve
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.core.filters import number, percent, visible
from nlpdemo.ui.core.page import TabState
from nlpdemo.ui.core.strings import catalogue
from nlpdemo.ui.shell import TABS
from tests.strategies import awkward_text


def failure(tab, number=0):
    return [example for example in examples(tab) if example.fails][number].fields


@pytest.mark.parametrize("tab", TABS)
def test_each_example_draws_in_chinese(draw, tab):
    """test_snippets.py draws each in English."""
    for example in examples(tab):
        short = {"generation": {"length": 2}, "train": {"epochs": 1}}.get(tab, {})
        assert 'class="card"' in str(draw(tab, "zh", **example.fields, **short))


def test_the_examples_of_failure_do_fail(draw):
    assert "词向量" not in [token.text for token in api.tokenize(failure("tokens")["text"]).tokens]
    assert api.tfidf(failure("tfidf")["documents"].split("\n")).similarity[0] == pytest.approx(
        [1, 1, 0]
    )
    opposites = failure("vectors")
    assert opposites["second"] in [w.word for w in api.neighbors(opposites["first"], 5).words]
    assert api.sentiment(failure("sentiment")["text"]).label == "positive"
    grammar = {x.fields["view"]: x.fields for x in examples("grammar") if x.fails}
    texts = {view: fields.get("text") for view, fields in grammar.items()}
    assert api.parse(texts["dependencies"]).tokens[7].head != 2  # wearing, and man
    assert api.parse(texts["shift_reduce"], "shift-reduce").tokens[4].relation == "obj"
    assert api.parts_of_speech(texts["pos"]).tokens[8].tag != "VERB"  # the second "like"
    assert "VP" not in api.constituents(texts["constituents"]).trees[0]
    assert draw("grammar", **grammar["phrases"])["result"].count('"phrase"><span>NP') == 3
    twister = api.tokenize(failure("tokens", 1)["text"], "neural").tokens
    assert "把住" not in [token.text for token in twister]
    assert not any("post" in x.definition for x in api.senses("tweet").senses)
    first_reading = draw("grammar", **grammar["cky"])["chart"].split("Reading 2")[0]
    assert first_reading.count('"phrase"><span>VP') == 2  # the hat goes with the seeing
    opinions = {x.fields["view"]: x.fields.get("text") for x in examples("networks") if x.fails}
    assert api.sentiment(opinions["gates"], "lstm").label == "positive"
    assert convolve(opinions["convolution"]).label == "positive"
    assert "11 steps" in draw("senses", **failure("senses"))["route"]
    assert not any("comput" in x.definition for x in api.senses("cloud").senses)
    kinds = {x.text: x.label for x in api.entities(failure("entities")["text"]).entities}
    assert kinds["Dakota"] != "PER"
    assert api.fill_mask(failure("attention")["masked"]).candidates[0].text in ("bird", "robin")
    assert "hides that it finds" in draw("train", **failure("train"))["result"]
    assert "Zero-shot<b>3 of 8" in draw("generation", **failure("generation", 2))["labelled"]
    assert "author" in draw("generation", **failure("generation", 1), length=16)["wide"]
    story = api.generate(failure("generation")["prompt"], temperature=0).text.split()
    trigrams = list(zip(story, story[1:], story[2:], strict=False))
    assert len(set(trigrams)) < 0.8 * len(trigrams)


@pytest.mark.parametrize(
    ("tab", "field"), [("tokens", "text"), ("tfidf", "documents"), ("grammar", "text")]
)
@given(text=awkward_text)
def test_any_text_draws_and_stays_text(draw, tab, field, text):
    html = str(
        draw(
            tab, **{field: f"{text} <x-y>"}, **({"language": "english"} if tab == "grammar" else {})
        )
    )
    assert "<x-y" not in html and "<s>" not in html


def test_the_solid_map_has_the_analogys_arrows(draw):
    figure = draw("vectors", **examples("vectors")[0].fields, solid=True)["map"]
    assert [trace.type for trace in figure.data] == ["scatter3d"] + ["scatter3d", "cone"] * 2


def test_a_line_in_a_third_language_does_not_spoil_the_table(draw):
    html = draw("sentiment", text="i love it\nОтличный фильм", read_as="lines")["verdicts"]
    assert html.count("▲") == 2 and "neither Chinese nor English" in html


def test_a_tab_shows_the_name_labels_and_scores_of_the_operators_model(
    draw, monkeypatch, with_head
):
    topics = with_head("AutoModelForSequenceClassification", ["sports", "<b>money</b>", "health"])
    lstm = shutil.copytree(SHIPPED / "sentiment-lstm-en", topics.parent / "our-lstm")
    score, *_ = read_scores(lstm)
    write_scores(lstm, [replace(score, dataset="class.csv", value=0.123)])
    monkeypatch.setenv("NLPDEMO_MODEL_SENTIMENT_BERT_EN", str(topics))
    monkeypatch.setenv("NLPDEMO_MODEL_SENTIMENT_LSTM_EN", str(lstm))
    view = draw("sentiment", text="a good game")
    assert all(x in view["verdicts"] for x in (topics.name, "sports", "&lt;b&gt;money", "our-lstm"))
    assert "LoRA" not in str(view) and "adapted" not in str(view) and "SST" not in str(view)
    assert "our-lstm 12.3%" in view["scoreboard"]
    assert f"No test scores came with {topics.name}" in view["scoreboard"]
    table = draw("sentiment", text="good\nbad", read_as="lines", picked={"line": 1})["verdicts"]
    assert "disagree on 0 of 2" in table and "pull towards “" in table

    genes = with_head("AutoModelForTokenClassification", ["O", "B-GENE", "I-GENE"])
    monkeypatch.setenv("NLPDEMO_MODEL_NER_BERT_EN", str(genes))
    html = draw("entities", text="a gene")["result"]
    assert genes.name in html and "It can mark: GENE" in html and "CoNLL" not in html

    vectors = shutil.copytree(SHIPPED / "vectors-en", topics.parent / "our-vectors")
    monkeypatch.setenv("NLPDEMO_MODEL_VECTORS_EN", str(vectors))
    assert "uses our-vectors" in draw("vectors", **examples("vectors")[0].fields)["about"]


def test_a_wrong_model_is_an_error_in_its_own_card(draw, monkeypatch):
    monkeypatch.setenv("NLPDEMO_MODEL_SENTIMENT_BERT_EN", str(SHIPPED / "vectors-en"))
    html = draw("sentiment", "zh", text="i love it")["verdicts"]
    assert "vectors-en 不是训练好的文本分类模型" in html and html.count("▲") == 1


def test_each_string_has_both_languages_and_known_placeholders():
    for key, versions in catalogue().items():
        en, zh = (
            {part[1] for part in Formatter().parse(versions[k]) if part[1]} for k in ("en", "zh")
        )
        assert en == zh, key


def test_numbers_and_whitespace_are_written_truthfully():
    assert [percent(x) for x in (0, 1e-9, 0.5, 0.99999, 1)] == [
        "0.0%",
        "<0.1%",
        "50.0%",
        ">99.9%",
        "100.0%",
    ]
    assert (number(-1e-9), number(-0.28768), number(10, trim=True)) == ("0.0000", "−0.2877", "10")
    assert visible(" a\n\u3000") == "␣a↵U+3000"


def test_a_bar_of_an_earlier_prompt_appends_nothing(draw):
    assert "prompt" not in draw("generation", prompt="An edited prompt", picked={"append": " 7"})


def test_another_head_is_drawn_without_running_the_model_again(draw, monkeypatch):
    state = TabState()
    draw("attention", state=state, text="the cat and the dog")
    monkeypatch.delattr(reading, "attention")
    view = draw(
        "attention", state=state, text="the cat and the dog", picked={"layer": 0, "head": 2}
    )
    assert "<h2>Layer 1, head 3</h2>" in view["result"]


def test_the_ngram_counts_a_pasted_text_and_shows_its_counts(draw):
    own = {
        "model": "ngram",
        "source": "own",
        "corpus": "i like tea\ni like coffee\nyou like tea",
        "n": 2,
    }
    html = draw("generation", **own, smoothing="none", prompt="we like")["counts"]
    assert re.search(r"tea.*?<b>2</b> / 3\s+= <b class=\"count\">0\.6667", html, re.DOTALL)
    with pytest.raises(InputError, match="same language"):
        draw("generation", **own, prompt="我喜欢")
    with pytest.raises(InputError, match="0 ÷ 0"):
        draw("generation", **own, smoothing="none", prompt="i hate")
    assert (
        "∞" in draw("generation", **own, smoothing="none", prompt="tea i", view="surprise")["wide"]
    )


def test_a_steered_story_claims_no_seed_and_survives_its_end_being_chosen(draw):
    own = {"model": "ngram", "source": "own", "corpus": "a b c\na b d\na b", "prompt": "a"}
    clicks = [
        {},
        {"at": 1, "instead": 1},
        {"at": 1, "instead": 4},
        {"at": 0},
    ]  # 1 is the end, 4 is c
    state = TabState()
    *_, last = (draw("generation", state=state, picked=x, **own, smoothing="none") for x in clicks)
    assert "> c</span>" in last["story"] and "repeats this text" not in last["story"]


def test_the_page_points_out_lookups_impossible_tags_and_no_others(draw):
    html = draw("entities", view="all", text="He left the Bank of England.")["result"]
    assert html.count("made an impossible step") == 1 and "Lookup made an" in html
    assert re.findall(r"test F1 (\S+)<", html) == [
        f"{read_scores(SHIPPED / f'ner-{model}-en')[0].value:.3f}"
        for model in ("lookup", "hmm", "crf", "bert")
    ]


@pytest.mark.parametrize("view", ["hmm", "crf"])
@given(text=awkward_text, place=st.integers(-1, 30))
def test_the_working_draws_for_any_text_and_any_click(draw, view, text, place):
    picked = dict.fromkeys(["sentence", "word", "tag"], place)
    html = draw("entities", picked=picked, view=view, language="english", text=f"{text} <x-y>")
    assert 'class="card"' in html["result"] and "<x-y" not in html["result"]


def test_the_trellis_hides_the_best_path_until_the_last_word(draw):
    def thick(word):
        picked = {"word": word, "stepping": True}
        return draw("entities", view="hmm", text="张三来了", picked=picked)["result"].count(
            '<button class="best"'
        )

    assert [thick(word) for word in range(4)] == [0, 0, 0, 4]


def test_own_vectors_answer_like_the_shipped_ones(draw):
    view = draw("vectors", own=True, question="neighbors", word="cat")
    assert re.findall("<bdi>(.*?)</bdi>", view["ranking"])[0] in ("dog", "fox")
    assert "Your own vectors" in view["about"]


TRADITIONAL = "張華買的電腦很難用，讓人覺得難過。"


@pytest.mark.parametrize(
    ("tab", "fields"),
    [
        *(("tokens", {"view": view, "text": TRADITIONAL * 2}) for view in ("merges", "lattice")),
        ("tfidf", {"documents": f"{TRADITIONAL}\n電腦很難買", "query": "電腦"}),
        *(
            ("vectors", {"question": x, "word": "電腦", "corpus": TRADITIONAL})
            for x in ("neighbors", "learn")
        ),
        ("vectors", {"question": "ratios", "target": "電腦", "contrast": "醫生", "probes": ""}),
        ("sentiment", {"text": TRADITIONAL}),
        *(("entities", {"view": view, "text": TRADITIONAL}) for view in ("all", "hmm", "crf")),
        ("grammar", {"text": TRADITIONAL}),
        *(("networks", {"view": x, "text": TRADITIONAL}) for x in ("gates", "convolution")),
        *(
            ("generation", {"view": x, "prompt": "張華買的電腦", "length": 4, "depth": 2})
            for x in ("compare", "beams", "surprise")
        ),
        ("attention", {"text": TRADITIONAL}),
        *(("translation", {"view": x, "text": TRADITIONAL}) for x in ("compare", "lengths")),
    ],
)
def test_traditional_text_is_shown_in_its_own_characters(draw, tab, fields):
    shown = "".join(x for x in draw(tab, **fields).values() if isinstance(x, str))
    assert "電" in shown and set(shown).isdisjoint("张华买电脑难让觉过医")


@pytest.mark.parametrize("view", ["descent", "gates", "recall", "convolution"])
def test_the_networks_tab_keeps_text_as_text(draw, view):
    typed = dict.fromkeys(["text", "positive", "words"], "the <s>good, \"'><x-y> good")
    shown = str(draw("networks", view=view, distance=1, language="english", **typed))
    assert "good" in shown and "<s>" not in shown and "<x-y" not in shown
