"""Each script trains on a small fixture, and its folder is then used through the public API."""

import json
import random
from itertools import combinations

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import load_file

from finetune import language_model, ner, pos, senses, sentiment, vectors
from finetune.common import encoder
from nlpdemo import api
from nlpdemo.data.conllu import read_conllu
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.download import download
from nlpdemo.models.folder import read_manifest, read_scores
from nlpdemo.topics.vectors.cooccurrence import Cooccurrences
from tests.hub.server import Repository


def run(script, flags):
    script.main(flags.split())


LSTM = "--model lstm --language en --data reviews.csv --epochs 12"


def test_lstm(tmp_path):
    run(sentiment, f"{LSTM} --output out")
    assert [api.sentiment(text, "out").label for text in ("good", "bad")] == [
        "positive",
        "negative",
    ]
    (score,) = read_scores(tmp_path / "out")
    assert score.value >= 0.95 and score.details["majority"]["accuracy"] < 0.7
    assert f"python -m finetune.sentiment {LSTM} --output out" in (
        tmp_path / "out/README.md"
    ).read_text("utf-8")
    training = read_manifest(tmp_path / "out").training
    assert dict(training["validation_loss"])[training["best_step"]] == min(
        x for _, x in training["validation_loss"]
    )
    with pytest.raises(InputError, match="already exists"):
        run(sentiment, f"{LSTM} --output out")


def test_bert_adapter(tmp_path, tiny_bert):
    flags = f"--model bert --language en --data reviews.csv --base-model {tiny_bert}"
    run(sentiment, f"{flags} --epochs 30 --max-tokens 1000 --output out")
    assert read_scores(tmp_path / "out")[0].value >= 0.9
    assert read_manifest(tmp_path / "out").training["rows"] < 300  # the budget chose among the rows
    assert api.sentiment("good 7", "out").label == "positive"


@pytest.mark.parametrize("model", ["lookup", "hmm", "crf", "bert"])
def test_ner(tmp_path, tiny_bert, model):
    draw, sentences = random.Random(0), []
    for i in range(300):
        name, place = draw.choice(["张三", "李四"]), draw.choice(["北京", "上海"])
        tags = ["B-PER", "I-PER", "O", "B-LOC", "I-LOC", "O", "O", "O", "O"]
        sentences.append(
            "".join(f"{c} {t}\n" for c, t in zip(f"{name}去{place}。{i:03}", tags, strict=True))
        )
    (tmp_path / "names.conll").write_text("\n".join(sentences), "utf-8")
    base = f"--base-model {tiny_bert}" if model == "bert" else ""
    run(ner, f"--model {model} --language zh --data names.conll {base} --epochs 25 --output out")
    assert read_scores(tmp_path / "out")[0].value >= 0.9
    found = api.entities("李四去北京。123", "out").entities
    assert [(entity.text, entity.label) for entity in found] == [("李四", "PER"), ("北京", "LOC")]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_crf_finds_unseen_names_in_the_samples_where_lookup_cannot(tmp_path, language):
    for model in ("lookup", "crf"):
        flags = f"--language {language} --data sample-entities-{language}"
        run(ner, f"{flags} --model {model} --output {model}")
    lookup, crf = (read_scores(tmp_path / model)[0].value for model in ("lookup", "crf"))
    assert crf > lookup + 0.1


@pytest.mark.parametrize("model", ["lookup", "hmm", "crf"])
def test_parts_of_speech_and_the_cards_snippet(tmp_path, monkeypatch, capsys, model):
    run(pos, f"--model {model} --language en --data sample-grammar-en --output out")
    assert read_scores(tmp_path / "out")[0].value >= (0.6 if model == "crf" else 0.3)
    first = api.parts_of_speech("The cat sleeps.", model="out").tokens[0]
    assert (first.tag, first.fine_tag) == ("DET", "DT")
    monkeypatch.chdir("out")
    exec((tmp_path / "out/README.md").read_text("utf-8").split("```")[1].removeprefix("python"), {})
    assert "Word(text='Paris'" in capsys.readouterr().out


