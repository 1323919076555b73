"""Every model in the catalog is run, and must do its job on samples that it was not trained on.

The samples are model-written, so the floors only tell a working model from a damaged or swapped
one. The scores on real test data are tied to the very files that were scored; and where
NLPDEMO_DATA_DIR names that data, they are measured again on a part of it.
"""

import json
import math
import random
import shutil
from itertools import combinations

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file

from benchmarks.quality import ENTRIES, TARGETS, is_missed, measure, target_of
from finetune import everyday
from finetune.common import answer_scores, data, scoring, syntax_scores
from finetune.common.card import card, record_scores
from finetune.common.splits import Splits
from nlpdemo import api, settings
from nlpdemo.data import classroom
from nlpdemo.data.conll import read_conll
from nlpdemo.data.conllu import read_conllu
from nlpdemo.data.examples import Sentence
from nlpdemo.data.questions import Question
from nlpdemo.data.segmented import read_segmented
from nlpdemo.data.sources import SAMPLES, sample_text
from nlpdemo.data.trees import from_brackets, read_trees
from nlpdemo.models import folder, store
from nlpdemo.models.catalog import CATALOG, FOLDERS, SHIPPED
from nlpdemo.models.rounding import on_grid
from nlpdemo.runtime.memory import LruCache
from nlpdemo.text.spans import Span
from nlpdemo.topics.vectors.space import space_for

DATA = settings.data_folder()  # read now, since each test starts with no NLPDEMO_ variable

QUESTIONS = {  # the sample passage, the question, and the answer
    "en": [
        (0, "How cold are the seeds kept?", "minus 18 degrees Celsius"),
        (2, "Where does the parrot come from?", "New Zealand"),
        (5, "Who discovered the machine in the shipwreck?", "Sponge divers"),
        (9, "What gas does yeast make?", "carbon dioxide"),
    ],
    "zh": [
        (2, "大熊猫主要吃什么？", "竹子"),
        (3, "港珠澳大桥有多长？", "约55公里"),
        (6, "编钟现在收藏在哪里？", "湖北省博物馆"),
        (8, "望远镜是哪一年落成的？", "2016年"),
    ],
}
KINDS_OF_WORD = {
    "en": [
        "red green blue yellow purple",
        "horse sheep goat pig cow",
        "piano violin guitar flute drums",
        "monday tuesday friday saturday sunday",
        "france spain italy poland germany",
        "father mother uncle sister cousin",
    ],
    "zh": [
        "红色 绿色 蓝色 黄色 黑色",
        "苹果 香蕉 葡萄 水果 芒果",
        "钢琴 小提琴 吉他 乐器 大提琴",
        "足球 篮球 排球 网球 羽毛球",
        "法国 西班牙 意大利 波兰 德国",
        "爸爸 妈妈 哥哥 姐姐 弟弟",
    ],
}
GAPS = {
    "en": [
        "She opened the [door] and walked in.",
        "Thank you very [much] for your help.",
        "Paris is the [capital] of France.",
        "He drank a cup of [coffee] at breakfast.",
        "They have two sons and one [daughter].",
    ],
    "zh": [
        "北京是中国的首[都]。",
        "今天天[气]很好，我们去公园吧。",
        "他每天早上七点起[床]。",
        "谢谢你的帮[助]。",
        "我在图书[馆]看书。",
    ],
}
SENSES = [
    "The [bank] lent us the money. = depository_financial_institution.n.01",
    "Water this [plant] twice a week. = plant.n.02",
    "She [plays] the violin. = play.v.07",
    "He [runs] a small hotel. = operate.v.01",
    "The loan has five percent [interest]. = interest.n.04",
    "This suitcase is very [light]. = light.a.01",
    "We drank from a mountain [spring]. = spring.n.03",
    "I [left] my keys on the table. = leave.v.02",
]
TAGGED_CHINESE = [
    "我们/PRON 喜欢/VERB 音乐/NOUN 。/PUNCT",
    "他/PRON 在/ADP 北京/PROPN 学习/VERB 历史/NOUN 。/PUNCT",
    "老师/NOUN 和/CCONJ 学生/NOUN 都/ADV 很/ADV 聪明/ADJ 。/PUNCT",
    "她/PRON 从/ADP 上海/PROPN 带来/VERB 礼物/NOUN 。/PUNCT",
]
CHINESE_TREES = [
    "(ROOT (S (NP (Nh 我们)) (VK 喜欢) (NP (Na 音乐))) (PU 。))",
    "(ROOT (S (NP (Nh 他)) (PP (P 在) (NP (Nc 北京))) (VC 学习) (NP (Na 历史))) (PU 。))",
    "(ROOT (S (NP (N‧的 (Nh 她) (DE 的)) (Na 妹妹)) (D 很) (VH 聪明)) (PU 。))",
]


