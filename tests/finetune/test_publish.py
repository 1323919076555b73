"""Train, push with the real client, empty the cache, and load by id."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from huggingface_hub import ModelCard, constants

from finetune import language_model, ner, publish, sentiment, vectors
from nlpdemo import api
from nlpdemo.cli import exit_on_error
from nlpdemo.errors import HubError, InputError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import read_scores
from tests.hub.server import CUT, READER, Repository

VECTORS = "--language en --data reviews.csv --dimensions 8 --output out"
TEXT = "--language en --data sample-headlines-en --max-samples 40 --epochs 1"
TAGS = "--language zh --data sample-entities-zh --epochs 1 --base-model me/base"
PROSE = "--language zh --data sample-reviews-zh --max-samples 20 --epochs 1"
KINDS = {
    "vectors": (vectors, VECTORS),
    "lstm": (sentiment, f"{TEXT} --model lstm"),
    "lora": (sentiment, f"{TEXT} --model bert --base-model me/base"),
    "merged": (sentiment, f"{TEXT} --model bert --base-model me/base --merge"),
    "full": (sentiment, f"{TEXT} --model bert --base-model me/base --method full"),
    "lm-ngram": (language_model, f"{PROSE} --model ngram"),
    "lm-lstm": (language_model, f"{PROSE} --model lstm"),
    "lm-gpt2": (language_model, f"{PROSE} --model gpt2"),
    "lm-tuned": (language_model, f"{PROSE} --model gpt2 --base-model me/lm-gpt2"),
    "ner-lora": (ner, TAGS),
    "ner-full": (ner, f"{TAGS} --method full"),
}
WITHOUT_OUR_PACKAGE = """
import json, sys
sys.modules["nlpdemo"] = sys.modules["finetune"] = None
for code in json.load(sys.stdin):
    exec(code, {"print": lambda result: print(json.dumps(result, default=float))})
