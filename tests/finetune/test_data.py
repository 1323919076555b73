import gzip
import io
import re
import threading
from itertools import product
from pathlib import Path

import datasets
import pytest

from finetune import everyday
from finetune.common import data, prose
from finetune.methods.bert_classifier import usefulness
from nlpdemo.data import hub as hub_data
from nlpdemo.data.conll import read_conll
from nlpdemo.data.examples import Review, Sentence
from nlpdemo.data.leakage import fingerprint
from nlpdemo.data.selection import Selection
from nlpdemo.errors import InputError
from tests.hub.server import Repository


def write_set(folder, **splits):
    folder.mkdir()
    for split, texts in splits.items():
        (folder / f"{split}.csv").write_text(
            "text,label\n" + "".join(f"{t},1\n" for t in texts), "utf-8"
        )
    return str(folder)


def test_conll(tmp_path):
    path = tmp_path / "rows.conll.gz"
    path.write_bytes(gzip.compress(b"-DOCSTART- -X- O\n\nOslo NNP B-LOC\nwins VB O\n\n\nHi\tO"))
    assert read_conll(path) == [
        Sentence(("Oslo", "wins"), ("B-LOC", "O")),
        Sentence(("Hi",), ("O",)),
    ]
    path.write_bytes(gzip.compress(b"Oslo X-LOC"))
    with pytest.raises(InputError, match="line 1"):
        read_conll(path)


def test_conll_with_numbered_lines(tmp_path):
    (tmp_path / "a.conll").write_text("1\tAlice\tB-PER\n2\twins\tO\n")
    assert read_conll(tmp_path / "a.conll") == [Sentence(("Alice", "wins"), ("B-PER", "O"))]


def test_a_label_has_one_spelling_across_files_and_a_split_one_file(tmp_path):
    (tmp_path / "train.csv").write_text(
        "text,label\n" + "".join(f"t{i},{'AB'[i % 2]}\n" for i in range(9))
    )
    (tmp_path / "test_set.csv").write_text("text,label\nx,a")
    assert data.reviews([str(tmp_path)])[0].test == [Review("x", "A")]
    (tmp_path / "train.part2.csv").touch()
    with pytest.raises(InputError, match="several files for one split"):
        data.reviews([str(tmp_path)])


def test_the_scripts_say_how_a_file_was_read_and_list_each_skipped_row(tmp_path, capsys):
    rows = "".join(f"a text {i},{'AB'[i % 2]},\n" for i in range(9))
    (tmp_path / "a.csv").write_text(f"Survey\ntext,label,\n,A\n{rows}late,\nlater,\nodd,A,cell")
    data.reviews([str(tmp_path / "a.csv")])
    assert capsys.readouterr().out.splitlines() == [
        "a.csv: 10 rows from the columns ['text', 'label']; line 2 is the header: {'A': 6, 'B': 4}",
        "a.csv: skipped. A title above the header: line 1.",
        "a.csv: skipped. No text: line 3.",
        "a.csv: skipped. No label: lines 13–14.",
        "a.csv: A stray cell to the right of the table was left out, and may be the end of a text: "
        "line 15.",
    ]


def test_the_scripts_take_the_choice_of_a_header(tmp_path):
    (tmp_path / "a.csv").write_text("text\nthe first one\nthe second one")
    assert prose.lines(str(tmp_path / "a.csv"))["train"][0] == "the first one"
    assert prose.lines(str(tmp_path / "a.csv"), Selection(header=False))["train"][0] == "text"


def test_a_rare_class_is_not_discarded_as_mislabelled():
    rows = [Review(f"{label} thing {i}", label) for label in ("good", "bad") for i in range(200)]
    rows += [Review(f"good thing {i + 1000}", "rare") for i in range(10)]
    assert min(usefulness(rows, "en")[-10:]) > 0


def test_no_set_trains_on_what_another_holds_out(tmp_path):
    a = write_set(
        tmp_path / "a", train=["one", "Ｔwo!", "four"], validation=["three"], test=["five"]
    )
    b = write_set(
        tmp_path / "b", train=["THREE", "one", "six"], validation=["four", "five"], test=["two"]
    )
    assert [[row.text for row in splits.train] for splits in data.reviews([a, b])] == [
        ["one"],
        ["six"],
    ]


def test_a_test_review_with_a_reply_added_is_not_trained_or_validated_on(tmp_path):
    review = "the room was clean and the staff were very kind"
    copies = [f"{review} REPLY: thanks", f"Well {review}"]
    folder = write_set(
        tmp_path / "a", train=[*copies, "one"], validation=[*copies, "two"], test=[review]
    )
    (splits,) = data.reviews([folder])
    assert [row.text for row in splits.train + splits.validation] == ["one", "two"]


def test_one_file_is_split_with_its_repeats_on_one_side(tmp_path):
    folder = write_set(tmp_path / "a", train=[f"row {i % 50}" for i in range(100)])
    (splits,) = data.reviews([f"{folder}/train.csv"])
    parts = [{row.text for row in part} for part in (splits.train, splits.validation, splits.test)]
    assert all(parts) and sum(map(len, parts)) == 50


def test_sst2_is_tested_on_its_validation_file_and_validated_on_unseen_phrases(
    tmp_path, monkeypatch
):
    long = [" ".join(f"s{i}w{j}" for j in range(16)) for i in range(50)]
    write_set(
        tmp_path / "sst2",
        train=long + [" ".join(s.split()[2:5]) for s in long],
        validation=["unseen"],
    )
    monkeypatch.setenv("NLPDEMO_DATA_DIR", str(tmp_path))
    (splits,) = data.reviews(["sst2"])
    assert ([row.text for row in splits.test], splits.test_split) == (["unseen"], "validation")
    assert not any(row.text in held.text for row in splits.train for held in splits.validation)


