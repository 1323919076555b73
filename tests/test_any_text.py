"""No text crashes a public function, and every offset slices the text as it was given."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlpdemo import api
from nlpdemo.errors import InputError
from tests.strategies import awkward_text

FUNCTIONS = {
    **{
        name: partial(api.tokenize, tokenizer=name) for name in ("char", "word", "wordpiece", "bpe")
    },
    **{name: partial(api.entities, model=name) for name in ("lookup", "hmm", "crf", "bert")},
    **{f"sentiment-{name}": partial(api.sentiment, model=name) for name in ("lstm", "bert")},
    **{
        f"generate-{name}": partial(api.generate, model=name, max_new_tokens=2, seed=0)
        for name in ("ngram", "lstm", "gpt2")
    },
    "tfidf": lambda text, **options: api.tfidf([text, text[::-1]], **options),
    "neighbors": api.neighbors,
    "similarity": lambda text, **options: api.similarity(text, text, **options),
    "analogy": lambda text, **options: api.analogy(text, text, text, **options),
    "senses": api.senses,
    "disambiguate": lambda text, **options: api.disambiguate(text, text[:9], "lesk", **options),
    "parts_of_speech": api.parts_of_speech,
    **{f"parse-{name}": partial(api.parse, model=name) for name in ("bert", "shift-reduce")},
    "constituents": api.constituents,
    "next_tokens": api.next_tokens,
    "surprise": api.surprise,
    "fill_mask": lambda text, **options: api.fill_mask(f"{text}[MASK]", **options),
    "attention": api.attention,
    "translate": api.translate,
    "search": lambda text, **options: api.search(text, [text[::-1], text], "hybrid", **options),
    "answer": lambda text, **options: api.answer(text[:20], text, **options),
    "summarize": api.summarize,
    "rouge": lambda text, **options: api.rouge(text, text[::-1], **options),
    "bleu": lambda text, **options: api.bleu([text], [text[::-1]], **options),
}


@pytest.mark.parametrize("name", FUNCTIONS)
@settings(max_examples=12)
@given(text=awkward_text | st.text(max_size=3), language=st.sampled_from([None, "en", "zh"]))
def test_any_text_gets_an_answer_or_a_message(name, text, language):
    try:
        result = FUNCTIONS[name](text, language=language)
    except InputError as error:
        assert error.message("en") != error.message("zh")
        return
    lists = [getattr(result, field, None) for field in ("tokens", "words", "entities")]
    spans = [x for found in lists if isinstance(found, list) for x in found if hasattr(x, "start")]
    assert [text[span.start : span.end] for span in spans] == [span.text for span in spans]
