"""Causal models of `transformers`, held to that library's own numbers."""

import itertools
import math

import pytest
import torch
import transformers
from hypothesis import given

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.topics.generation import beams, chatbot, loading
from nlpdemo.topics.generation.surprise import score_text
from tests.strategies import awkward_text


@pytest.fixture(scope="module")
def like_uer(tiny_bert, tmp_path_factory):
    """The shape of uer/gpt2-chinese-cluecorpussmall: GPT-2 with a BERT tokenizer."""
    folder = tmp_path_factory.mktemp("uer")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    torch.manual_seed(0)
    config = transformers.GPT2Config(
        vocab_size=len(tokenizer),
        n_positions=16,
        n_embd=16,
        n_layer=2,
        n_head=2,
        initializer_range=0.3,
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def reference(folder, text):
    """The ids with [CLS] and without [SEP], and the log-probabilities after each."""
    ids = transformers.AutoTokenizer.from_pretrained(folder)(text)["input_ids"][:-1]
    with torch.inference_mode():
        logits = transformers.AutoModelForCausalLM.from_pretrained(folder)(
            torch.tensor([ids])
        ).logits
    return ids, logits[0].log_softmax(1)


def test_a_bert_tokenizer_gets_no_sep_after_the_prompt(like_uer):
    _, expected = reference(like_uer, "张三在")
    best = api.next_tokens("张三在", 1, like_uer).candidates[0]
    assert (best.id, best.probability) == pytest.approx(
        (int(expected[-1].argmax()), float(expected[-1].max().exp()))
    )


def test_a_bert_tokenizer_writes_no_spaces_between_characters_and_no_markers(like_uer, monkeypatch):
    monkeypatch.setenv("NLPDEMO_MODEL_LM_GPT2_ZH", str(like_uer))
    model = loading.choose("gpt2", "zh").model
    ids = model.encode("张三去北京。ab c").ids
    assert b"".join(map(model.token_bytes, ids)).decode() == "张三去北京。 ab c"
    written = [api.generate("张三", max_new_tokens=60, top_k=0, top_p=1, seed=i) for i in range(5)]
    assert not any(mark in story.text for story in written for mark in "[#")
    assert model.token_bytes(model.end_token) == b"[SEP]"


def test_perplexity_is_that_of_transformers(like_uer):
    ids, scores = reference(like_uer, "张三在北京。")
    expected = math.exp(-float(scores[range(len(ids) - 1), ids[1:]].mean()))
    assert api.surprise("张三在北京。", like_uer).perplexity == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("length", [1, 14, 15, 16, 23, 24, 50])
def test_a_text_past_the_context_has_every_token_scored_once(like_uer, length):
    text = ("张三在北京" * 10)[:length]
    result = api.surprise(text, like_uer)
    assert result.predicted == length and "".join(t.text for t in result.tokens) == text
    assert result.log_probability == pytest.approx(sum(t.log_probability for t in result.tokens))


@pytest.mark.parametrize("model", ["gpt2", "ngram"])
@given(text=awkward_text)
def test_the_scored_tokens_slice_the_text_in_order(model, text):
    tokens = api.surprise(text := f"a b {text}", model, "en").tokens
    assert all(text[t.start : t.end] == t.text for t in tokens)
    assert all(a.end <= b.start for a, b in itertools.pairwise(tokens))


def test_beam_search_equals_that_of_transformers():
    model = loading.choose("gpt2", "en").model
    prompt = torch.tensor([model.encode("The best way to learn is").ids])
    folder = store.locate(CATALOG["lm-gpt2-en"])
    expected = transformers.AutoModelForCausalLM.from_pretrained(folder).generate(
        prompt,
        num_beams=3,
        num_return_sequences=3,
        max_new_tokens=4,
        length_penalty=0.0,
        do_sample=False,
    )
    steps = beams.search(model, "The best way to learn is", 3, 4)
    assert [list(beam.ids) for beam in steps[-1]] == expected[:, prompt.shape[1] :].tolist()
    path = [
        step[place].ids[-1] for step, place in zip(steps, beams.winning_places(steps), strict=True)
    ]
    assert tuple(path) == steps[-1][0].ids


def test_beams_find_what_greedy_decoding_misses():
    model = loading.count_ngrams(["go a x", "go a y", "go a z", "go b c", "go b c"], 2, "none")
    greedy, best = (beams.search(model, "go", width, 5)[-1][0] for width in (1, 2))
    assert (greedy.text[:2], best.text, best.ended) == (" a", " b c", True)
    assert math.exp(best.log_probability) == pytest.approx(2 / 5)
    assert best.log_probability == score_text(model, "go b c", whole=True).log_probability


RULES = chatbot.read_rules(
    [["hi", "hi", "Hello"], [None], ["refund", "refund，money back, 退款, c++", "Sorry"]]
)


@pytest.mark.parametrize(
    ("message", "fired"),
    [
        ("this is it", []),
        ("Hi, a REFUND please", [(1, ["Hi"]), (3, ["REFUND"])]),
        ("hi, refund my money back", [(3, ["refund", "money back"]), (1, ["hi"])]),
        ("我要退款，ｈｉ", [(1, ["ｈｉ"]), (3, ["退款"])]),
        ("学c++吗", [(3, ["c++"])]),
    ],
)
def test_the_rule_with_the_most_keywords_fires(message, fired):
    matches = chatbot.matches(RULES, message)
    assert [(match.row, [span.text for span in match.found]) for match in matches] == fired
