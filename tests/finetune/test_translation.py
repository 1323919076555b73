"""The translators' script, on a toy pair of languages, and its reader of pairs."""

import io
from itertools import product
from pathlib import Path

import datasets
import pytest
import torch

from finetune import translation
from finetune.common import pairs
from finetune.common.optimiser import orthogonalised
from finetune.common.splits import Splits
from finetune.methods import back_translation
from nlpdemo import api
from nlpdemo.data.parallel import Pair
from nlpdemo.data.selection import Selection
from nlpdemo.errors import InputError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import read_manifest, read_scores
from tests.hub.server import Repository

WHO = {"I": "我", "You": "你", "We": "我们", "They": "他们"}
DO = {"like": "喜欢", "buy": "买", "sell": "卖", "want": "要"}
WHAT = {"tea": "茶", "fish": "鱼", "meat": "肉", "books": "书", "water": "水"}
ROWS = [(f"{a} {b} {c}.", f"{WHO[a]}{DO[b]}{WHAT[c]}。") for a, b, c in product(WHO, DO, WHAT)]
TWO = [Pair("Hi, Tom.", "你好，汤姆。"), Pair("I like tea.", "我喜欢茶。")]


@pytest.fixture
def train():
    Path("pairs.tsv").write_text("".join(f"{en}\t{zh}\n" for en, zh in ROWS), "utf-8")
    common = "--data pairs.tsv --width 32 --layers 1 --dropout 0.01 --learning-rate 0.02"
    return lambda flags: translation.main(f"{common} {flags}".split())


def test_a_gru_learns_both_ways_and_is_pushed(train, hub):
    train("--model attention --epochs 6 --output gru --push-to-hub me/toy")
    assert [score.value > 80 for score in read_scores(Path("gru"))] == [True, True]
    hub.empty_cache()
    assert api.translate("他们卖鱼。", "me/toy").text == "They sell fish."
    made = api.translate("We sell cats.", "me/toy")
    assert [word.text for word in made.unknown_words] == ["cats"]


def test_a_transformer_teaches_another_and_is_trained_further(train, monkeypatch, capsys):
    train("--epochs 1 --output first --no-test")
    Path("english.txt").write_text("I like meat and tea.\nYou like I.\nWe want you.\nI sell.")
    with pytest.raises(InputError, match="--model gru"):
        train("--model gru --start-from first --output second")
    train(
        "--start-from first --back-translate english.txt --teacher first --output second --no-test"
    )
    made = read_manifest(Path("second")).training
    assert made["back_translated"]["rows"] <= 2 and "--output first" in made["continues"]["command"]
    expected = api.translate("我喜欢喝茶。", "second", beams=1).text
    monkeypatch.chdir("second")
    capsys.readouterr()
    exec(Path("README.md").read_text("utf-8").split("```")[1].removeprefix("python"), {})
    assert capsys.readouterr().out.strip().startswith(expected)


def test_back_translation_takes_no_held_out_sentence_and_no_unknown_word():
    sets = [Splits("own", [TWO[0]], [Pair("I drink tea.", "我喝茶。")], [TWO[1]])]
    known = {"i", "like", "tea", "drink", "love", "water", "you", "hi", "tom"}
    lines = ["i like tea", "I drink tea!", "I love quarks.", "I drink water.", "I love you."]
    made = back_translation.pairs(lines, SHIPPED / "translation-transformer", sets, known)
    assert set(made) == {Pair("I drink water.", "我喝水。"), Pair("I love you.", "我爱你。")}


def test_no_sentence_of_a_held_out_pair_is_trained_on():
    Path("own").mkdir()
    parts = {
        "train": ROWS,
        "validation": [("Other.", ROWS[0][1])],
        "test": [(ROWS[1][0], "别的。")],
    }
    for name, rows in parts.items():
        Path(f"own/{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows), "utf-8")
    assert pairs.read(["own"])[0].train == [Pair(*row) for row in ROWS[2:]]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.tsv", "Hi, Tom.\t你好，汤姆。\nI like tea.\t我喜欢茶。", "utf-8"),
        ("a.csv", '中文,英文\r\n你好，汤姆。,"Hi, Tom."\r\n我喜欢茶。,I like tea.\r\n', "gbk"),
        ("a.csv", "id;source;target\n1;Hi, Tom.;你好，汤姆。\n2;I like tea.;我喜欢茶。", "utf-16"),
        (
            "a.txt",
            "Hi, Tom.\t你好，湯姆。\tCC-BY 2.0 a\nI like tea.\t我喜歡茶。\tCC-BY 2.0 b",
            "utf-8",
        ),
        (
            "a.jsonl",
            '{"translation": {"en": "Hi, Tom.", "zh": "你好，汤姆。"}}\n'
            '{"translation": {"en": "I like tea.", "zh": "我喜欢茶。"}}',
            "utf-8",
        ),
    ],
)
def test_pairs_are_read_however_they_were_saved(name, content, encoding):
    Path(name).write_bytes(content.encode(encoding))
    assert pairs.parts(name) == {"train": TWO}


def test_a_row_that_is_no_pair_is_listed_and_an_unclear_column_is_asked_for(capsys):
    rows = [*ROWS, ("Alone.", ""), ("反了。", "Swapped.")]
    Path("a.tsv").write_text("".join(f"{a}\t{b}\tA note on it\n" for a, b in rows), "utf-8")
    with pytest.raises(InputError, match="--english-column"):
        pairs.parts("a.tsv")
    assert len(pairs.parts("a.tsv", Selection("1"))["train"]) == len(ROWS)
    said = capsys.readouterr().out
    assert "missing: line 81" in said and "each other's columns: line 82" in said


def test_pairs_from_the_hub(hub):
    rows = datasets.Dataset.from_list([{"translation": {"en": x.en, "zh": x.zh}} for x in TWO])
    rows.to_parquet(content := io.BytesIO())
    hub.repositories["dataset", "me/opus"] = Repository(files={"train.parquet": content.getvalue()})
    assert pairs.parts("me/opus") == {"train": TWO}


def test_muon_treats_each_matrix_of_a_stack_alone():
    stack = torch.randn(3, 8, 5, generator=torch.manual_seed(0)) * torch.arange(1, 4)[:, None, None]
    together = orthogonalised(stack)
    assert torch.allclose(together, torch.stack([*map(orthogonalised, stack)]), atol=1e-4)
    assert torch.linalg.svdvals(together).numpy() == pytest.approx(1, abs=0.35)
