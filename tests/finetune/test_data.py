import bz2
import gzip
import lzma
import threading

import datasets
import pytest

from finetune import data, everyday, hub_data
from finetune.formats import Review, Sentence, fingerprint, read_conll, read_reviews
from nlpdemo.errors import InputError

CLEAN = "text,label\n房间很干净,1\n"


def write_set(folder, **splits):
    folder.mkdir()
    for split, texts in splits.items():
        (folder / f"{split}.csv").write_text(
            "text,label\n" + "".join(f"{t},1\n" for t in texts), "utf-8"
        )
    return str(folder)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("gbk"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "My reviews\r\n\r\nLabel;Text;id\r\nPositive;房间很干净;7\r\n;;\r\n".encode(),
        CLEAN.replace(",", "\t").encode(),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    (tmp_path / "rows.csv").write_bytes(content)
    assert read_reviews(tmp_path / "rows.csv") == [Review("房间很干净", 1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\nx,1\n", "columns text and label"),
        ("text,label\nok,1\nfine,neutral\n", "line 3.*neutral"),
        ("label,text\n1,good, really\n", "line 2.*quotes"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    (tmp_path / "rows.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_reviews(tmp_path / "rows.csv")


def test_conll(tmp_path):
    path = tmp_path / "rows.conll.gz"
    path.write_bytes(gzip.compress(b"-DOCSTART- -X- O\n\nOslo NNP B-LOC\nwins VB O\n\n\nHi\tO"))
    assert read_conll(path) == [
        Sentence(("Oslo", "wins"), ("B-LOC", "O")),
        Sentence(("Hi",), ("O",)),
    ]
    path.write_bytes(gzip.compress(b"Oslo S-LOC"))
    with pytest.raises(InputError, match="line 1"):
        read_conll(path)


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


@pytest.mark.parametrize("suffix", [".gz", ".xz", ".bz2"])
def test_a_damaged_archive_is_named(tmp_path, suffix):
    whole = {".gz": gzip, ".xz": lzma, ".bz2": bz2}[suffix].compress(CLEAN.encode() * 50)
    for damaged in (whole[:-12], whole[:10] + b"\xff" * 20):
        (tmp_path / f"rows{suffix}").write_bytes(damaged)
        with pytest.raises(InputError, match="could not be read"):
            read_reviews(tmp_path / f"rows{suffix}")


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


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_everyday_checks_are_not_in_training(language):
    (splits,) = data.reviews([f"everyday-{language}"])
    assert splits.test == everyday.splits(language)["test"]
    assert not {fingerprint(r.text) for r in splits.train} & {
        fingerprint(r.text) for r in splits.test
    }


@pytest.fixture
def no_local_data(monkeypatch):
    monkeypatch.delenv("NLPDEMO_DATA_DIR", raising=False)


def test_the_hubs_integer_tags_become_names(no_local_data, monkeypatch):
    tags = datasets.List(datasets.ClassLabel(names=["O", "B-LOC"]))
    features = datasets.Features(
        {"tokens": datasets.List(datasets.Value("string")), "ner_tags": tags}
    )
    rows = datasets.Dataset.from_dict({"tokens": [["in", "Oslo"]], "ner_tags": [[0, 1]]}, features)
    monkeypatch.setattr(hub_data.HfApi, "dataset_info", lambda *_: None)
    monkeypatch.setattr(datasets, "load_dataset", lambda *_, **__: {"train": rows})
    assert hub_data.sentences("conll2003") == {"train": [Sentence(("in", "Oslo"), ("O", "B-LOC"))]}


def test_a_silent_hub_is_an_error_and_not_a_hang(no_local_data, monkeypatch):
    silence = threading.Event()
    monkeypatch.setattr(hub_data.HfApi, "dataset_info", lambda *_: silence.wait())
    monkeypatch.setattr(hub_data, "ANSWER_SECONDS", 0.05)
    with pytest.raises(InputError, match="no answer within"):
        data.reviews(["sst2"])
    silence.set()


@pytest.mark.parametrize(
    ("name", "cause"), [("online-shopping-10-cats", "No copy"), ("nonsense", "not a file")]
)
def test_data_that_is_nowhere(no_local_data, name, cause):
    with pytest.raises(InputError, match=cause):
        data.reviews([name])
