"""The segmenter's and the parsers' scripts, on a toy language and a tiny encoder."""

import random
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from finetune import constituents, dependencies, segmenter
from finetune.common import syntax_scores
from finetune.common.splits import Splits
from finetune.common.treebanks import relabelled
from finetune.methods.syntax_rows import clauses_joined
from nlpdemo import api
from nlpdemo.data.examples import Sentence
from nlpdemo.data.trees import from_brackets
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models.folder import read_scores
from nlpdemo.topics.parsing.constituents import Phrase
from nlpdemo.topics.parsing.tokens import Token
from tests.hub.server import Repository

ROW = "{0}\t{1}\t_\t{2}\t_\t_\t{3}\t{4}\t_\t_\n"


@pytest.fixture
def train(with_head):
    draw = random.Random(0)
    rows = [(draw.choice(["张三", "李四"]), draw.choice(["北京", "上海"]), i) for i in range(150)]
    Path("words.txt").write_text("".join(f"{a} 去 {b} {i}\n" for a, b, i in rows), "utf-8")
    tree = "(S (NP (N {})) (VP (V 去) (NP (N {}))) (M {}))\n"
    Path("rows.trees").write_text("".join(tree.format(*row) for row in rows), "utf-8")
    parts = [("PROPN", 2, "nsubj"), ("VERB", 0, "root"), ("PROPN", 2, "obj"), ("NUM", 2, "dep")]
    lines = (
        "".join(ROW.format(k + 1, word, *parts[k]) for k, word in enumerate([a, "去", b, i]))
        for a, b, i in rows
    )
    Path("rows.conllu").write_text("\n".join(lines), "utf-8")
    base = with_head("AutoModelForMaskedLM", ["unused", "too"])
    common = f"--language zh --base-model {base} --width 32 --epochs 25 --learning-rate 0.02"
    return lambda script, flags: script.main(f"{common} {flags}".split())


