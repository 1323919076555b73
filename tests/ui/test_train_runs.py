"""The Train tab's runs and tables: each can be shared as it is shown, and none is lost."""

import base64
import re
from pathlib import Path

import pytest

from nlpdemo import api, limits
from nlpdemo.data import classroom
from nlpdemo.errors import InputError
from nlpdemo.runtime import progress
from nlpdemo.topics.experiments import exports, training
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.tabs.train import own_files, sharing
from nlpdemo.ui.tabs.train.bench import Bench

QUICK = {"model": "mlp", "epochs": 9, "hidden": 4}
ROWS = [(f"the {word} room {i}", word) for i in range(15) for word in ("clean", "dirty")]
SURVEY = [
    [*(f"Q{i}" for i in range(1, 14)), "Comment", "Verdict"],
    *([*(str((i + j) % 2) for j in range(13)), *row] for i, row in enumerate(ROWS)),
]


def as_text(rows, delimiter=","):
    return "\n".join(map(delimiter.join, rows))


def act(screen, work, given=None, **picked):
    form = screen.panel.form(screen.fields)
    for view in work(form, Context(screen.state, picked, given=given)):
        screen.take(screen.panel.components(view))
    return screen


def upload(screen, path, content, work=own_files.take_upload):
    """As on the page, the file is gone from the disk afterwards."""
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    act(screen, work, str(path))
    path.unlink()
    return screen


def outcome(run):
    return run.evaluation.confusion, run.record.curve, run.predict("a clean room").probabilities


def shown(screen):
    return screen.state.kept(Bench).run


def by_code(screen):
    exec(screen.tool("code"), names := {"print": lambda *_: None})
    return names["run"]


def cut_short(screen, monkeypatch, ending):
    """Runs the tab, and ends the run at its third step."""
    steps = []

    def report(news):
        steps.append(news)
        if len(steps) == 3 and ending == "stopped":
            raise progress.WrapUp

    with monkeypatch.context() as patch:
        patch.setattr(training, "report", report)
        if ending == "out_of_time":
            clock = type("Clock", (), {"monotonic": lambda: 10**6 * (len(steps) >= 2)})
            patch.setattr(training, "time", clock)
        screen.run()
    assert (shown(screen).record.ended, len(steps)) == (ending, 3)
    return screen


@pytest.mark.parametrize("ending", ["stopped", "out_of_time"])
def test_the_link_and_the_code_give_a_run_that_was_cut_short(screen, monkeypatch, ending):
    mine = cut_short(screen("train", **QUICK), monkeypatch, ending)
    expected = outcome(shown(mine))
    assert outcome(shown(mine.run())) != expected
    mine.run(model="naive_bayes", data="sample-headlines-en").click(run=1).click(cell=[0, 1])
    theirs = mine.follow_link()
    assert outcome(shown(theirs)) == outcome(by_code(mine)) == expected
    assert shown(theirs).record.ended == ending
    assert theirs.results["examples"] == mine.results["examples"] != ""
    assert shown(theirs.run()).record.ended == "finished"


def test_a_link_is_not_cut_short_by_the_budget_that_its_run_kept_to(screen, monkeypatch):
    mine, budgets, train = screen("train", **QUICK).run(), [], training.train
    monkeypatch.setattr(training, "train", lambda *x: budgets.append(x[2]) or train(*x))
    mine.follow_link().run()
    assert budgets[0] == limits.REPLAY_BUDGETS * budgets[1]


def test_a_loaded_run_is_shared_if_training_gives_it_and_otherwise_loaded(
    screen, monkeypatch, tmp_path
):
    run = shown(cut_short(screen("train", **QUICK), monkeypatch, "stopped"))
    mine = upload(
        screen("train").run(), tmp_path / "a.zip", exports.pack(run), own_files.load_model
    )
    assert outcome(shown(mine.follow_link())) == outcome(by_code(mine)) == outcome(run)

    ours = classroom.table("sample-reviews-en")
    run = api.train_classifier(type(ours)(ours.texts[9:], ours.labels[9:], ours.name))
    upload(mine, tmp_path / "b.zip", exports.pack(run), own_files.load_model)
    with pytest.raises(InputError, match="Share its zip"):
        mine.tool("share")
    monkeypatch.chdir(tmp_path)
    Path("b.zip").write_bytes(exports.pack(run))
    assert outcome(by_code(mine)) == outcome(run)


def test_a_zip_of_format_1_opens_and_has_code(screen, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1] / "topics" / "experiments" / "format-1")
    mine = act(screen("train").run(), own_files.load_model, "logistic.zip")
    assert by_code(mine).evaluation.confusion == shown(mine).evaluation.confusion


