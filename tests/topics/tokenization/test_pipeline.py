import pytest
from sklearn.feature_extraction.text import CountVectorizer

from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.tokenization.pipeline import ngrams, preprocess, substitutions
from nlpdemo.topics.tokenization.tokenizers import by_word


def stages(text, **options):
    return {s.name: s for s in preprocess([word.piece for word in by_word(text).tokens], **options)}


def test_each_stage_says_what_it_removed():
    result = stages("The cats, the CATS ran 3.5 km! https://a.org")
    removed = {name: [c.before for c in s.changes if not c.after] for name, s in result.items()}
    assert removed["clean"] == [",", "!", "https://a.org"]
    assert removed["stop_words"] == ["the", "the"]
    assert (result["stem"].tokens, result["stem"].types) == (["cat", "cat", "ran", "3.5", "km"], 4)


@pytest.mark.parametrize(
    ("text", "negation"), [("我不喜欢", "不"), ("It is not good", "not"), ("I don’t", "don't")]
)
def test_negations_go_only_when_asked(text, negation):
    assert negation in stages(text)["stem"].tokens
    assert negation not in stages(text, drop_negations=True)["stem"].tokens


def test_good_service_and_bad_service_stay_different():
    assert stages("服务好")["stem"].tokens != stages("服务差")["stem"].tokens


def test_a_stage_can_be_left_out():
    assert stages("The Cats", steps=["stem"])["stem"].tokens == ["The", "Cat"]


@pytest.mark.parametrize(("unit", "joiner"), [("word", " "), ("char", "")])
@pytest.mark.parametrize("n", [1, 2, 3])
def test_ngrams_are_scikit_learns(unit, joiner, n):
    text = "to be or not to be"
    reference = CountVectorizer(analyzer=unit, ngram_range=(n, n)).build_analyzer()(text)
    assert sorted(map(joiner.join, ngrams(text.split(), n, unit).elements())) == sorted(reference)


def test_chinese_character_ngrams_have_no_invented_spaces():
    assert list(ngrams(["房间", "好"], 2, "char")) == [("房", "间"), ("间", "好")]


def test_the_normalising_stage_counts_each_substitution():
    assert substitutions(normalise("ﬁne ﬁsh\u200b")) == {
        ("variant", "ﬁ", "fi"): 2,
        ("invisible", "\u200b", ""): 1,
    }
