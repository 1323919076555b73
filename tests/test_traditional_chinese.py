"""Traditional text gets the answers of the Simplified text, in the visitor's own characters."""

import opencc
import pytest

from nlpdemo import api
from nlpdemo.data import classroom
from nlpdemo.models.folder import read_vocabulary, write_vocabulary

to_simplified, to_traditional = (opencc.OpenCC(way).convert for way in ("tw2s", "s2tw"))
TEXT = "张华在台湾买的电脑很难用，他觉得很失望。"
GIVEN = "張華在台灣買的電腦很難用，他覺得很失望。"


def test_words_tags_and_entities_have_the_same_offsets():
    for answer in (
        lambda text: [(x.start, x.end, x.piece) for x in api.tokenize(text).tokens],
        lambda text: [(x.start, x.end, x.tag) for x in api.parts_of_speech(text).tokens],
        lambda text: [(x.start, x.end, x.piece) for x in api.tokenize(text, "neural").tokens],
        lambda text: [(x.start, x.end, x.head) for x in api.parse(text, "shift-reduce").tokens],
        lambda text: [(x.start, x.end, x.label) for x in api.entities(text).entities],
        lambda text: api.sentiment(text).probabilities,
        lambda text: api.surprise(text).perplexity,
    ):
        assert answer(GIVEN) == answer(TEXT)
    assert [entity.text for entity in api.entities(GIVEN).entities] == ["張華", "台灣"]


def test_terms_are_the_documents_own_and_either_script_is_one_term():
    table = api.tfidf(["我喜歡電腦和台灣", "我喜欢電影"])
    assert set(table.terms) == {"我", "喜歡", "電腦", "和", "台灣", "電影"}


def test_what_a_model_offers_comes_back_in_traditional_characters():
    for offered in (
        lambda spell: [x.word for x in api.neighbors(spell("电脑")).words],
        lambda spell: [x.text for x in api.fill_mask(spell("这是我们的学[MASK]。")).candidates],
        lambda spell: [x.text for x in api.next_tokens(spell("他们在图书")).candidates],
        lambda spell: [api.generate(spell("从前有一个国王，"), seed=1).text],
        lambda spell: api.attention(spell("小猫饿了")).tokens,
    ):
        simplified, traditional = offered(str), offered(to_traditional)
        assert traditional != simplified
        assert list(map(to_simplified, traditional)) == list(map(to_simplified, simplified))


@pytest.mark.parametrize("model", ["logistic", "cnn"])
def test_a_classifier_whose_vocabulary_is_traditional_still_reads_it(tmp_path, model):
    """Release 0.1.0 kept the characters of the training text."""
    trained = api.train_classifier(classroom.table("sample-reviews-zh"), model, epochs=1)
    trained.save(tmp_path)
    terms = {}
    for term in read_vocabulary(tmp_path):
        terms[to_traditional(term) + "'" * (to_traditional(term) in terms)] = None
    write_vocabulary(tmp_path, list(terms))
    assert api.load_classifier(tmp_path).predict("房間很髒").reading.unknown == ()