def samples(rows):
    return [Splits("samples", [], [], rows)]


def reviews(language, count):
    table = classroom.table(f"sample-reviews-{language}")
    return list(zip(table.texts, table.labels, strict=True))[:count]


def sentiment(model, language):
    """Balanced accuracy on reviews and on short everyday sentences."""
    rows = reviews(language, 40) + [(x.text, x.label) for x in everyday.splits(language)["test"]]
    right = {"negative": [], "neutral": [], "positive": []}
    for text, label in rows:
        right[label].append(api.sentiment(text, model, language).label == label)
    return np.mean([np.mean(answers) for answers in right.values()])


def entities(model, language):
    """Span F1."""
    rows = read_conll(SAMPLES / f"entities-{language}.conll")
    most = 40 if model == "bert" else None
    return scoring.ner(model, language, samples(rows), most)[0].value


def parts_of_speech(model, language):
    """Accuracy."""
    pairs = [[word.split("/") for word in line.split()] for line in TAGGED_CHINESE]
    chinese = [Sentence(*zip(*words, strict=True)) for words in pairs]
    rows = chinese if language == "zh" else read_conllu(SAMPLES / "grammar-en.conllu")
    return scoring.pos(model, language, "samples", rows).value


def prediction(model, language):
    """The geometric mean of the probabilities that it gives a text's tokens: 1 / perplexity."""
    scored = [api.surprise(text, model, language) for text, _ in reviews(language, 12)]
    return math.exp(sum(x.log_probability for x in scored) / sum(x.predicted for x in scored))


def word_vectors(model, language):
    """The share of the words whose nearest, among all these, is of their own kind."""
    kinds = {word: kind for kind in KINDS_OF_WORD[language] for word in kind.split()}
    asked, vocabulary = len(kinds), set(space_for([], model, language).words)
    kinds = {word: kind for word, kind in kinds.items() if word in vocabulary}
    cosines = {
        frozenset(pair): api.similarity(*pair, language, model) for pair in combinations(kinds, 2)
    }
    nearest = {x: max(kinds.keys() - {x}, key=lambda y: cosines[frozenset((x, y))]) for x in kinds}
    return sum(kinds[word] == kinds[other] for word, other in nearest.items()) / asked


def filled_gaps(language):
    """The share of the hidden words that are among the five likeliest."""
    right = []
    for sentence in GAPS[language]:
        before, hidden, after = sentence.replace("]", "[").split("[")
        found = api.fill_mask(f"{before}[MASK]{after}", 5, language=language).candidates
        right.append(hidden in [filling.text for filling in found])
    return np.mean(right)


def chosen_senses():
    """The share of the marked words that get the sense written after them."""
    rows = [line.replace("]", "[").replace(" = ", "[").split("[") for line in SENSES]
    return np.mean([api.disambiguate(a + x + b, x).senses[0].id == y for a, x, b, y in rows])


def spelling(tokenizer, language):
    """The share of the tokens that spell a whole word, or in Chinese a whole character."""
    tokens = api.tokenize(" ".join(x for x, _ in reviews(language, 40)), tokenizer, language).tokens
    return np.mean([not (x.unknown or x.partial or x.piece.startswith("##")) for x in tokens])


TRANSLATED = [
    ("My father is reading a book in the kitchen.", "我爸爸正在厨房里看书。"),
    ("We will go to the zoo tomorrow morning.", "我们明天早上去动物园。"),
    ("She doesn't like cold coffee.", "她不喜欢冷咖啡。"),
]


def translations(model, language):
    if model == "t5":
        made = api.translate("My father is reading a book in the kitchen.", "t5").text
        return api.bleu(made, "Mon père lit un livre dans la cuisine.").score
    sources, references = zip(
        *(x[::-1] if language == "zh" else x for x in TRANSLATED), strict=True
    )
    return api.bleu([api.translate(x, model).text for x in sources], references).score


def passages(language):
    return sample_text(f"passages-{language}").split("\n")


def found_passages():
    asked = [(passages(x), *row[:2]) for x in QUESTIONS for row in QUESTIONS[x]]
    return np.mean([api.search(question, own).hits[0].index == i for own, i, question in asked])


