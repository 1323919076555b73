import math
import shutil
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from transformers import AutoModel, AutoTokenizer

from nlpdemo import api, limits
from nlpdemo.data.sources import sample_text
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.runtime import progress
from nlpdemo.topics.search.ranking import CHOICES, LEXICAL, METHODS, Searching
from nlpdemo.topics.tfidf import explore
from nlpdemo.topics.tfidf.counting import TokenRules

ENGLISH, CHINESE = (sample_text(f"passages-{x}").split("\n") for x in ("en", "zh"))
texts = st.lists(st.sampled_from(["cat", "dog", "fish", "owl"]), min_size=1, max_size=9).map(
    " ".join
)


def scores(query, documents, model):
    found = {hit.index: hit.score for hit in api.search(query, documents, model).hits}
    return [found.get(i, 0) for i in range(len(documents))]


def best(query, documents, model):
    return api.search(query, documents, model).hits[0].index


@given(texts, st.lists(texts, min_size=1, max_size=6))
def test_tfidf_is_scikit_learns_cosine(query, documents):
    reference = TfidfVectorizer().fit(documents)
    expected = (reference.transform(documents) @ reference.transform([query]).T).toarray()
    assert scores(query, documents, "tfidf") == pytest.approx(expected.ravel())


def test_bm25_worked_by_hand():
    """Two of three documents have "cat", and the mean length is 3."""
    idf = math.log(1 + 1.5 / 2.5)
    expected = [idf * 2 * 2.2 / (2 + 1.2 * 0.75), idf * 2.2 / (1 + 1.2 * 1.75), 0]
    documents = ["cat cat", "cat dog dog dog dog dog", "owl"]
    assert scores("cat", documents, "bm25") == pytest.approx(expected)


@pytest.mark.parametrize("method", LEXICAL)
@given(texts, st.lists(texts, min_size=1, max_size=6))
def test_the_reasons_add_up_to_the_score_and_the_best_comes_first(method, query, documents):
    search = Searching(query, documents)
    hits = search.hits(method)
    assert [x.score for x in hits] == sorted((x.score for x in hits), reverse=True)
    sharing = {i for i, text in enumerate(documents) if set(text.split()) & set(query.split())}
    assert {hit.index for hit in hits} == sharing
    for hit in hits:
        assert sum(x.score for x in search.reasons(method, hit.index)) == pytest.approx(hit.score)


INSIDE = ["今天天气很好", "我喜欢小猫", "天气预报说明天下雨", "他在大学教书"]


@pytest.mark.parametrize(
    ("query", "found"),
    [("天气", {0, 2}), ("天氣", {0, 2}), ("猫", {1}), ("北京大学", {3}), ("火车", set())],
)
def test_a_chinese_word_is_found_however_the_documents_were_cut(query, found):
    for method in LEXICAL:
        assert {hit.index for hit in api.search(query, INSIDE, method).hits} == found
    for tf in ("count", "log"):
        on_the_tab = explore.search(api.tfidf(INSIDE, tf=tf), query, TokenRules())
        assert {hit.document for hit in on_the_tab.hits} == found
        assert bool(on_the_tab.unknown) == (not found)


def test_an_english_word_is_found_in_a_possessive_and_a_compound():
    documents = ["Nothing here.", "The kakapo’s call", "A well-known ﬁlm"]
    assert [best(x, documents, "bm25") for x in ("Kakapo", "known", "film")] == [1, 2, 2]


def test_function_words_count_only_in_a_query_that_has_no_others():
    assert [x.index for x in api.search("How cold is Svalbard?", ENGLISH, "bm25").hits] == [0]
    assert best("to be", ["a cat", "to be or not to be"], "bm25") == 1


def test_sentence_vectors_are_the_mean_of_transformers_states():
    folder = store.locate(CATALOG["sentence-vectors"])
    query, documents = "Which bird cannot fly?", [*ENGLISH[1:4], CHINESE[2]]
    batch = AutoTokenizer.from_pretrained(folder)(
        [query, *documents], padding=True, return_tensors="pt"
    )
    with torch.no_grad():
        states = AutoModel.from_pretrained(folder)(**batch).last_hidden_state
    means = torch.nn.functional.normalize((states * batch["attention_mask"][..., None]).sum(1))
    expected = (means[1:] @ means[0]).tolist()
    assert scores(query, documents, "embedding") == pytest.approx(expected, abs=1e-4)