def printed_by_the_card(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    capsys.readouterr()
    exec(Path("README.md").read_text("utf-8").split("```")[1].removeprefix("python"), {})
    return capsys.readouterr().out


def test_a_segmenter_and_a_parser_that_starts_from_it(train, monkeypatch, capsys):
    train(segmenter, "--data words.txt --output words")
    assert read_scores(Path("words"))[0].value >= 0.95
    cut = api.tokenize("李四去北京7", "neural", model="words").tokens
    assert [word.text for word in cut] == ["李四", "去", "北京", "7"]
    with pytest.raises(InputError, match="same base model"):
        train(dependencies, "--data rows.conllu --segmenter words --width 16 --output no")
    train(dependencies, "--data rows.conllu --segmenter words --output arcs")
    assert read_scores(Path("arcs"))[0].value >= 0.95
    assert api.parts_of_speech("李四去北京7", model="arcs").tokens[1].tag == "VERB"
    assert "\troot\t" in printed_by_the_card("arcs", monkeypatch, capsys)
    assert "python -m finetune.segmenter" in Path("README.md").read_text("utf-8")


def test_a_phrase_structure_parser(train, monkeypatch, capsys):
    train(constituents, "--data rows.trees --output trees")
    assert api.constituents("李四去北京7", "trees").trees == [
        "(ROOT (S (NP (N 李四)) (VP (V 去) (NP (N 北京))) (M 7)))"
    ]
    assert "(ROOT " in printed_by_the_card("trees", monkeypatch, capsys)


def test_each_model_comes_back_from_the_hub_with_its_base(train, hub, with_head, tiny_bert):
    base = with_head("AutoModelForMaskedLM", ["unused", "too"])
    hub.repositories["model", "me/base"] = Repository(
        files={x.name: x.read_bytes() for x in base.iterdir()}
    )
    for script, rows, answer in [
        (segmenter, "words.txt", lambda x: api.tokenize("李四去北京", "neural", model=x).tokens),
        (dependencies, "rows.conllu", lambda x: api.parse("李四去北京", x).tokens),
        (constituents, "rows.trees", lambda x: api.constituents("李四去北京", x).sentences),
    ]:
        flags = f"--data {rows} --epochs 1 --output {(name := rows[-3:])} --push-to-hub me/{name}"
        with pytest.raises(InputError, match="base"):  # a local one, which nobody else would have
            train(script, flags)
        assert not Path(name).exists()
        train(script, f"{flags} --base-model me/base")
        before = answer(name)
        hub.empty_cache()
        assert answer(f"me/{name}") == before
    with pytest.raises(ModelError, match="filling in a mask"):
        train(segmenter, f"--data words.txt --output headless --base-model {tiny_bert}")


def test_a_shift_reduce_parser():
    dependencies.main(
        "--language zh --model shift-reduce --data sample-grammar-zh --output out".split()
    )
    assert read_scores(Path("out"))[0].value >= 0.7


@pytest.mark.parametrize("heads", [("_", "_"), (0, 0), (2, 1), (0, 3), (0, 2)])
def test_a_sentence_without_a_whole_tree_is_refused(heads):
    rows = (
        "".join(ROW.format(k, f"the{i}", "X", x, "dep") for k, x in enumerate(heads, 1))
        for i in range(9)
    )
    Path("rows.conllu").write_text("\n".join(rows))
    with pytest.raises(InputError, match="no whole tree"):
        dependencies.main("--language en --data rows.conllu --output out".split())


def test_a_wrong_cut_costs_the_word_and_the_arcs_to_it(monkeypatch):
    wanted = Sentence(
        ("他", "吃", "饭", "了"), ("PRON", "VERB", "NOUN", "PART"), heads=(2, 0, 2, 2)
    )
    wanted = replace(wanted, relations=("nsubj:pass", "root", "obj", "discourse"))
    found = [
        ("他", 0, 1, "PRON", 2, "nsubj"),
        ("吃", 1, 2, "NOUN", 0, "root"),
        ("饭了", 2, 4, "NOUN", 2, "obj"),
    ]
    tokens = [Token(*x[:4], "", 0, *x[4:], []) for x in found]
    monkeypatch.setattr(api, "parse", lambda *_: SimpleNamespace(sentences=[tokens]))
    (score,) = syntax_scores.dependencies("any", "zh", [Splits("toy", [], [], [wanted])])
    assert (score.value, score.details["beside"]["tags"]) == (round(4 / 7, 4), round(2 / 7, 4))


def test_brackets_are_scored_without_the_punctuation_at_their_edges(monkeypatch):
    wanted = from_brackets("(ROOT (S (NP (N It)) (VP (V works)) (. .)))")
    phrases = [
        Phrase("S", 0, 2, 1),
        Phrase("PP", 0, 1, 1),
        Phrase("VP", 1, 3, 1),
        Phrase("VP", 1, 2, 1),
    ]
    sentence = SimpleNamespace(words=wanted.as_written("en")[1], phrases=phrases)
    monkeypatch.setattr(api, "constituents", lambda *_: SimpleNamespace(sentences=[sentence]))
    (score,) = syntax_scores.constituents("any", "en", [Splits("toy", [], [], [wanted])])
    assert score.value == round(4 / 7, 4)


def test_clauses_are_joined_up_to_the_end_of_their_sentence():
    first, second = (from_brackets(f"(ROOT (S (N 我) (V 走)) (PU {x}))") for x in "，。")
    joined, alone = clauses_joined([first, second, second])
    assert joined.phrases == (("S", 0, 2), ("S", 3, 5)) and alone == second


def test_only_the_treebanks_odd_labels_are_changed():
    row = Sentence(("因为", "雨", "也", "停"), ("ADP/IN", "NOUN/NN", "SCONJ/RB", "VERB/VV"))
    row = relabelled(replace(row, heads=(2, 4, 4, 0), relations=("case", "obl", "mark", "root")))
    assert (row.tags[::2], row.relations[::2]) == (("ADP/IN", "ADV/RB"), ("case", "advmod"))