def answers(model, language):
    rows = [
        Question(passages(language)[i], question, (Span(right, 0, 0),))
        for i, question, right in QUESTIONS[language]
    ]
    return np.mean([answer_scores.f1(api.answer(x.question, x.text, model).text, x) for x in rows])


def replies():
    """The model for Chinese is the English one, unless the operator has set another."""
    asked = {"What is the capital of Italy?": "Rome", "What color is a ripe banana?": "yellow"}
    written = {x: api.chat(x, temperature=0, max_new_tokens=12).text for x in asked}
    return np.mean([right in written[question] for question, right in asked.items()])


def performance(key):
    """Of whatever model stands in that place of the catalog."""
    match key.split("-"):
        case ["sentiment", model, language]:
            return sentiment(model, language)
        case ["ner", model, language]:
            return entities(model, language)
        case ["lm", model, language]:
            return prediction(model, language)
        case ["pos", *named, language]:
            return parts_of_speech("".join(named) or "crf", language)
        case ["segmenter", _]:
            rows = read_segmented(SAMPLES / "words-zh.txt")[:12]
            return syntax_scores.words("neural", samples(rows))[0].value
        case ["parser", *named, language]:
            rows = data.treebanks([f"sample-grammar-{language}"])[0].test[:12]
            return syntax_scores.dependencies("-".join(named), language, samples(rows))[0].value
        case ["constituents", language]:
            english = read_trees(SAMPLES / "grammar-en.trees")[:12]
            rows = list(map(from_brackets, CHINESE_TREES)) if language == "zh" else english
            return syntax_scores.constituents("bert", language, samples(rows))[0].value
        case ["vectors", language]:
            return word_vectors("skip-gram", language)
        case ["glove", language]:
            return word_vectors("glove", language)
        case ["translation", model, *language]:
            return translations(model, "".join(language))
        case ["sentence", "vectors"]:
            return found_passages()
        case ["qa", *named, language]:
            return answers("".join(named) or "bert", language)
        case ["chat", _]:
            return replies()
        case ["bpe", "chat"]:
            return spelling("chat", "en")
        case ["senses", _]:
            return chosen_senses()
        case ["bert", language]:
            return filled_gaps(language)
        case [tokenizer, language]:
            return spelling(tokenizer, language)


# Each is some way below what the model does, and far above what it does with its weights shuffled.
FLOORS = {
    **dict.fromkeys(["sentiment-bert-en", "sentiment-bert-zh"], 0.88),
    **dict.fromkeys(["sentiment-lstm-en", "sentiment-lstm-zh"], 0.76),
    **dict.fromkeys(["ner-bert-en", "ner-bert-zh"], 0.9),
    **dict.fromkeys(["ner-crf-en", "ner-crf-zh"], 0.76),
    **dict.fromkeys(["ner-hmm-en", "ner-hmm-zh"], 0.6),
    "ner-lookup-en": 0.38,
    "ner-lookup-zh": 0.06,
    **dict.fromkeys(["pos-en", "pos-zh", "pos-jieba-zh", "segmenter-zh"], 0.9),
    **dict.fromkeys(
        ["parser-bert-en", "parser-bert-zh", "constituents-en", "constituents-zh"], 0.8
    ),
    **dict.fromkeys(["parser-shift-reduce-en", "parser-shift-reduce-zh"], 0.7),
    **dict.fromkeys(["lm-gpt2-zh", "lm-lstm-zh", "lm-ngram-zh"], 1 / 240),
    "lm-bert-zh": 1 / 60,
    **{key: 20 for key in CATALOG if key.startswith("translation")},
    "senses-en": 0.6,
    **dict.fromkeys(["sentence-vectors", "qa-en", "qa-distilbert-en", "qa-zh"], 0.74),
    "lm-gpt2-en": 1 / 120,
    **dict.fromkeys(["vectors-en", "vectors-zh", "glove-en", "glove-zh"], 0.8),
    **dict.fromkeys(["bert-en", "bert-zh"], 0.8),
    **dict.fromkeys(["wordpiece-en", "wordpiece-zh", "bpe-en", "bpe-chat"], 0.95),
    **dict.fromkeys(["chat-en", "chat-zh"], 0.5),
}
# docs/models.md marks these as missed.
KNOWN_MISSES = {
    "sentiment-bert-en": {"sst2"},
    "vectors-zh": {"wordsim297-zh"},
    "ner-bert-en": {"wnut17"},
    "ner-bert-zh": {"weibo-ner"},
    "qa-zh": {"cmrc2018"},
}
OWN = [key for key in FOLDERS if (SHIPPED / key / folder.MANIFEST).is_file()]


