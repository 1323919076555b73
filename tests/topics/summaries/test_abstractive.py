"""T5's summaries against `generate`."""

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api, limits
from nlpdemo.data.sources import sample_text
from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.runtime import progress
from nlpdemo.text.blocklist import MASK
from nlpdemo.topics.summaries.abstractive import cut
from nlpdemo.topics.translation.translating import Translating


def test_each_part_is_summarized_as_generate_does(monkeypatch):
    """Left to itself, T5 would repeat the short text and stop early, so each setting matters."""
    folder = store.locate(CATALOG["translation-t5"])
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    task = dict(network.config.task_specific_params["summarization"])
    prefix, short = task.pop("prefix"), "The train to Łódź was late."
    long = sample_text("article-bees").partition("Above them, ")[2].partition(" Gardens")[0]
    monkeypatch.setattr(limits, "SUMMARIZED_TOKENS", 48)
    heard = []
    token = progress.listener.set(heard.append)
    whole, alone = api.summarize(long, "t5"), api.summarize(short, "t5")
    progress.listener.reset(token)

    assert " ".join(part.text for part in whole.parts) == long
    assert whole.text.split("\n") == [part.summary for part in whole.parts] != [whole.text]
    assert any(x.stage == "writing" and x.fraction for x in heard)
    assert [x.text for x in alone.unknown_words] == ["Ł", "ź"]
    for part in (whole.parts[-1], *alone.parts):
        ids = network.generate(**tokenizer(prefix + part.text, return_tensors="pt"), **task)
        assert part.finished and part.summary == tokenizer.decode(ids[0], skip_special_tokens=True)


def test_it_is_the_translators_own_model_in_the_fast_engine_and_fit_for_a_class(monkeypatch):
    model = Translating("Hi.", "t5", "en", None).model
    assert model.network.decoder.__name__ == model.network.encoder.__name__ == "fast"
    monkeypatch.setattr(store, "locate", None)  # a second copy would have to be found
    written = api.summarize("The porn shop was closed by the police.", "t5").text
    assert MASK in written and "porn" not in written


def test_a_translator_in_t5s_place_is_refused(monkeypatch):
    monkeypatch.setenv("NLPDEMO_MODEL_TRANSLATION_T5", str(SHIPPED / "translation-gru"))
    with pytest.raises(ModelError, match="translation-gru cannot summarize"):
        api.summarize("The cat sat.", "t5")


@given(length=st.integers(1, 200), openings=st.sets(st.integers(0, 200)), most=st.integers(1, 60))
def test_the_parts_fit_and_hold_each_token_once(length, openings, most):
    parts = list(cut(length, sorted(x for x in openings if x < length), most))
    assert [token for part in parts for token in part] == list(range(length))
    assert max(map(len, parts)) <= most and (len(parts) == 1) == (length <= most)


def test_a_part_begins_with_a_sentence_where_there_is_one():
    assert list(cut(100, [0, 20, 44, 70], 80)) == [range(44), range(44, 100)]
    assert list(cut(100, [0], 80)) == [range(50), range(50, 100)]