def every_sentence(grammar):
    """All that the grammar can write, whichever of them a seed draws."""
    for topic in grammar["topics"]:
        patterns = grammar["patterns"][topic["patterns"]]
        words = f"{topic['negative']}|{topic['positive']}".split("|")
        for pattern in f"{patterns['keep']}|{patterns['flip']}".split("|"):
            opposites = words if "{opposite}" in pattern else [""]
            for subject, word, opposite in product(topic["subjects"].split("|"), words, opposites):
                yield pattern.format(subject=subject, word=word, opposite=opposite)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_everyday_grammar_cannot_write_a_sentence_that_a_model_is_checked_on(language):
    written = {fingerprint(text) for text in every_sentence(everyday.read_grammar(language))}
    splits = everyday.splits(language)
    assert {fingerprint(row.text) for row in splits["train"][: everyday.OPINIONS]} <= written
    written |= {fingerprint(row.text) for row in data.reviews([f"everyday-{language}"])[0].train}
    checks = [row.text for row in splits["validation"] + splits["test"]]
    source = (Path(__file__).parents[1] / "test_real_models.py").read_text("utf-8")
    quoted = re.findall(r'"([^"\n]+)"', source)
    quoted = [text for text in quoted if len(text) > 2]  # not a word, such as a place's name
    checks += [text for text in quoted if not text.endswith(" ")]  # those are repeated, as filler
    assert [text for text in checks if fingerprint(text) in written] == []


def test_texts_that_all_open_alike_are_not_taken_for_copies(tmp_path):
    rows = [f"Course feedback form of this semester: answer {i}" for i in range(100)]
    (splits,) = data.reviews([write_set(tmp_path / "a", train=rows)])
    assert (len(splits.train), len(splits.validation), len(splits.test)) == (80, 10, 10)


@pytest.mark.parametrize(
    ("written", "read"),
    [("1 0", "positive negative"), ("好评 差评", "positive negative"), ("0 1 2", "0 1 2")],
)
def test_only_a_pair_of_labels_is_read_as_sentiment(tmp_path, written, read):
    rows = [f"{label} {i},{label}" for i in range(5) for label in written.split()]
    (tmp_path / "a.csv").write_text("\n".join(["text,label", *rows]), "utf-8")
    (splits,) = data.reviews([str(tmp_path / "a.csv")])
    found = {row.text.split()[0]: row.label for row in splits.train}
    assert found == dict(zip(written.split(), read.split(), strict=True))


def put_dataset(hub, name, **splits):
    files = {}
    for split, rows in splits.items():
        rows.to_parquet(content := io.BytesIO())
        files[f"{split}.parquet"] = content.getvalue()
    hub.repositories["dataset", name] = Repository(files=files)


def test_any_hub_data_set_with_its_columns_named(hub):
    kinds = datasets.ClassLabel(names=["who", "when", "where"])

    def questions(numbers, secret=False):
        rows = [{"q": f"q{i}", "a": f"a{i}", "kind": -1 if secret else i % 3} for i in numbers]
        return datasets.Dataset.from_list(rows).cast_column("kind", kinds)

    put_dataset(hub, "me/quiz", train=questions(range(30)), test=questions([99], secret=True))
    with pytest.raises(InputError, match=r"which column.*q, a, kind"):
        data.reviews(["me/quiz"])
    (splits,) = data.reviews(["me/quiz"], Selection("q", "kind"))
    rows = splits.train + splits.validation + splits.test
    assert set(rows) == {Review(f"q{i}", kinds.names[i % 3]) for i in range(30)}
    assert (splits.name, len(splits.test)) == ("me/quiz", 3)
    assert prose.lines("me/quiz", Selection("a"))["train"] == [f"a{i}" for i in range(30)]


def test_a_registry_name_is_fetched_and_its_numbers_are_named(hub):
    rows = datasets.Dataset.from_list([{"review": f"饭{i}", "label": i % 2} for i in range(20)])
    put_dataset(hub, "XiangPan/waimai_10k", train=rows)
    assert data.labels(data.reviews(["waimai-10k"])) == ["negative", "positive"]


def test_the_hubs_integer_tags_become_names(hub):
    rows = datasets.Dataset.from_list([{"w": [f"x{i}", "Oslo"], "t": [0, 1]} for i in range(9)])
    tags = datasets.List(datasets.ClassLabel(names=["O", "B-LOC"]))
    put_dataset(hub, "me/places", train=rows.cast_column("t", tags))
    (splits,) = data.sentences(["me/places"], Selection("w", "t"))
    assert {row.tags for row in splits.train} == {("O", "B-LOC")}
    with pytest.raises(InputError, match="no column “tokens”"):
        data.sentences(["me/places"])


def test_a_silent_hub_is_an_error_and_not_a_hang(monkeypatch):
    silence = threading.Event()
    monkeypatch.setattr(hub_data.HfApi, "dataset_info", lambda *_: silence.wait())
    monkeypatch.setattr(hub_data, "ANSWER_SECONDS", 0.05)
    with pytest.raises(InputError, match="no answer within"):
        data.reviews(["sst2"])
    silence.set()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("online-shopping-10-cats", "No copy"),
        ("nonsense", "not a file"),
        ("data/typo.csv", "not a file"),
        ("me/nothing", "neither a file here nor a data set"),
        ("conll2003", "another task"),
    ],
)
def test_data_that_is_nowhere(hub, name, cause):
    with pytest.raises(InputError, match=cause):
        data.reviews([name])