"""


def answer(script, model):
    if script is vectors:
        return api.neighbors("good", model=model).words
    if script is language_model:
        return api.next_tokens("这家酒店", model=model).candidates
    if script is ner:
        return api.entities("张三去了上海。", model).words
    return api.sentiment("The room was clean and quiet.", model).probabilities


def snippet(card):
    return re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]


def test_each_kind_of_model_comes_back_the_same_with_a_card_that_works(hub, tiny_bert, capsys):
    base = {file.name: file.read_bytes() for file in tiny_bert.iterdir()}
    hub.repositories["model", "me/base"] = Repository(files=base)
    plain = {}
    for kind, (script, flags) in KINDS.items():
        script.main(f"{flags} --output {kind} --push-to-hub me/{kind} --yes".split())
        before = answer(script, Path(kind))
        hub.empty_cache()
        assert answer(script, f"me/{kind}") == before, kind

        pushed = hub.repositories["model", f"me/{kind}"]
        assert pushed.private and pushed.commits == 1
        assert not any(str(Path.cwd()).encode() in data for data in pushed.files.values())
        if kind != "lm-ngram":  # counting has no curve
            assert ElementTree.fromstring(pushed.files["curves.svg"]).tag.endswith("svg")
        card = ModelCard(pushed.files["README.md"].decode())
        assert card.data.pipeline_tag and card.data.language and "Terms: " in card.text
        recorded = [score.value for score in read_scores(Path(kind))]
        assert [result.metric_value for result in card.data.eval_results or []] == recorded
        assert f'model_id = "me/{kind}"' in snippet(card.text)
        if "base" in flags or "gpt2" in flags:
            assert (card.data.base_model or "") in flags and recorded
            plain[kind] = (snippet(card.text), before)
        else:
            capsys.readouterr()
            exec(snippet(card.text), {})
            assert capsys.readouterr().out.endswith("\n")

    hub.empty_cache()
    codes = json.dumps([code for code, _ in plain.values()])
    printed = subprocess.check_output(
        [sys.executable, "-c", WITHOUT_OUR_PACKAGE], input=codes, text=True
    )
    for (kind, (_, ours)), line in zip(plain.items(), printed.splitlines(), strict=True):
        results = json.loads(line)
        if kind.startswith("ner"):
            assert {found["entity_group"] for found in results} <= {"PER", "ORG", "LOC"}
        elif kind.startswith("lm"):
            assert results[0]["generated_text"].startswith("春天来了")
        else:
            assert results[0]["score"] == pytest.approx(ours[results[0]["label"]], abs=1e-5)


def test_a_shipped_adapters_snippet_runs_in_its_folder(monkeypatch, capsys):
    monkeypatch.chdir(SHIPPED / "ner-bert-zh")
    exec(snippet(Path("README.md").read_text("utf-8")), {})
    assert re.findall(r"'entity_group': '(\w+)'", capsys.readouterr().out) == ["PER", "LOC"]


@pytest.mark.parametrize(
    ("token", "name", "advice"),
    [
        ("", "me/x", "no Hugging Face token"),
        ("hf_expired", "me/x", r"\(401\)\. Run `hf auth login`"),
        (READER, "me/x", "write access"),
        (READER, "me/mine", "write access"),
        (None, "others/x", "your own user name"),
        (None, "me/open", "is public"),
        (None, "me/thesis", "did not put there"),
        (None, "just-a-name", "USER/NAME"),
    ],
)
def test_the_right_to_write_is_checked_before_training(hub, monkeypatch, token, name, advice):
    hub.repositories |= {("model", "me/mine"): Repository(True), ("model", "me/open"): Repository()}
    hub.repositories["model", "me/thesis"] = Repository(True, {"config.json": b"{}"})
    if token is not None:
        monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises((HubError, InputError), match=advice):
        vectors.main(f"{VECTORS} --push-to-hub {name}".split())
    assert not any(Path().glob("out*"))


def test_an_adapter_on_a_local_base_is_refused_before_training(hub, tiny_bert):
    with pytest.raises(InputError, match="--merge"):
        ner.main(f"{TAGS} --base-model {tiny_bert} --output out --push-to-hub me/x".split())
    assert hub.requests == []


@pytest.mark.parametrize(
    ("request_", "fault", "advice"),
    [
        ("/commit", 401, "hf auth login"),
        ("/objects/batch", 402, "plan does not cover"),
        ("/preupload", 403, "may not write"),
        ("/commit", 429, "Wait a few minutes"),
        ("PUT /lfs", 503, "Try again later"),
        ("/validate-yaml", 503, "Try again later"),
        ("PUT /lfs", CUT, "connection to the Hub failed"),
        ("/commit", CUT, "connection to the Hub failed"),
    ],
)
def test_a_failed_push_loses_nothing_and_its_printed_command_works(hub, request_, fault, advice):
    hub.faults[request_] = fault
    with pytest.raises(SystemExit, match=advice) as stopped:
        exit_on_error(lambda: vectors.main(f"{VECTORS} --push-to-hub me/x --public".split()))
    pushed = hub.repositories["model", "me/x"]
    assert pushed.files == {}
    hub.faults.clear()
    retry = shlex.split(stopped.value.code.splitlines()[-1])
    assert retry[:3] == ["python", "-m", "finetune.publish"]
    publish.main(retry[3:])
    assert answer(vectors, "me/x") == answer(vectors, "out") and not pushed.private


@pytest.mark.parametrize(("status", "advice"), [(403, "may not write"), (402, "plan")])
def test_a_refusal_on_the_xet_path_is_explained_too(hub, monkeypatch, status, advice):
    vectors.main(VECTORS.split())
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    hub.faults["xet-write-token"] = status
    with pytest.raises(SystemExit, match=f"(?s){advice}.*finetune.publish out me/x"):
        exit_on_error(lambda: publish.main(["out", "me/x"]))


def test_a_classifier_from_the_train_tab_is_pushed_with_a_card(hub, capsys):
    Path("reviews.csv").rename("我的 评论.csv")
    trained = api.train_classifier(api.read_table("我的 评论.csv"))
    trained.save("saved")
    publish.main(["saved", "me/x", "--yes"])
    card = ModelCard(hub.repositories["model", "me/x"].files["README.md"].decode())
    (result,) = card.data.eval_results
    assert (result.metric_value, result.dataset_name) == (trained.accuracy, "我的 评论.csv")
    assert re.fullmatch(r"[a-z]+", result.dataset_type)
    exec(snippet(card.text), {})
    assert (
        str(trained.predict("The room was clean and quiet.").probabilities)
        in capsys.readouterr().out
    )


def test_a_second_push_sends_only_the_model_and_leaves_no_part_of_the_first(hub):
    vectors.main(f"{VECTORS} --push-to-hub me/x".split())
    first, pushed = answer(vectors, "me/x"), hub.repositories["model", "me/x"]
    pushed.files |= {"adapter_config.json": b"{}", "students.csv": b"theirs"}
    vectors.main(f"{VECTORS} --overwrite --seed 1".split())
    for private in (".env", "students.csv", "token.txt"):
        Path("out", private).write_text("secret")
    with Path("out/README.md").open("a") as card:
        card.write("A note of the owner's.")
    with pytest.raises(HubError, match=r"students\.csv.*would expose"):
        publish.main(["out", "me/x", "--public"])
    publish.main(["out", "me/x"])
    own = {"nlpdemo.json", "scores.json", "model.safetensors", "vocab.txt", "curves.svg"}
    own |= {"ngrams.txt", "README.md"}
    assert pushed.files.keys() == own | {"students.csv"} and pushed.private
    assert pushed.files["README.md"].endswith(b"A note of the owner's.")
    publish.store._loaded.clear()  # as when the app is started again, with the same cache
    publish.store._records.clear()
    assert first != answer(vectors, "me/x") == answer(vectors, "out")


def test_all_pushes_every_shipped_model(hub):
    publish.main(["--all", "me", "--yes"])  # TF-IDF beats the Chinese LSTM on one set
    shipped = {f"me/nlpdemo-{path.parent.name}" for path in SHIPPED.glob("*/nlpdemo.json")}
    assert {name for _, name in hub.repositories} == shipped
    for pushed in hub.repositories.values():
        assert pushed.private and ModelCard(pushed.files["README.md"].decode()).data.eval_results
    assert (
        api.analogy("man", "king", "woman", model="me/nlpdemo-vectors-en").words[0].word == "queen"
    )


def test_a_folder_that_is_no_model_is_not_pushed(hub):
    with pytest.raises(InputError, match="not a model folder"):
        publish.main([".", "me/x"])
    assert hub.requests == []
