"""A short pass from end to end through the models that the app serves."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.quality import recorded_table
from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.models.folder import read_scores
from nlpdemo.models.tasks import CLASSIFY, TAG_ENTITIES
from nlpdemo.text.language import detect
from nlpdemo.topics.vectors.space import space_for


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("man king woman", ["queen"]),
        ("男人 国王 女人", ["女王", "王后"]),
        ("中国 北京 日本", ["东京"]),
    ],
)
def test_analogies(question, answers):
    assert api.analogy(*question.split()).words[0].word in answers


@pytest.mark.parametrize(
    "words",
    [
        "happy breakfast cat rain kitchen puppy kitten homework awesome",
        "开心 难过 吃饭 睡觉 猫 狗 下雨 作业 妈妈 好吃 手机 苹果 漂亮 谢谢 自然语言",
    ],
)
def test_the_vectors_know_everyday_words(words):
    vocabulary = space_for(words.split()).words
    assert len(vocabulary) >= 60_000
    assert set(words.split()) - set(vocabulary) == set()


@pytest.mark.parametrize("model", ["lstm", "bert"])
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("这部电影非常精彩，值得一看。", "positive"),
        ("房间很干净，我非常满意。", "positive"),
        ("这家店的东西不好吃。", "negative"),
        ("i love this film", "positive"),
        ("This is not a good film.", "negative"),
    ],
)
def test_sentiment(model, text, label):
    verdict = api.sentiment(text, model)
    assert (verdict.label, verdict.positive > 0.5) == (label, label == "positive")


@pytest.mark.parametrize(
    "text",
    ["I bought a table.", "这本书有三百页", "你几点下课？", "hello", "table", "桌子"],
)
def test_a_plain_fact_is_neutral_unless_a_two_way_choice_is_forced(text):
    verdict, forced = api.sentiment(text), api.sentiment(text, neutral=False)
    assert (verdict.label, sorted(forced.probabilities)) == ("neutral", ["negative", "positive"])
    expected = verdict.positive / (1 - verdict.probabilities["neutral"])
    assert forced.positive == pytest.approx(expected)


@pytest.mark.parametrize("model", ["lstm", "bert"])
def test_emoji_carry_sentiment_and_complaints_are_known(model):
    assert [api.sentiment(face, model).label for face in "😍😡"] == ["positive", "negative"]
    complaint = api.sentiment("It came cracked, so please refund it.", model)
    assert (complaint.label, complaint.reading.unknown) == ("negative", ())


def test_the_adapters_of_a_language_read_one_copy_of_its_encoder():
    def first_matrix(task):
        engine = store.model_for(task, store.find(task, "bert", "en")).model.engine
        return next(x for x in engine.weights.values() if x.shape == (768, 768))

    assert np.shares_memory(first_matrix(CLASSIFY), first_matrix(TAG_ENTITIES))


def test_six_hundred_words_are_all_read():
    verdict = api.sentiment("good " * 600)
    assert (verdict.label, verdict.reading.tokens, verdict.reading.windows) == ("positive", 600, 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Tavrenko works at Quillfeather in Oslo.",
            [("PER", 0, 8), ("ORG", 18, 30), ("LOC", 34, 38)],
        ),
        (
            "It rained all day. " * 120 + "Then Alice went to Paris.",
            [("PER", 2285, 2290), ("LOC", 2299, 2304)],
        ),
        ("3. S. Waugh scored a century.", [("PER", 3, 11)]),
        ("🙂 We met Alice's brother.", [("PER", 9, 14)]),
        ("taylor swift played in london", [("PER", 0, 12), ("LOC", 23, 29)]),
        ("THE BANK OF JAPAN MET IN TOKYO", [("ORG", 4, 17), ("LOC", 25, 30)]),
        ("张三在北京大学读书，后来去了上海。", [("PER", 0, 2), ("ORG", 3, 7), ("LOC", 14, 16)]),
        (
            "字节跳动和腾讯视频今天宣布与OpenAI合作。",
            [("ORG", 0, 4), ("ORG", 5, 9), ("ORG", 14, 20)],
        ),
        ("I met taylor swift in london", [("PER", 6, 18), ("LOC", 22, 28)]),
        ("今天下了一天的雨。" * 70 + "张三去了上海。", [("PER", 630, 632), ("LOC", 634, 636)]),
    ],
    ids=[
        "rare names",
        "long",
        "initial",
        "possessive",
        "lower case",
        "capitals",
        "Chinese",
        "a firm named with ordinary words",
        "one capital",
        "long Chinese",
    ],
)
def test_entities(text, expected):
    assert [(e.label, e.start, e.end) for e in api.entities(text).entities] == expected


def test_next_tokens():
    found = {c.text: c.probability for c in api.next_tokens("The library opens at").candidates}
    assert (found[" the"], found[" 7"]) == pytest.approx((0.1476, 0.0525), abs=1e-4)


def test_temperature_zero_is_the_greedy_decoding_of_transformers():
    folder = store.locate(CATALOG["lm-gpt2-en"])
    tokenizer, model = (
        AutoTokenizer.from_pretrained(folder),
        AutoModelForCausalLM.from_pretrained(folder),
    )
    prompt = tokenizer("The library opens at", return_tensors="pt")
    with torch.inference_mode():
        expected = tokenizer.decode(
            model.generate(**prompt, max_new_tokens=12, do_sample=False)[0, 4:]
        )
    assert api.generate("The library opens at", max_new_tokens=12, temperature=0).text == expected


def test_sampling_varies_and_a_seed_repeats_it_among_threads():
    def write(seed, top_k=50):
        return api.generate("The library opens at", max_new_tokens=10, seed=seed, top_k=top_k).text

    with ThreadPoolExecutor(3) as pool:
        first, other, again = pool.map(write, [1, 2, 1])
    assert first == again != other
    assert write(1, top_k=5) != write(1, top_k=500)


@pytest.mark.parametrize(
    ("prompt", "tokens"), [("森林" * 200, 1200), (" a" * 1020, 1020)], ids=["1200", "1020"]
)
def test_a_prompt_past_the_context_is_trimmed_and_says_so(prompt, tokens):
    result = api.generate(prompt, max_new_tokens=20, temperature=0, language="en")
    assert (result.prompt_tokens, result.trimmed_tokens) == (tokens, tokens - 1004)


def test_the_neural_language_models_beat_the_trigram_on_the_same_tokens():
    trigram, *neural = (read_scores(SHIPPED / f"lm-{m}-zh")[0] for m in ("ngram", "lstm", "gpt2"))
    assert all(s.value < trigram.value and s.details == trigram.details for s in neural)


@pytest.mark.parametrize("model", ["ngram", "lstm", "gpt2", "bert"])
def test_a_chinese_prompt_is_continued_in_chinese(model):
    text = api.generate("在美丽的森林中，", model, max_new_tokens=200, seed=1).text
    assert detect(text) == "zh" and "<" not in text
    assert api.next_tokens("大家都很高", model=model).candidates[0].text == "兴"
    tokens = api.surprise("小兔子和它的朋肚一起回家了。", model).tokens
    assert max(tokens, key=lambda token: token.bits).text == "肚"


def test_the_docs_show_the_recorded_scores():
    assert recorded_table() in (Path(__file__).parents[1] / "docs" / "models.md").read_text("utf-8")


def test_the_shipped_weights_are_small_enough_and_hold_no_pickle():
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    sizes = [path.stat().st_size for path in files]
    assert max(sizes) < 25_000_000
    assert {path.suffix for path in files} <= {
        ".json",
        ".md",
        ".npz",
        ".safetensors",
        ".svg",
        ".txt",
    }


def test_berts_two_kinds_of_quotation_mark_are_one():
    found = {x.text: x.probability for x in api.next_tokens("小猫对妈妈说：", 50).candidates}
    scored = [api.surprise(f"小猫对妈妈说：{mark}").tokens[-1].probability for mark in "“「"]
    assert "「" not in found and scored == pytest.approx([found["“"]] * 2, rel=1e-3)
