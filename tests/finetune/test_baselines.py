"""A model that scores below a baseline is pushed only when someone says so."""

import io
import shlex
import shutil
from pathlib import Path

import pytest

from finetune import publish, sentiment
from nlpdemo import api
from nlpdemo.cli import exit_on_error
from nlpdemo.errors import HubError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import Score, write_scores


def score(value, name="reviews", **baselines):
    details = {key: {"accuracy": accuracy} for key, accuracy in baselines.items()}
    return Score(name, "test", "accuracy", value, 100, details)


def model(folder, *scores):
    shutil.copytree(SHIPPED / "sentiment-lstm-en", folder)
    write_scores(Path(folder), list(scores))


def type_in(monkeypatch, text, terminal=True):
    stdin = io.StringIO(text)
    stdin.isatty = lambda: terminal
    monkeypatch.setattr("sys.stdin", stdin)


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        ([score(0.6, majority=0.7)], "60.00%, and always giving the commonest label gets 70.00%"),
        ([score(0.8, majority=0.5, tfidf=0.801)], "80.00%, and TF-IDF gets 80.10%"),
        ([score(0.9, tfidf=0.8), score(0.7, "hotels", tfidf=0.8)], "On hotels"),
    ],
)
def test_with_no_terminal_nothing_is_sent(hub, monkeypatch, capsys, scores, said):
    model("weak", *scores)
    type_in(monkeypatch, "y\n", terminal=False)
    with pytest.raises(HubError, match=r"weak\. Pass --yes"):
        publish.main(["weak", "me/x"])
    assert said in capsys.readouterr().out and hub.requests == []


@pytest.mark.parametrize("scores", [[], [score(0.8)], [score(0.8, majority=0.5, tfidf=0.8)]])
def test_a_model_that_no_baseline_beats_is_pushed_without_a_question(hub, capsys, scores):
    model("good", *scores)
    publish.main(["good", "me/x"])
    assert hub.repositories["model", "me/x"].files and "baseline" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("typed", "pushed"),
    [("y\n", True), (" YES\n", True), ("n\n", False), ("\n", False), ("", False)],
)
def test_a_terminal_is_asked_and_the_default_is_no(hub, monkeypatch, capsys, typed, pushed):
    model("weak", score(0.6, majority=0.7))
    type_in(monkeypatch, typed)
    try:
        publish.main(["weak", "me/x"])
    except HubError as error:
        assert error.code == "below_baseline"
    assert bool(hub.repositories) == pushed and "Push it anyway?" in capsys.readouterr().out


def test_a_script_keeps_its_weak_model_and_prints_the_command_that_pushes_it(hub, tiny_bert):
    flags = f"--model bert --language en --data reviews.csv --base-model {tiny_bert} --merge"
    flags += " --epochs 1 --learning-rate 1e-9 --output out --push-to-hub me/x"
    with pytest.raises(SystemExit, match="below a baseline") as stopped:
        exit_on_error(lambda: sentiment.main(flags.split()))
    assert hub.repositories["model", "me/x"].files == {}
    publish.main(shlex.split(stopped.value.code.splitlines()[-1])[3:])
    assert api.sentiment("good", "me/x").probabilities == api.sentiment("good", "out").probabilities


def test_all_holds_back_only_the_weak_and_asks_before_any_upload(hub, monkeypatch):
    model("shipped/sentiment-lstm-en", score(0.9, tfidf=0.8))
    model("shipped/sentiment-lstm-zh", score(0.7, tfidf=0.8))
    monkeypatch.setattr(publish, "SHIPPED", Path("shipped"))
    type_in(monkeypatch, "")
    requests_when_asked = []
    monkeypatch.setattr(
        "builtins.input", lambda _: requests_when_asked.append(len(hub.requests)) or "no"
    )
    with pytest.raises(HubError, match=r"baseline: sentiment-lstm-zh\. Pass --yes"):
        publish.main(["--all", "me"])
    assert list(hub.repositories) == [("model", "me/nlpdemo-sentiment-lstm-en")]
    publish.main(["--all", "me", "--yes"])
    assert len(hub.repositories) == 2 and requests_when_asked == [0]