@pytest.mark.parametrize("key", CATALOG)
def test_each_model_does_its_job_on_held_out_samples(key):
    assert performance(key) >= FLOORS[key]


@pytest.mark.parametrize("key", TARGETS)
def test_the_recorded_scores_are_of_the_files_that_the_app_loads(key):
    again = f"Score it again: python -m benchmarks.quality --record --only {key}"
    assert folder.scored_digests(SHIPPED / key) == folder.digests(store.locate(ENTRIES[key])), again


@pytest.mark.parametrize("key", TARGETS)
def test_the_recorded_scores_meet_their_targets(key):
    recorded = folder.read_scores(SHIPPED / key)
    aimed = [(score, target) for score in recorded if (target := target_of(key, score))]
    missed = {score.dataset for score, target in aimed if is_missed(score, target)}
    assert recorded and len(aimed) == len(TARGETS[key])
    assert missed == KNOWN_MISSES.get(key, set())


@pytest.mark.parametrize("key", OWN)
def test_each_card_is_that_of_its_manifest_and_recorded_scores(key):
    written = card(folder.read_manifest(SHIPPED / key), folder.read_scores(SHIPPED / key))
    assert (SHIPPED / key / folder.CARD).read_text("utf-8") == written


@pytest.mark.skipif(DATA is None, reason="NLPDEMO_DATA_DIR does not name the test data")
@pytest.mark.parametrize("key", TARGETS)
def test_a_part_of_the_real_test_data_gives_about_the_recorded_scores(key, monkeypatch):
    monkeypatch.setenv("NLPDEMO_DATA_DIR", str(DATA))
    recorded = folder.read_scores(SHIPPED / key)
    rows = {"vectors": 1000, "glove": 1000, "sentiment": 80, "lm": 50}.get(key.split("-")[0], 200)
    for then, now in zip(recorded, measure(key, rows, baseline_rows=500), strict=True):
        if now.metric == "perplexity":  # texts differ much
            assert now.value == pytest.approx(then.value, rel=0.4)
        elif now.metric == "recall at 1":  # among fewer passages
            assert now.value > then.value - 0.1
        elif "BLEU" in now.metric:
            assert now.value == pytest.approx(then.value, abs=7)
        else:
            error = math.sqrt(then.value * (1 - then.value) / min(rows, now.count))
            assert now.value == pytest.approx(then.value, abs=3 * error), now.dataset


@pytest.mark.parametrize("key", ["lm-gpt2-zh", "lm-bert-zh", "ner-bert-en"])
def test_large_models_in_the_hubs_format_are_on_the_grid(key):
    (file,) = (SHIPPED / key).glob("*.safetensors")
    assert all(on_grid(x, 127).equal(x) for x in map(torch.from_numpy, load_file(file).values()))


def shuffle_weights(path):
    """Each array keeps its shape and its values. Counts and vectors get one another's words."""
    draw = np.random.default_rng(0)
    if not any((path / name).is_file() for name in (folder.COUNTS, folder.NGRAMS)):
        for file in path.glob("*.safetensors"):
            arrays = load_file(file).items()
            save_file({k: draw.permutation(x.ravel()).reshape(x.shape) for k, x in arrays}, file)
    else:
        words = folder.read_vocabulary(path)
        special, others = words[:4], words[4:]
        folder.write_vocabulary(path, special + random.Random(0).sample(others, len(others)))


@pytest.mark.parametrize("key", [x for x in OWN if "bert" not in x and "qa" not in x])  # for time
def test_shuffled_weights_would_fail_both_checks(key, tmp_path, monkeypatch):
    damaged = shutil.copytree(SHIPPED / key, tmp_path / key)
    record_scores(damaged, folder.read_scores(damaged))
    assert folder.scored_digests(damaged) == folder.digests(damaged)
    shuffle_weights(damaged)
    assert folder.scored_digests(damaged) != folder.digests(damaged)
    key = key if key in CATALOG else f"{key}-zh"  # a translator has a key for each direction
    monkeypatch.setenv(settings.model_variable(key), str(damaged))
    monkeypatch.setattr(store, "_loaded", LruCache(lambda: 1e10))
    assert performance(key) < FLOORS[key]


def test_scores_that_name_no_files_still_open(tmp_path):
    old = {"dataset": "d", "split": "test", "metric": "accuracy", "value": 0.5, "count": 2}
    (tmp_path / folder.SCORES).write_text(json.dumps({"format_version": 1, "scores": [old]}))
    assert folder.read_scores(tmp_path) == [folder.Score(**old)]
    assert folder.scored_digests(tmp_path) is None
