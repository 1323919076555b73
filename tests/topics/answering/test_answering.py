import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from nlpdemo import api
from nlpdemo.data.sources import sample_text
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.engines.fast import FastEngine
from nlpdemo.models.tasks import ANSWER
from nlpdemo.models.windows import windows
from nlpdemo.topics.answering import spans
from nlpdemo.topics.answering.retrieval import retrieve
from nlpdemo.topics.answering.support import content_words
from nlpdemo.topics.search.ranking import Searching

ENGLISH, CHINESE = (sample_text(f"passages-{x}").split("\n") for x in ("en", "zh"))


def stock_scores(folder, question, passage):
    inputs = AutoTokenizer.from_pretrained(folder)(question, passage, return_tensors="pt")
    with torch.no_grad():
        output = AutoModelForQuestionAnswering.from_pretrained(folder)(**inputs)
    own = [i for i, text in enumerate(inputs.sequence_ids()) if text == 1]
    return torch.stack([output.start_logits[0, own], output.end_logits[0, own]], 1).numpy()


def own_scores(answer):
    return np.array([(token.start_score, token.end_score) for token in answer.tokens])


def test_the_scores_are_those_of_transformers():
    question, folder = "How deep is Lake Baikal?", store.locate(CATALOG["qa-distilbert-en"])
    answer = api.answer(question, ENGLISH[1])
    assert own_scores(answer) == pytest.approx(stock_scores(folder, question, ENGLISH[1]), abs=1e-3)
    assert answer.text == "1,642 metres" == ENGLISH[1][answer.start : answer.end]
    assert 0.5 < answer.probability <= answer.candidates[0].probability


@pytest.mark.parametrize("in_torch", [False, True])
def test_bert_is_told_which_text_is_the_passage(with_head, monkeypatch, in_torch):
    folder = with_head("AutoModelForQuestionAnswering", ["start", "end"])
    monkeypatch.setenv("NLPDEMO_FLOAT32", str(int(in_torch)))
    answer = api.answer("张三在", "李四去北京。", folder)
    assert own_scores(answer) == pytest.approx(
        stock_scores(folder, "张三在", "李四去北京。"), abs=1e-4
    )
    reader = store.model_for(ANSWER, store.folder_entry(folder))
    assert isinstance(reader.model.engine, FastEngine) != in_torch


@given(st.integers(1, 400), st.integers(0, 99))
def test_the_best_span_is_the_best_of_all_that_end_after_they_start_on_whole_words(length, seed):
    """Each window gives a token the same scores here, so the windows must change nothing."""
    draw = np.random.default_rng(seed)
    (starts, ends), continues = draw.normal(size=(2, length)), draw.random(length) < 0.3
    continues[0] = False
    read = [spans.Window(x, starts[x], ends[x], 0) for x in windows(length, 200, spans.LONGEST)]
    scores = spans.span_scores(read, continues)
    allowed = [
        (i, j)
        for i in np.flatnonzero(~continues)
        for j in range(i, min(i + spans.LONGEST, length))
        if j + 1 == length or not continues[j + 1]
    ]
    assert np.isfinite(scores).sum() == len(allowed)
    assert next(spans.best_first(scores)) == max(allowed, key=lambda x: starts[x[0]] + ends[x[1]])
    assert spans.end_shares(np.isfinite(scores) * 1.0).sum() == len(allowed)


@pytest.mark.parametrize(
    ("passages", "question", "right"),
    [(ENGLISH, "Why does bread rise?", "yeast"), (CHINESE, "朱鹮是在哪里重新发现的？", "洋县")],
    ids=["en", "zh"],
)
def test_an_answer_at_the_end_of_a_long_passage_is_found(passages, question, right):
    passage = " ".join([*passages[:5], *passages])
    answer = api.answer(question, passage)
    assert right in answer.text == passage[answer.start : answer.end]
    assert len(answer.windows) > 1 and answer.windows[-1].end == len(passage)
    assert sum(x.starts for x in answer.tokens) == pytest.approx(1)
    assert sum(x.ends for x in answer.tokens) == pytest.approx(1)


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("Who invented the telephone?", ENGLISH[3]),
        ("What do pandas eat?", ENGLISH[2]),
        ("电话是谁发明的？", CHINESE[0]),
        ("长城有多长？", CHINESE[2]),
    ],
    ids=range(4),
)
def test_a_passage_on_another_subject_has_no_answer(question, passage):
    answer = api.answer(question, passage)
    assert (answer.text, answer.start, answer.end, answer.probability) == ("", 0, 0, 0)
    assert answer.candidates


@pytest.mark.parametrize(
    ("question", "passage", "right"),
    [
        ("Where is the oﬃce?", "😀 The of\xadfice is in Reyk\u200bjavik.", "Reyk\u200bjavik"),
        ("這座橋連接哪些城市？", "這座橋連接香港和澳門，於2018年通車。", "香港和澳門"),
    ],
    ids=["pasted", "traditional"],
)
def test_the_answer_is_in_the_passages_own_characters(question, passage, right):
    answer = api.answer(question, passage)
    assert answer.text == passage[answer.start : answer.end] == right
    assert all(passage[x.start : x.end] == x.text for x in answer.tokens + answer.candidates)


@pytest.mark.parametrize(
    ("question", "passage", "cause"),
    [
        ("", ENGLISH[0], "Type a question"),
        ("Why?", " ", "no passage"),
        ("湖有多深？", ENGLISH[1], "ask in English"),
        ("How deep is the lake?", CHINESE[1], "ask in Chinese"),
        ("Où se trouve le lac le plus profond du monde?", ENGLISH[1], "neither Chinese nor"),
        ("Why " * 65, ENGLISH[1], "65 tokens"),
        ("Why?", "a " * 5001, "limit is 10,000"),
    ],
    ids=range(7),
)
def test_bad_input_names_its_cause(question, passage, cause):
    with pytest.raises(InputError, match=cause):
        api.answer(question, passage)


def test_an_encoder_whose_head_was_never_trained_is_refused(tiny_bert):
    with pytest.raises(ModelError, match="finding answers"):
        api.answer("Why?", "Just so.", tiny_bert)


def test_a_passage_in_the_other_language_is_passed_over():
    search = Searching("Where did Zhurong land?", [CHINESE[5], ENGLISH[9]])
    found = retrieve(search, "embedding", 1)
    assert (list(found.passages), found.passed_over) == ([1], [0])
    assert list(retrieve(search, "embedding", 1, bilingual=True).passages) == [0]


def test_words_are_supported_in_any_form_and_numbers_only_exactly():
    text = "The vault's doors were opening in 1947, at 1642 metres. 天眼在贵州，很有名。"
    words = content_words(text, [ENGLISH[0], ENGLISH[1], "天眼建在貴州省。"])
    assert [x.text for x in words if not x.found] == ["doors", "1947", "有名"]
    assert {"vault's", "opening", "1642", "贵州"} < {x.text for x in words if x.found}