def test_word_senses_and_the_cards_snippet(tmp_path, with_head, monkeypatch, capsys):
    """Two neighbours decide the sense, and neither sense is WordNet's first."""
    keys = {"aaa": "bank%1:14:00::", "zzz": "bank%1:06:00::"}
    (tmp_path / "tagged").mkdir()
    for split, numbers in {"train": range(300), "test": range(300, 340)}.items():
        rows = (
            {"tokens": [x, "bank", x, str(i)], "targets": [{"index": 1, "senses": [key]}]}
            for i in numbers
            for x, key in keys.items()
        )
        (tmp_path / "tagged" / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    base = with_head("AutoModelForMaskedLM", ["unused", "too"])
    run(senses, f"--language en --data tagged --base-model {base} --epochs 10 --output out")
    (score,) = read_scores(tmp_path / "out")
    assert score.value >= 0.95 and score.details["first"] == 0
    monkeypatch.chdir("out")
    exec((tmp_path / "out/README.md").read_text("utf-8").split("```")[1].removeprefix("python"), {})
    printed = capsys.readouterr().out.splitlines()[-1]
    assert printed in [sense.definition for sense in api.senses("bank").senses]


@pytest.mark.parametrize(
    "line", ["not json", "[]", '{"tokens": ["a"], "targets": [{"index": 1, "senses": []}]}']
)
def test_a_faulty_line_of_sense_tags_is_named(tmp_path, line):
    (tmp_path / "tagged.jsonl").write_text(f'{{"tokens": [], "targets": []}}\n\n{line}')
    with pytest.raises(InputError, match=r"Line 3 of tagged\.jsonl"):
        run(senses, "--language en --data tagged.jsonl --output out")


CONLLU = """# text = I don't.
1\tI\t_\tPRON\tPRP\t_\t_\t_\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tdo\t_\tAUX\tVBP\t_\t_\t_\t_\t_
3\tn't\t_\tPART\t_\t_\t_\t_\t_\t_
3.1\tgo\t_\tVERB\tVB\t_\t_\t_\t_\t_
4\t.\t_\tPUNCT\t.\t_\t_\t_\t_\t_"""


def test_conllu_gives_the_words_and_the_text_as_it_was_written(tmp_path):
    (file := tmp_path / "a.conllu").write_bytes(CONLLU.replace("\n", "\r\n").encode("utf-8-sig"))
    (sentence,) = read_conllu(file)
    assert sentence.tags == ("PRON/PRP", "AUX/VBP", "PART", "PUNCT/.")
    assert sentence.as_typed("en") == ("I don't.", [0, 2, 4, 7])
    file.write_text(f"{CONLLU}\n{CONLLU}")  # with no blank line between them
    with pytest.raises(InputError, match="line 9: expected CoNLL-U"):
        read_conllu(file)
    file.write_text(CONLLU.replace("\t", " "))
    with pytest.raises(InputError, match="line 2: expected CoNLL-U"):
        read_conllu(file)


def test_a_tiny_chinese_corpus_is_segmented_and_warned_about(tmp_path, capsys):
    (tmp_path / "tiny.txt").write_text("酒店很干净\n房间很干净\n", "utf-8")
    run(vectors, "--language zh --data tiny.txt --output out")
    assert "the corpus is tiny" in capsys.readouterr().out
    assert {w.word for w in api.neighbors("酒店", model="out").words} == {"房间", "很", "干净"}


def test_negative_samples_separate_unrelated_words(tmp_path):
    text = "king is a man\nqueen is a woman\nking lives in palace\nman is human"
    (tmp_path / "four.txt").write_text(text)
    run(vectors, "--language en --data four.txt --epochs 500 --dimensions 16 --output out")
    cosines = [api.similarity(a, b, model="out") for a, b in combinations(set(text.split()), 2)]
    assert sum(cosine > 0.95 for cosine in cosines) < len(cosines) / 4
    assert api.similarity("palace", "human", model="out") < 0.5


def test_a_blend_with_bert_is_declared_in_the_card(tmp_path, tiny_bert, monkeypatch):
    monkeypatch.setenv("NLPDEMO_MODEL_BERT_EN", str(tiny_bert))
    run(vectors, "--language en --data reviews.csv --dimensions 8 --blend-bert --output out")
    assert read_manifest(tmp_path / "out").config["dimensions"] > 8
    assert "are not pure" in (tmp_path / "out/README.md").read_text("utf-8")


@pytest.mark.parametrize("family", ["DistilBert", "Electra", "Albert", "Roberta", "DebertaV2"])
def test_any_bert_like_base_is_adapted_and_loads_as_it_was_trained(
    tmp_path, tiny_bert, family, monkeypatch
):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(tokenizer), max_position_embeddings=40, initializer_range=0.2, **sizes
    )
    # A masked model has no pooler, so the adapter has to bring one.
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained("base")
    tokenizer.save_pretrained("base")
    save, expected = encoder.save_adapter, []

    def note_answer(model, *place):
        with torch.inference_mode():
            logits = model.eval()(torch.tensor([tokenizer("good 7")["input_ids"]])).logits
        expected.append(float(logits.softmax(1)[0, 1]))
        save(model, *place)

    monkeypatch.setattr(encoder, "save_adapter", note_answer)
    flags = "--model bert --language en --data reviews.csv --base-model base --no-test"
    run(sentiment, f"{flags} --epochs 1 --output out")
    assert api.sentiment("good 7", "out").positive == pytest.approx(expected[0], abs=2e-3)
    assert api.sentiment("good " * 30, "out").reading.windows > 1


def test_a_merged_export_answers_as_its_adapter_does(tiny_bert):
    flags = f"--model bert --language en --data reviews.csv --base-model {tiny_bert} --epochs 2"
    run(sentiment, f"{flags} --no-test --output adapter")
    run(sentiment, f"{flags} --no-test --output merged --merge")
    adapter, merged = (api.sentiment("good 7", name).positive for name in ("adapter", "merged"))
    assert merged == pytest.approx(adapter, abs=2e-3)


