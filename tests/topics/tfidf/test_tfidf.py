import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import issparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.topics.tfidf import explore
from nlpdemo.topics.tfidf.counting import TokenRules
from nlpdemo.topics.tfidf.weighting import IDF, TF

C = [
    "i love machine learning",
    "machine learning is great",
    "deep learning is a subset of machine learning",
]
sentences = st.lists(st.sampled_from("a cat dog sat the 猫 北京".split()), max_size=8).map(" ".join)
corpora = st.lists(sentences, min_size=1, max_size=6).filter(any)


@given(corpora, st.booleans(), st.booleans())
def test_equals_scikit_learn(documents, log, l2):
    reference = TfidfVectorizer(analyzer=str.split, sublinear_tf=log, norm="l2" if l2 else None)
    expected = reference.fit_transform(documents).toarray()
    table = api.tfidf(documents, tf="log" if log else "count", l2=l2)
    assert table.terms == list(reference.get_feature_names_out())
    assert table.matrix.toarray() == pytest.approx(expected, abs=1e-9)
    assert table.similarity == pytest.approx(cosine_similarity(expected), abs=1e-9)


def test_without_single_letters_it_equals_scikit_learn_untouched():
    expected = TfidfVectorizer().fit_transform(C).toarray()
    assert api.tfidf(C, drop_single_letters=True).matrix.toarray() == pytest.approx(
        expected, abs=1e-9
    )


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("textbook", [0, 0.4055, 1.0986]),
        ("smoothed", [-0.2877, 0, 0.4055]),
        ("smoothed_plus_one", [0.7123, 1, 1.4055]),
        ("sklearn", [1, 1.2877, 1.6931]),
    ],
)
def test_the_four_formulas(formula, expected):
    table = api.tfidf(C, formula)
    idf = [table.idf[table.terms.index(term)] for term in ("learning", "is", "deep")]
    assert idf == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"formula": "smoothed_plus_one", "tf": "relative", "l2": False}, 0.1781),
        ({}, 0.4698),
        ({"drop_single_letters": True}, 0.5120),
    ],
)
def test_learning_in_the_third_document(options, expected):
    table = api.tfidf(C, **options)
    assert table.matrix[2, table.terms.index("learning")] == pytest.approx(expected, abs=1e-4)


def test_counts_and_one_hot():
    table = api.tfidf(["Fruit flies like time flies a fruit", "an arrow banana"])
    columns = [
        table.terms.index(term) for term in "time fruit flies like a an arrow banana".split()
    ]
    assert list(explore.view(table, "counts").toarray()[0, columns]) == [1, 2, 2, 1, 1, 0, 0, 0]
    assert list(explore.view(table, "one_hot").toarray()[0, columns]) == [1, 1, 1, 1, 1, 0, 0, 0]


def test_chinese_is_segmented_and_single_characters_count():
    table = api.tfidf(["我喜欢北京", "我喜欢上海"])
    assert (len(table.terms), round(table.similarity[0][1], 4)) == (4, 0.5031)
    assert len(api.tfidf(["猫 吃 鱼", "狗 吃 肉"], drop_single_letters=True).terms) == 5
    rooms = api.tfidf(["房间干净", "房间肮脏"])
    assert rooms.terms == ["干净", "房间", "肮脏"]
    assert rooms.counts.toarray().tolist() == [[1, 1, 0], [0, 1, 1]]


def test_stop_words_go_but_negations_stay():
    assert api.tfidf(["it is not good", "我不喜欢"], remove_stop_words=True).terms == [
        "good",
        "not",
        "不",
        "喜欢",
    ]


@given(corpora, st.sampled_from(list(IDF)), st.sampled_from(list(TF)))
def test_the_working_shown_gives_the_weight_shown(documents, formula, tf):
    table = api.tfidf(documents, formula, tf=tf)
    for document, column in np.ndindex(table.matrix.shape):
        cell = explore.arithmetic(table, document, column)
        assert cell.length == pytest.approx(np.linalg.norm(cell.row))
        assert cell.weight == pytest.approx(cell.tf * cell.idf / (cell.length or 1))


def test_search_scores_are_cosines_and_their_shares_add_up():
    reference = TfidfVectorizer(analyzer=str.split).fit(C)
    cosines = cosine_similarity(reference.transform(["deep learning"]), reference.transform(C))[0]
    found = explore.search(api.tfidf(C), "Deep learning, zebra", TokenRules())
    assert [hit.document for hit in found.hits] == list(np.argsort(-cosines))
    assert found.unknown == ["zebra"]
    for hit in found.hits:
        assert hit.score == pytest.approx(cosines[hit.document])
        assert hit.score == pytest.approx(sum(share for _, share in hit.shares))


def test_a_query_of_unknown_words_matches_nothing():
    assert explore.search(api.tfidf(C), "zebra", TokenRules()).hits == []


def test_keywords_leave_out_words_of_no_weight():
    assert [term for term, _ in explore.keywords(api.tfidf(C, "textbook"), 1)] == ["great", "is"]


def test_ten_thousand_documents_stay_sparse():
    draw = random.Random(0)
    table = api.tfidf(
        [" ".join(f"w{draw.randrange(50_000)}" for _ in range(10)) for _ in range(10_000)]
    )
    assert issparse(table.matrix) and table.matrix.nnz <= 100_000
    assert len(explore.commonest_terms(table, range(8), 24)) == 24
    assert "similarity" not in vars(table)


@pytest.mark.parametrize(
    "documents", [[], ["", " "], ["!?"], "one string", [1], None, ["a"] * 10_001]
)
def test_bad_documents(documents):
    with pytest.raises(InputError):
        api.tfidf(documents)


@pytest.mark.parametrize(
    ("documents", "first"),
    [
        (["a zebra and me", "cats"], "zebra"),
        (["我的鱼", "猫"], "鱼"),
        (["the the zebra", "x"], "the"),
    ],
)
def test_a_function_word_loses_a_tie_for_keyword_but_keeps_a_lead(documents, first):
    assert explore.keywords(api.tfidf(documents), 0)[0][0] == first
