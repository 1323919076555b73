from nlpdemo.data.leakage import Phrases, marks, whole_sentences

SENTENCE = "a warm and very funny film about growing old"


def test_a_review_with_a_reply_added_is_the_same_review():
    assert marks(SENTENCE) & marks(f"{SENTENCE.upper()}. Reply: thank you!")
    assert not marks(SENTENCE) & marks("a warm and very dull play")


def test_the_phrases_of_a_sentence_are_recognised():
    phrases = Phrases([SENTENCE])
    assert "very funny" in phrases and "yet a warm and very funny play" in phrases
    assert "funny" not in phrases and "funny old" not in phrases


def test_only_whole_sentences_are_kept():
    rows = [(text, "1") for text in ("very funny film about growing", SENTENCE, "very funny")]
    assert list(whole_sentences(rows)) == [(SENTENCE, "1")]
