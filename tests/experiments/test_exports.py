import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from nlpdemo import api
from nlpdemo.corpora import classroom
from nlpdemo.errors import InputError, NlpdemoError
from nlpdemo.experiments import exports
from nlpdemo.experiments.recipe import MODELS
from nlpdemo.text.grids import parse_grid
from nlpdemo.text.tables import find_header

REVIEWS = classroom.table("sample-reviews-zh")
TEXT = "房间很干净，可是太吵了"


@pytest.fixture(scope="module")
def run():
    return api.train_classifier(REVIEWS)


@pytest.mark.parametrize("model", MODELS)
def test_a_saved_model_opens_whole_as_a_folder_or_a_zip(tmp_path, model):
    run = api.train_classifier(REVIEWS, model, epochs=1, hidden=4, bidirectional=model != "gru")
    run.save(tmp_path / "model")
    (tmp_path / "model.zip").write_bytes(exports.pack(run))
    expected = run.predict(TEXT).probabilities
    for loaded in map(api.load_classifier, [tmp_path / "model", tmp_path / "model.zip"]):
        assert loaded.predict(TEXT).probabilities == expected
        assert (loaded.recipe, loaded.record, loaded.accuracy) == (
            run.recipe,
            run.record,
            run.accuracy,
        )
    assert api.sentiment(TEXT, tmp_path / "model").probabilities == expected
    saved = {path.name: path.read_bytes() for path in (tmp_path / "model").iterdir()}
    assert {Path(name).suffix for name in saved} == {".json", ".safetensors", ".txt"}
    assert json.loads(saved["nlpdemo.json"])["format_version"] == 1
    assert not any(text.encode() in data for text in REVIEWS.texts for data in saved.values())


@pytest.mark.parametrize("name", ["logistic", "cnn"])
def test_models_saved_in_format_1_still_open(name):
    loaded = api.load_classifier(Path(__file__).parent / "format-1" / f"{name}.zip")
    expected = json.loads((Path(__file__).parent / "format-1" / "answers.json").read_text("utf-8"))
    assert loaded.predict(expected["text"]).positive == pytest.approx(expected[name], abs=1e-5)


def test_saving_overwrites_nothing(run, tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="already has something"):
        run.save(tmp_path)


def repacked(run, path, change=lambda name, data: data, inside=""):
    with zipfile.ZipFile(io.BytesIO(exports.pack(run))) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(inside + name, change(name, old.read(name)))
    return path


def test_a_folder_that_was_zipped_again(run, tmp_path):
    again = repacked(run, tmp_path / "again.zip", inside="logistic-1/")
    assert api.load_classifier(again).accuracy == run.accuracy


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("nlpdemo.json", b'"format_version": 1', b'"format_version": 2', "Upgrade nlpdemo"),
        ("nlpdemo.json", b'"architecture": "logistic"', b'"architecture": "lora"', "not be loaded"),
        ("nlpdemo.json", b'"recipe"', b'"other"', "not a classifier that was saved"),
        ("vocab.txt", b"\n", b"\n\n", "could not be loaded"),
        ("model.safetensors", b"F32", b"???", "could not be loaded"),
    ],
)
def test_a_damaged_model_is_named(run, tmp_path, name, old, new, cause):
    path = repacked(
        run, tmp_path / "mine.zip", lambda n, x: x.replace(old, new) if n == name else x
    )
    with pytest.raises(NlpdemoError, match=f"mine.zip.*{cause}"):
        api.load_classifier(path)


def test_a_labelled_file_keeps_every_row_and_each_cell_is_text(run):
    typed = 'id,评论\n007,=1+1\n=A1,太差了\x07\n3,\n4,"很好，\n推荐"'
    sheet = find_header(parse_grid(typed, "a.csv"))
    content = exports.labelled_workbook(run.model, sheet, 1, ["label", "p"])
    page = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [row[:3] for row in page.values] == [
        ("id", "评论", "label"),
        ("007", "=1+1", run.predict("=1+1").label),
        ("=A1", "太差了\ufffd", "negative"),
        ("3", None, None),
        ("4", "很好，\n推荐", "positive"),
    ]
    assert (page["B2"].data_type, page["A3"].data_type, page["D3"].data_type) == ("s", "s", "n")
