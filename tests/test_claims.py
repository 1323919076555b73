"""What the lessons, the page and the READMEs say about data, held to the files in the repository.

benchmarks/claims.py checks what takes a corpus to check.
"""

import json
import random
import re
from collections import Counter
from pathlib import Path

import jieba
import numpy as np
import pytest
from safetensors.numpy import load_file

from benchmarks import claims
from benchmarks.claims import Claim
from finetune.common.defaults import REVIEWS
from finetune.everyday import compose
from nlpdemo import api
from nlpdemo.data import classroom
from nlpdemo.data.conll import read_conll
from nlpdemo.data.conllu import read_conllu
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.sources import SAMPLES, sample_text
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.models.folder import read_manifest, read_scores, read_vocabulary
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.sequence.pos_tags import UNIVERSAL
from nlpdemo.topics.vectors.space import space_for

ROOT = Path(__file__).parents[1]


def says(place, en, zh):
    assert Claim(place, en, zh).fault() == ""


def trained_on(key):
    return read_manifest(SHIPPED / key).training["data"]


def score(key, dataset=None):
    return next(x.value for x in read_scores(SHIPPED / key) if dataset in (None, x.dataset))


def test_the_script_fails_when_the_data_or_the_words_disagree(monkeypatch, tmp_path, capsys):
    (tmp_path / "sst2").mkdir()
    rows = "".join(f"film {i} is not good,negative\nfilm {i} is good,positive\n" for i in range(9))
    (tmp_path / "sst2" / "train.csv").write_text(f"text,label\n{rows}", "utf-8")
    monkeypatch.setenv("NLPDEMO_DATA_DIR", str(tmp_path))
    with pytest.raises(SystemExit, match="at fault: 2"):
        claims.main(["--only", "sst2"])
    assert "does not say ““not good” is in only 9 of the 18 rows" in capsys.readouterr().out
    assert "is not so" in Claim("sentiment.toml", "SST-2", "SST-2", true=False).fault()
    assert "does not say" in Claim("sentiment.toml", "SST-2", "很常见").fault()


def test_both_english_sentiment_models_learnt_from_sst2():
    says("sentiment.toml", "SST-2, which both learnt from", "两个模型都学过 SST-2")
    assert all("sst2" in trained_on(f"sentiment-{model}-en") for model in ("lstm", "bert"))
    says("sentiment.toml", "LSTM also had over a thousand negated", "另外学了一千多个否定句")
    negated = {x.text.rstrip(".!") for x in compose("en") if re.search(r"\bnot\b|n't", x.text)}
    assert "everyday-en" in trained_on("sentiment-lstm-en") and 1000 < len(negated) < 2000


def test_lora_trains_under_a_hundredth_of_the_weights_and_bert_reads_510_tokens():
    bert = store.model_for(CLASSIFY, store.find(CLASSIFY, "bert", "zh"))
    adapter = load_file(SHIPPED / "sentiment-bert-zh" / "adapter_model.safetensors")
    says("sentiment.how.value", "under 1% of its weights", "不到总量的 1%")
    assert sum(weights.size for weights in adapter.values()) < bert.parameters / 100
    says(
        "sentiment.how.value", f"at most {bert.model.window} tokens", f"{bert.model.window} 个词元"
    )


def test_the_made_up_names_are_not_in_the_taggers_training_data():
    says("entities.toml", "a name that they have never seen", "从没见过的名字")
    seen = {word.lower() for word in read_vocabulary(SHIPPED / "ner-lookup-en")}
    assert "washington" in seen and seen.isdisjoint({"tavrenko", "quillfeather", "zorbek"})


def test_the_models_learnt_from_the_kinds_of_text_that_the_page_names():
    says("entities.how.value", "learnt from news", "的新闻")
    for model in ("lookup", "hmm", "crf"):
        assert trained_on(f"ner-{model}-en") == ["conll2003"]
        assert trained_on(f"ner-{model}-zh") == ["msra-ner"]
    says("grammar.how.value", "trained on web text", "在网络文本上训练")
    assert trained_on("pos-en") == ["ud-english-ewt"]
    says("grammar.how.value", "on Wikipedia in Chinese", "在维基百科上训练")
    assert trained_on("pos-zh")[0] == "ud-chinese-gsdsimp"
    says("entities.how.value", "BERT also learnt from social media", "还学过社交媒体")
    assert "wnut17" in trained_on("ner-bert-en") and "weibo-ner" in trained_on("ner-bert-zh")
    says(
        "vectors.about.english", "Wikipedia, news, posts and everyday", "维基百科、新闻、帖子和日常"
    )
    assert {"wiki-en", "cnn-dailymail", "tweeteval-sentiment"} < set(trained_on("vectors-en"))
    says("vectors.about.chinese", "fiction, news, posts and reviews", "小说、新闻、微博和评论")
    assert {"novels-zh", "lcsts", "smp2020-ewect", REVIEWS["zh"][2]} < set(trained_on("vectors-zh"))
    says("vectors.how.value", "Both methods read the same text", "同一份语料")
    assert all(trained_on(f"vectors-{x}") == trained_on(f"glove-{x}") for x in ("en", "zh"))


def test_the_chinese_language_models_read_one_corpus_by_character():
    says("generation.how.value", "the same small corpus, character by character", "逐字学习同一份")
    made = [read_manifest(SHIPPED / f"lm-{model}-zh") for model in ("ngram", "lstm", "gpt2")]
    assert len({(*x.training["data"], x.training["tokens"], x.config["unit"]) for x in made}) == 1
    for model in ("ngram", "lstm", "gpt2"):
        words = "stories, news, Wikipedia and everyday sentences", "故事、新闻、维基百科和日常句子"
        says(f"generation.about.lm-{model}-zh", *words)
    assert set(made[0].training["data"]) == {"stories-zh", "lcsts", "wiki-zh", "tatoeba-en-zh"}
    says("generation.about.lm-ngram-zh", "It sees two characters", "只看前两个字")
    assert (made[0].config["unit"], made[0].config["n"]) == ("char", 3)