def test_the_code_reads_a_file_as_the_page_read_it_for_that_run(screen, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    name = "it's a survey.csv"
    mine = upload(screen("train"), tmp_path / name, as_text(SURVEY))
    assert not mine.lacks(["holds the labels?", "Q13", "Verdict"])
    act(mine, own_files.change_table, label=15).run()
    first = outcome(shown(mine))
    act(mine, own_files.change_table, label=13).run()
    assert shown(mine).model.labels == ["0", "1"]
    Path(name).write_text(as_text(SURVEY))
    assert outcome(by_code(mine)) == outcome(shown(mine)) != first
    assert outcome(by_code(mine.click(run=1))) == first
    assert "text_column='Comment', label_column='Verdict', header=True" in mine.tool("code")
    with pytest.raises(InputError, match="cannot hold your own table"):
        mine.tool("share")


@pytest.mark.parametrize("long", [False, True])
def test_the_code_for_a_pasted_table_runs(screen, monkeypatch, tmp_path, long):
    monkeypatch.chdir(tmp_path)
    if long:
        monkeypatch.setattr(sharing, "PASTE_CHARACTERS", 100)
    pasted = as_text([("dirty", '"\'\'\' \\ ""so""\n{{7}}"'), *(row[::-1] for row in ROWS)], "\t")
    mine = act(screen("train"), own_files.take_pasted, pasted)
    act(mine, own_files.change_table, header=True).run()
    assert shown(mine).evaluation.rows + shown(mine).record.training_rows == 26
    if long:
        name, data = re.search('download="(.*?)" href=".*?,(.*?)"', mine.results["file"]).groups()
        Path(name).write_bytes(base64.b64decode(data))
    assert outcome(by_code(mine)) == outcome(shown(mine))


def test_an_earlier_table_is_a_click_away_and_a_bad_one_replaces_nothing(screen, tmp_path):
    mine = upload(screen("train"), tmp_path / "a.csv", as_text(SURVEY))
    act(mine, own_files.change_table, label=15)
    upload(mine, tmp_path / "a.csv", as_text(ROWS[:12]))
    with pytest.raises(InputError, match="at least two classes"):
        upload(mine, tmp_path / "b.csv", as_text(ROWS[::2]))
    assert not mine.run().lacks(["12 rows were read", "a.csv a.csv (2) b.csv"])
    act(mine, own_files.change_table, table=0)
    assert not mine.run().lacks(["30 rows were read", "Labels are from “Verdict”"])


def test_past_the_limit_a_new_file_is_refused_and_the_old_ones_stay(screen, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "KEPT_BYTES", len(as_text(ROWS)) + 1)
    mine = upload(screen("train"), tmp_path / "a.csv", as_text(ROWS))
    with pytest.raises(InputError, match="All of them are still here"):
        upload(mine, tmp_path / "b.csv", as_text(ROWS[:12]))
    assert shown(mine.run()).record.data == "a.csv"


def test_a_run_whose_weights_were_dropped_comes_back_the_same(screen, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "RUNS", 1)
    mine = upload(screen("train", **QUICK), tmp_path / "a.csv", as_text(ROWS))
    first = shown(cut_short(mine, monkeypatch, "stopped"))
    second = shown(screen("train").run())
    upload(mine, tmp_path / "b.zip", exports.pack(second), own_files.load_model)
    upload(mine, tmp_path / "c.csv", as_text(ROWS[:12])).run()
    assert not mine.lacks(["2 earlier runs", "#1 MLP", "#2 Logistic"])
    assert list(mine.state.kept(Bench).runs) == [3]
    assert outcome(shown(mine.click(run=1))) == outcome(first)
    assert outcome(shown(mine.click(run=2))) == outcome(second)


@pytest.mark.parametrize("place", [{"stop_at": "1"}, {"stop_at": 1, "ended": "x"}, {"cell": "ab"}])
def test_a_link_with_an_impossible_place_does_not_crash(screen, place):
    theirs = screen("train").click(**place)
    assert ("must be" in theirs.outputs["notice"]) == ("stop_at" in place)
    assert "went wrong" not in theirs.outputs["notice"]


def test_any_part_of_a_long_text_opens_under_a_sequence_model(screen):
    text = " ".join(f"Room {i} was clean and the staff were kind to us." for i in range(12))
    mine = screen("train", data="sample-reviews-en", model="cnn", epochs=1, attempt=text).run()
    start, end = text.index("Room 7"), text.index(" Room 8")
    opened = re.findall(
        r'aria-expanded="true".*?<bdi>(.*?)</bdi>',
        mine.click(start=start, end=end).results["working"],
        re.DOTALL,
    )
    assert opened[-1] == text[start:end]
