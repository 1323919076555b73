"""Each script trains on a small fixture, and its folder is then used through the public API."""

import random
from itertools import combinations

import pytest
import transformers

from finetune import ner, sentiment, vectors
from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.models.folder import read_manifest, read_scores


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NLPDEMO_DATA_DIR", raising=False)
    rows = [f"{'good' if i % 2 else 'bad'} {i},{i % 2}" for i in range(400)]
    (tmp_path / "reviews.csv").write_text("\n".join(["text,label", *rows]))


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


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    run(sentiment, f"{LSTM} --output whole --no-test")
    step = transformers.Trainer.training_step

    def interrupt(trainer, *args, **kwargs):
        if trainer.state.global_step == 5:
            raise KeyboardInterrupt
        return step(trainer, *args, **kwargs)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(transformers.Trainer, "training_step", interrupt)
        run(sentiment, f"{LSTM} --output parts --no-test")
    with pytest.raises(InputError, match="Pass --resume"):
        run(sentiment, f"{LSTM} --output parts")
    with pytest.raises(InputError, match="flags differ"):
        run(sentiment, f"{LSTM} --output parts --resume --seed 1")
    run(sentiment, f"{LSTM} --output parts --no-test --resume")
    assert (tmp_path / "parts/model.safetensors").read_bytes() == (
        tmp_path / "whole/model.safetensors"
    ).read_bytes()


def test_bert_adapter(tmp_path, tiny_bert):
    flags = f"--model bert --language en --data reviews.csv --base-model {tiny_bert}"
    run(sentiment, f"{flags} --epochs 30 --max-tokens 1000 --output out")
    assert read_scores(tmp_path / "out")[0].value >= 0.9
    assert read_manifest(tmp_path / "out").training["rows"] < 300  # the budget chose among the rows
    assert api.sentiment("good 7", "out").label == "positive"


def test_ner_adapter(tmp_path, tiny_bert):
    draw, sentences = random.Random(0), []
    for i in range(300):
        name, place = draw.choice(["张三", "李四"]), draw.choice(["北京", "上海"])
        tags = ["B-PER", "I-PER", "O", "B-LOC", "I-LOC", "O", "O", "O", "O"]
        sentences.append(
            "".join(f"{c} {t}\n" for c, t in zip(f"{name}去{place}。{i:03}", tags, strict=True))
        )
    (tmp_path / "names.conll").write_text("\n".join(sentences), "utf-8")
    run(ner, f"--language zh --data names.conll --base-model {tiny_bert} --epochs 25 --output out")
    assert read_scores(tmp_path / "out")[0].value >= 0.9
    found = api.entities("李四去北京。123", "out").entities
    assert [(entity.text, entity.label) for entity in found] == [("李四", "PER"), ("北京", "LOC")]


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
    monkeypatch.setitem(vectors.BASE_MODELS, "en", str(tiny_bert))
    run(vectors, "--language en --data reviews.csv --dimensions 8 --blend-bert --output out")
    assert read_manifest(tmp_path / "out").config["dimensions"] == 8 + 32
    assert "not pure skip-gram" in (tmp_path / "out/README.md").read_text("utf-8")


def test_vectors_resume_to_the_same_weights(tmp_path, monkeypatch):
    flags = "--language en --data reviews.csv --dimensions 8 --no-test --output"
    run(vectors, f"{flags} whole")
    outcomes = iter([None, None, KeyboardInterrupt])

    def interrupt(*_):
        if error := next(outcomes):
            raise error

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(vectors, "agreement", interrupt)
        run(vectors, f"{flags} parts")
    run(vectors, f"{flags} parts --resume")
    assert (tmp_path / "parts/model.safetensors").read_bytes() == (
        tmp_path / "whole/model.safetensors"
    ).read_bytes()