def test_a_paraphrase_a_rare_name_and_another_language():
    paraphrase = "How much sleep do doctors recommend?"
    assert api.search(paraphrase, ENGLISH, "bm25").hits == []
    assert best(paraphrase, ENGLISH, "embedding") == 7
    assert best("李冰是谁？", CHINESE, "bm25") == 0 != best("李冰是谁？", CHINESE, "embedding")
    assert best("世界上最深的湖在哪里？", ENGLISH, "embedding") == 1
    assert (best(paraphrase, ENGLISH, "hybrid"), best("李冰是谁？", CHINESE, "hybrid")) == (7, 0)


def test_the_end_of_a_long_passage_is_found_and_its_shares_add_up():
    long = " ".join([*ENGLISH[3:7] * 2, "The oﬃce cat sleeps all day on the warm printer."])
    search = Searching("Where does the cat nap?", [ENGLISH[0], long, " "])
    first, _ = search.hits("embedding")
    match = search.reasons("embedding", 1)
    assert first.index == 1 and match.part.start > 0 and match.part.end == len(long)
    assert sum(x.score for x in match.words) + match.rest == pytest.approx(first.score, abs=1e-4)
    assert all(long[x.start : x.end] == x.text for x in match.words)


def test_passages_are_encoded_once_with_progress_and_a_stop_loses_nothing(monkeypatch):
    documents = [f"Note {i}: {' ' * 3000}it rained." for i in range(4)]
    encoder, read = Searching("rain", documents).encoder, []
    vectors = encoder._window_vectors
    monkeypatch.setattr(encoder, "_window_vectors", lambda x: read.extend(x) or vectors(x))

    def stop_halfway(now):
        if now.stage == "encoding" and now.fraction == 0.5:
            raise InterruptedError

    token = progress.listener.set(stop_halfway)
    with pytest.raises(InterruptedError):
        api.search("rain", documents)
    progress.listener.reset(token)
    api.search("snow", documents)
    api.search("sun", documents[::-1])
    assert sorted(read) == [*documents, "snow", "sun"]


@pytest.mark.parametrize("model", CHOICES)
def test_blank_documents_keep_their_index_and_emoji_are_no_error(model):
    assert best("cat", ["", "a dog", " ", "a cat"], model) == 3
    assert len(api.search("😀", ["😀", "!!!"], model).hits) == (0 if model in LEXICAL else 2)


@pytest.mark.parametrize("model", METHODS)
@pytest.mark.parametrize(
    ("query", "documents", "cause"),
    [
        (" ", ["a"], "Type a question"),
        ("a", [], "no passage"),
        ("a", "a text", "documents"),
        ("a" * (limits.QUERY_CHARACTERS + 1), ["a"], "question has 2,001"),
        ("a", ["a" * 100_000] * 21, "most that can be searched"),
    ],
    ids=range(5),
)
def test_bad_input_names_its_cause(model, query, documents, cause):
    with pytest.raises(InputError, match=cause):
        api.search(query, documents, model)


def test_an_unknown_method_and_a_model_that_was_never_trained_for_sentences(tiny_bert):
    with pytest.raises(InputError, match="tfidf, bm25, embedding"):
        api.search("a", ["a"], "bm 25")
    with pytest.raises(ModelError, match="sentence-transformers"):
        api.search("a", ["a"], tiny_bert)


@pytest.mark.parametrize("mode", ["mean_tokens", "cls_token"])
def test_another_model_must_take_the_mean(tiny_bert, tmp_path, mode):
    folder = shutil.copytree(tiny_bert, tmp_path / "own")
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 16}')
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(f'{{"pooling_mode_{mode}": true}}')
    with pytest.raises(ModelError) if mode == "cls_token" else nullcontext():
        assert best("a cat", ["some dogs", "a cat"], folder) == 1


def test_cosines_stay_within_one():
    assert np.max(scores(ENGLISH[0], ENGLISH[:2], "embedding")) <= 1