def test_gpt2s_vocabulary():
    file = store.locate(CATALOG["bpe-en"]) / "tokenizer.json"
    model = json.loads(file.read_text("utf-8"))["model"]
    merges, tokens = len(model["merges"]), list(model["vocab"])
    says("tokens.bpe.note", f"learnt {merges:,} merges", f"{merges:,} 次合并")
    says("tokens.toml", "learnt its merges on English", "从英文里学来的")
    assert np.mean([token.removeprefix("Ġ").isascii() for token in tokens]) > 0.97
    says("generation.how.value", "most of its tokens begin with a space", "大多以空格")
    assert np.mean([token.startswith("Ġ") for token in tokens]) > 0.5


def test_the_hours_share_what_the_lesson_says():
    found = api.next_tokens("The library opens at", 200).candidates
    hours = sum(x.probability for x in found if re.fullmatch(r" ([1-9]|1[0-2])", x.text))
    says("generation.toml", f"share about {round(hours, 1):.0%}", f"约占 {round(hours, 1):.0%}")


def test_the_tag_sets():
    says("grammar.toml", "Its dictionary has one tag for each word", "每个词只有一个词性")
    with jieba.Tokenizer().get_dict_file() as dictionary:
        tagged = {(word, tag) for word, _, tag in map(bytes.split, dictionary)}
    assert len(tagged) == len(dict(tagged))
    says("grammar.how.value", f"the same {len(UNIVERSAL)} for", f"共 {len(UNIVERSAL)} 种")


def test_opposites_are_near_and_unrelated_words_are_not():
    says("vectors.toml", "Opposites usually have a high cosine", "反义词的余弦通常很高")
    says("vectors.angle", "unrelated words are near 0", "不相干的词接近 0")
    opposites = "hot cold, good bad, buy sell, north south, large small, win lose, early late"
    draw, words = random.Random(0), space_for(["cat"]).words
    unrelated = [api.similarity(*draw.sample(words, 2), "en") for _ in range(300)]
    assert abs(np.median(unrelated)) < 0.05
    cosines = [api.similarity(*pair.split()) for pair in opposites.split(", ")]
    assert np.median(cosines) > np.quantile(unrelated, 0.99)


def test_half_of_the_banks_have_money():
    says(
        "attention.toml",
        "Three sentences have a bank with money, and three",
        "三句话里的“苹果”是水果",
    )
    money = [
        bool(re.search("wages|interest|loan", x)) for x in sample_text("senses-en").split("\n")
    ]
    assert Counter(money) == {True: 3, False: 3}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_samples_are_as_their_readme_and_the_train_lesson_say(language):
    readme = (SAMPLES / "README.md").read_text("utf-8")
    reviews, headlines = (
        classroom.table(f"sample-{x}-{language}") for x in ("reviews", "headlines")
    )
    assert f"{len(reviews.texts)} reviews, two thirds of them positive" in readme
    says("train.toml", "Two in three of these reviews are positive", "三分之二是好评")
    assert 3 * reviews.labels.count("positive") == 2 * len(reviews.labels)
    tested = api.train_classifier(reviews, "naive_bayes").evaluation.rows
    says("train.toml", f"{tested} test texts", f"{tested} 条测试文本")
    assert f"{len(headlines.texts)} invented headlines in four topics" in readme
    assert len(set(headlines.labels)) == 4
    assert (
        f"{len(read_conll(SAMPLES / f'entities-{language}.conll'))} sentences with people" in readme
    )
    assert f"{len(read_conllu(SAMPLES / 'grammar-en.conllu'))} sentences with their parts" in readme


def test_the_readmes_quote_the_recorded_scores():
    sst2, en, zh = (
        f"{score(key):.2f}" for key in ("sentiment-bert-en", "ner-bert-en", "ner-bert-zh")
    )
    low, _, high = sorted(f"{score('sentiment-bert-zh', name):.2f}" for name in REVIEWS["zh"])
    perplexities = [f"{score('lm-bert-zh', name):.0f}" for name in ("stories-zh", "lcsts")]
    trees = [f"{score('segmenter-zh', 'sighan2005-pku'):.2f}"]
    trees += [f"{score(f'parser-bert-{language}'):.2f}" for language in ("en", "zh")]
    bleu = [f"{x.value:.0f}" for x in read_scores(SHIPPED / "translation-transformer")[::2]]
    for name, opening in [("README.md", "On held-out data"), ("README.zh-CN.md", "在未参与训练")]:
        paragraph = (ROOT / name).read_text("utf-8").partition(opening)[2].partition("docs/")[0]
        figures = re.findall(r"(?<![\w.-])\d+(?:\.\d+)?", paragraph, re.ASCII)
        assert figures == [sst2, low, high, en, zh, *perplexities, *trees, *bleu], name


def test_each_card_lists_its_data_and_their_terms():
    assert "lists its data and their terms" in " ".join(
        (ROOT / "README.md").read_text("utf-8").split()
    )
    for folder in (path.parent for path in SHIPPED.glob("*/nlpdemo.json")):
        card = (folder / "README.md").read_text("utf-8")
        for name in trained_on(folder.name):
            assert f"`{name}`: {REGISTRY[name].credit}. Terms: {REGISTRY[name].terms}." in card