@pytest.mark.parametrize("model", ["ngram", "lstm", "gpt2"])
def test_a_language_model_learns_what_comes_next(tmp_path, model):
    (tmp_path / "lines.txt").write_text("".join(f"第{i}天，天气很好\n" for i in range(40)), "utf-8")
    run(language_model, f"--model {model} --language zh --data lines.txt --epochs 20 --output out")
    assert api.generate("第7天，天", "out", temperature=0).text == "气很好"
    assert read_scores(tmp_path / "out")[0].value < 4


def test_bert_learns_to_write_from_left_to_right(tmp_path, tiny_bert, with_head, monkeypatch):
    (tmp_path / "lines.txt").write_text("".join(f"{i}张三去北京。\n" for i in range(40)), "utf-8")
    flags = "--model bert --language zh --data lines.txt --base-model"
    with pytest.raises(ModelError, match="filling in a mask"):
        run(language_model, f"{flags} {tiny_bert} --output headless")
    base = with_head("AutoModelForMaskedLM", "ab")
    run(language_model, f"{flags} {base} --epochs 60 --learning-rate 0.01 --output out")
    assert api.generate("7张", "out", temperature=0).text == "三去北京。"
    assert api.generate("7張", "out", temperature=0).ended
    monkeypatch.chdir("out")
    exec((tmp_path / "out/README.md").read_text("utf-8").split("```")[1].removeprefix("python"), {})


def test_an_adapter_goes_on_to_a_third_label_and_its_card_says_where_it_began(tmp_path, tiny_bert):
    flags = f"--model bert --language en --base-model {tiny_bert}"
    run(sentiment, f"{flags} --data reviews.csv --epochs 20 --no-test --output first")
    words = {"bad": "negative", "so": "neutral", "good": "positive"}
    rows = [f"{word} {i},{label}" for word, label in words.items() for i in range(60)]
    (tmp_path / "three.csv").write_text("\n".join(["text,label", *rows]))
    again = f"{flags} --data three.csv --adapter first"
    run(sentiment, f"{again} --epochs 1 --learning-rate 1e-9 --no-test --output unmoved")
    assert [api.sentiment(x, "unmoved", neutral=False).label for x in ("bad 1", "good 1")] == [
        "negative",
        "positive",
    ]
    run(sentiment, f"{again} --epochs 5 --keep 0.999 --no-test --output held_back")
    run(sentiment, f"{again} --epochs 40 --output second")
    first, held_back, second = (
        np.concatenate([x.ravel() for k, x in sorted(load_file(file).items()) if "lora" in k])
        for file in (
            f"{name}/adapter_model.safetensors" for name in ("first", "held_back", "second")
        )
    )
    assert abs(held_back - first).max() < abs(second - first).max() / 50
    (score,) = read_scores(tmp_path / "second")
    assert (score.metric, score.value > 0.9) == ("mean recall", True)
    assert "--output first" in (tmp_path / "second/README.md").read_text("utf-8")
    with pytest.raises(InputError, match="same --rank"):
        run(sentiment, f"{again} --rank 4 --output third")


def test_glove_keeps_the_counts_that_it_was_fitted_to(tmp_path):
    (tmp_path / "two.txt").write_text("ice is solid water\nsteam is hot water\n" * 5)
    run(vectors, "--model glove --language en --data two.txt --dimensions 4 --output out")
    (solid,) = Cooccurrences(tmp_path / "out").probes("ice", "steam", ["solid"])
    assert (solid.counts[0], solid.probabilities[0], solid.exact) == (5, 1 / 3, (True, False))
    assert len(api.neighbors("ice", model="out").words) == 5


def test_data_in_the_other_language_is_refused():
    with pytest.raises(InputError, match="look like --language zh"):
        run(sentiment, "--model lstm --language en --data sample-reviews-zh --output out")


def test_a_base_that_is_no_encoder_is_refused():
    flags = "--model bert --language en --data reviews.csv --output out --base-model"
    with pytest.raises(InputError, match="BERT-like"):
        run(sentiment, f"{flags} {SHIPPED / 'vectors-en'}")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_bundled_samples_are_enough_to_train_offline(hub, tmp_path, tiny_bert, language):
    base = {file.name: file.read_bytes() for file in tiny_bert.iterdir()}
    hub.repositories["model", "me/base"] = Repository(files=base)
    download("me/base")  # as `nlpdemo prefetch` does
    hub.requests.clear()
    short = f"--language {language} --epochs 1 --max-samples 60"
    run(vectors, f"{short} --data sample-reviews-{language} --output a")
    run(sentiment, f"{short} --data sample-headlines-{language} --model lstm --output b")
    run(ner, f"{short} --data sample-entities-{language} --base-model me/base --output c")
    assert len(read_manifest(tmp_path / "b").config["labels"]) == 4
    assert read_scores(tmp_path / "c")[0].count == 16
    assert hub.requests == []
