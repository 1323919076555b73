"""The lead, TextRank against networkx, and which words are copied."""

import math

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api
from nlpdemo.data.sources import sample_text
from nlpdemo.errors import InputError
from nlpdemo.topics.summaries.copying import fragments
from nlpdemo.topics.summaries.textrank import pagerank
from tests.strategies import awkward_text

WORDS = "cat cats dog tea rain the of 北京 天气 学生 的".split()
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
articles = st.lists(sentences, min_size=1, max_size=9).map("! \n\n".join)


@given(text=articles)
def test_the_scores_are_those_of_networkx_and_each_is_the_sum_of_its_votes(text):
    graph = api.summarize(text, language="en").graph
    theirs = networkx.pagerank(
        networkx.from_numpy_array(np.array(graph.weights)), tol=1e-10, max_iter=500
    )
    scores = np.array(graph.rounds[-1])
    assert scores / scores.sum() == pytest.approx(list(theirs.values()), abs=2e-4)
    for number in (1, len(graph.rounds) - 1):
        passed = [sum(x.passed for x in graph.votes(i, number)) for i in range(len(scores))]
        assert graph.rounds[number] == pytest.approx([0.15 + 0.85 * x for x in passed])


def test_an_edge_counts_shared_stems_and_no_stop_words():
    graph = api.summarize("The cats chased the mice. A cat's chase is over. The rain fell.").graph
    assert graph.weights[0] == pytest.approx([0, 2 / (math.log(4) + math.log(3)), 0])
    assert graph.votes(0, 1)[0].words == [("cats", "cat's"), ("chased", "chase")]


def test_the_lessons_exercise():
    assert pagerank([[0, 1, 0], [1, 0, 1], [0, 1, 0]])[1] == pytest.approx([0.575, 1.85, 0.575])


def test_a_tie_goes_to_the_earlier_sentence_and_a_headline_keeps_its_line():
    tied = api.summarize("Rain today\n\nCats sleep. Dogs bark. Birds sing.", sentences=3)
    assert tied.tied and tied.text == "Rain today\nCats sleep. Dogs bark."
    lead = api.summarize("下雨了。猫在睡觉！狗呢？", "lead", 2)
    assert lead.text == "下雨了。猫在睡觉！" and not lead.tied


@pytest.mark.parametrize(
    ("name", "changes"),
    [("bees", {"fl": "ﬂ", "honey": "ho\u00adney"}), ("bees-zh", {"农": "農", "里": "裡"})],
)
def test_pasted_text_is_ranked_as_the_clean_text_is(name, changes):
    clean = typed = sample_text(f"article-{name}")
    for old, new in changes.items():
        typed = typed.replace(old, new, 2)
    assert api.summarize(typed).graph.rounds == api.summarize(clean).graph.rounds


@given(text=awkward_text, model=st.sampled_from(["lead", "textrank"]), count=st.integers(1, 3))
def test_an_extract_is_whole_sentences_of_the_text_in_order(text, model, count):
    text += " end"
    made = api.summarize(text, model, count, "zh")
    assert all(text[x.start : x.end] == x.text for x in made.article)
    assert len(made.sentences) == min(count, len(made.article))
    assert made.sentences == [x for x in made.article if x in made.sentences]
    least = min(x.score for x in made.sentences)
    assert all(x.score <= least + 1e-9 for x in made.article if x not in made.sentences)


def test_copied_runs_are_the_longest_and_new_words_have_no_source():
    article = "The cat left. The cat sat on a 5.3 m mat. 圖書館開門。"
    found = fragments("the cat sat, on 3.5 mats 图书馆关门", article)
    assert [(x.text, x.words, x.source and x.source.text) for x in found] == [
        ("the cat sat, on", 4, "The cat sat on"),
        ("3.5", 1, None),
        ("mats", 1, None),
        ("图书馆", 3, "圖書館"),
        ("关", 1, None),
        ("门", 1, "門"),
    ]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("好" * 20_001, {}, "20,000"),
        ("好。" * 501, {}, "501 sentences"),
        ("Hi.", {"sentences": 0}, "sentences"),
        ("Hi.", {"model": "bart"}, "lead, textrank, t5"),
        ("Hi.", {"model": None}, "lead, textrank, t5"),
        ("Отличный фильм", {}, "neither Chinese nor English"),
        ("今天天气很好。", {"model": "t5"}, "cannot read Chinese"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(text, options, cause):
    with pytest.raises(InputError, match=cause):
        api.summarize(text, **options)
