import re

import pytest

from nlpdemo.data.sources import sample_text
from nlpdemo.topics.vectors import skip_gram

WORDS = {"b": "i", "a": "love", "c": "nlp", "word": "i", "first": "i", "second": "i"}
TINY = WORDS | {"own": True, "corpus": "I love NLP", "start": "i", "end": "nlp", "words": "love"}


@pytest.mark.parametrize("question", ["analogy", "neighbors", "similarity", "axis", "learn"])
@pytest.mark.parametrize("options", [{}, {"solid": True, "negatives": 0}, {"epoch": 0}])
def test_each_question_draws_for_three_words(draw, question, options):
    view = draw("vectors", question=question, **TINY | options)
    assert "nan" not in view["ranking"] and "i" in re.sub("<.*?>", "", str(view["map"].data))


def test_an_analogy_with_no_word_left_says_why(draw):
    html = draw("vectors", **TINY)["ranking"]
    assert "i − love + nlp ≈ ?" in html and "no words besides the inputs" in html
    assert draw("vectors", **TINY, exclude=False)["ranking"].count("<bdi>") == 3


@pytest.mark.parametrize("epoch", [0, 2, 30])
def test_a_query_uses_the_epoch_shown_and_says_so(draw, epoch):
    run = skip_gram.train(sample_text("toy-en"))
    cat, dog = (run.history[epoch, run.words.index(word)] for word in ("cat", "dog"))
    view = draw("vectors", own=True, question="similarity", first="cat", second="dog", epoch=epoch)
    assert f"= {cat @ dog:.3f}".replace("-", "−") in view["ranking"]
    assert f"after epoch {epoch} of 30" in view["about"]
