import io
import json
import zipfile
from datetime import datetime, time
from pathlib import Path

import openpyxl
import pytest

from nlpdemo import api
from nlpdemo.data import classroom
from nlpdemo.data.files import File
from nlpdemo.data.tables.grids import read_grid
from nlpdemo.data.tables.table import find_header, to_table
from nlpdemo.errors import InputError, NlpdemoError
from nlpdemo.topics.experiments import exports
from nlpdemo.topics.experiments.labelling import labelled_workbook
from nlpdemo.topics.experiments.recipe import MODELS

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


def labelled(run, name, content):
    sheet = find_header(read_grid(File(name, content), labelled=False))
    content = labelled_workbook(run.model, sheet, to_table(sheet, labelled=False), ["label", "p"])
    return openpyxl.load_workbook(io.BytesIO(content)).active


def test_a_labelled_file_has_every_row_in_its_place_and_no_text_becomes_a_formula(run):
    typed = '问卷\n\nid,评论\n007,=1+1\n=A1,太差了\x07\n,\n3,\n4,"很好，\n推荐"\n5,很好<br>\n合计,5'
    page = labelled(run, "a.csv", typed.encode())
    assert [row[:3] for row in page.values] == [
        ("问卷", None, None),
        (None, None, None),
        ("id", "评论", "label"),
        ("007", "=1+1", run.predict("=1+1").label),
        ("=A1", "太差了\ufffd", "negative"),
        (None, None, None),
        ("3", None, None),
        ("4", "很好，\n推荐", "positive"),
        ("5", "很好<br>", "positive"),
        ("合计", "5", None),
    ]
    assert (page["B4"].data_type, page["A5"].data_type) == ("s", "s")
    assert page["D9"].value == round(run.predict("很好").positive, 4)


def test_line_n_of_a_text_file_is_row_n(run):
    page = labelled(run, "a.txt", "\n很好\n\n\n太差了\n".encode())
    assert [row[1] for row in page.values] == [None, "positive", None, None, "negative"]


def test_a_workbooks_dates_and_numbers_stay_so_with_their_formats(run):
    rows = [
        ("day", "at", "share", "paid", "room", "count", "评论"),
        (datetime(2024, 3, 1), time(9, 30), 0.25, True, "007", 3, " 很好 "),
        (None,) * 7,
        (datetime(2024, 3, 2, 8), None, 1.5, False, "12", 4, "太差了"),
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["A2"].number_format, book.active["C2"].number_format = "d mmm yy", "0%"
    book.save(content := io.BytesIO())
    page = labelled(run, "a.xlsx", content.getvalue())
    assert [row[:7] for row in page.values] == rows
    assert (page["A2"].number_format, page["C2"].number_format) == ("d mmm yy", "0%")
    assert page["D2"].value is True


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3", "-1.50", "n/a"], [3, -1.5, "n/a"]),
        (["2024-03-01", "2024/3/2 08:30"], [datetime(2024, 3, 1), datetime(2024, 3, 2, 8, 30)]),
        (["01/02/2024", "2024-13-45", "1e5", "+44"], None),
        (["110101199003070011", "12"], None),
    ],
)
def test_a_csvs_cell_becomes_a_number_or_a_date_only_if_nothing_is_lost(run, cells, values):
    page = labelled(run, "a.csv", "".join(["x,评论\n", *(f"{x},很好\n" for x in cells)]).encode())
    assert [row[0] for row in page.values] == ["x", *(values or cells)]


def test_json_keeps_its_numbers_and_its_empty_records(run):
    records = [{"text": "很好", "n": 2, "tags": ["a"]}, {}, {"text": "太差了", "n": 10**20}]
    page = labelled(run, "a.json", json.dumps(records).encode())
    assert [row[:4] for row in page.values] == [
        ("text", "n", "tags", "label"),
        ("很好", 2, '["a"]', "positive"),
        (None,) * 4,
        ("太差了", str(10**20), None, "negative"),
    ]
