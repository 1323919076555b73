import shutil
from pathlib import Path

import pytest
from huggingface_hub import SpaceCard

from nlpdemo import cli
from nlpdemo.hub import space_files
from nlpdemo.models.catalog import CATALOG, SHIPPED
from tests.hub.server import CUT, READER, WRITER, Repository

ROOT = Path(__file__).parents[2]
VARIABLE = "NLPDEMO_MODEL_NER_BERT_ZH"


def deploy(flags=""):
    cli.main(f"deploy me/demo {flags}".split())


def test_the_space_is_the_whole_package_and_nothing_else(hub):
    deploy()
    space = hub.repositories["space", "me/demo"]
    files = (p for p in (ROOT / "nlpdemo").rglob("[!.]*") if p.is_file() and p.suffix != ".pyc")
    package = [path.relative_to(ROOT).as_posix() for path in files]
    assert space.files.keys() == {
        *package,
        "app.py",
        "requirements.txt",
        "packages.txt",
        "README.md",
    }
    for name in space.files.keys() - {"README.md"}:
        assert space.files[name] == (ROOT / name).read_bytes(), name
    assert space.private and space.commits == 1 and not space.secrets


def test_secrets_and_data_beside_the_code_stay_behind(tmp_path, monkeypatch):
    package = shutil.copytree(space_files.PACKAGE, tmp_path / "nlpdemo")
    for name in ("app.py", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    clean = space_files.space_files().keys()
    strays = ".env token .venv/lib/x.py samples/students.csv data/train.csv ui/.env"
    for name in [*strays.split(), "weights/vectors-en/corpus.txt", "weights/mine/vocab.txt"]:
        for folder in (tmp_path, package):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("secret")
    (package / "linked.py").symlink_to(tmp_path / ".env")
    monkeypatch.setattr(space_files, "PACKAGE", package)
    assert space_files.space_files().keys() == clean


def test_the_front_matter_preloads_the_catalog_on_the_pinned_gradio():
    front = SpaceCard.load(ROOT / "README.md").data.to_dict()
    assert front == SpaceCard(space_files.space_files()["README.md"].decode()).data.to_dict()
    preloaded = {
        (name, commit, file)
        for name, files, commit in map(str.split, front["preload_from_hub"])
        for file in files.split(",")
    }
    assert preloaded == {(e.hub_id, e.revision, file) for e in CATALOG.values() for file in e.files}
    assert f"gradio=={front['sdk_version']}" in (ROOT / "requirements.txt").read_text().split()


def test_a_dry_run_needs_no_token_and_sends_nothing(hub, monkeypatch, capsys):
    monkeypatch.delenv("HF_TOKEN")
    deploy("--dry-run --model ner-bert-zh=me/names")
    printed = capsys.readouterr().out
    assert "nlpdemo/weights/vectors-zh/model.safetensors" in printed
    assert f"{VARIABLE}=me/names" in printed and hub.requests == []


def test_an_update_changes_only_what_it_is_told_to(hub, monkeypatch):
    hub.repositories["model", "me/names"] = Repository()
    deploy("--hardware zero-a10g --model ner-bert-zh=me/names")
    space = hub.repositories["space", "me/demo"]
    space.files |= {"nlpdemo/gone.py": b"", "notes.md": b"", "packages.txt": b"ffmpeg"}
    monkeypatch.delenv(VARIABLE)
    deploy()
    assert space.files["packages.txt"] == b"ffmpeg"
    assert "nlpdemo/gone.py" not in space.files and "notes.md" in space.files
    assert (space.hardware, space.variables, space.private) == (
        "zero-a10g",
        {VARIABLE: "me/names"},
        True,
    )
    del space.files["notes.md"]
    deploy("--hardware cpu-basic --public --model ner-bert-zh=")
    assert (space.hardware, space.variables, space.private) == ("cpu-basic", {}, False)


def test_a_private_model_needs_a_token_of_the_spaces_own(hub, monkeypatch):
    hub.repositories["model", "me/names"] = Repository(private=True)
    with pytest.raises(SystemExit, match="read-only token"):
        deploy("--model ner-bert-zh=me/names")
    monkeypatch.setenv("NLPDEMO_SPACE_TOKEN", "hf_expired")
    with pytest.raises(SystemExit, match="cannot read me/names"):
        deploy()
    assert ("space", "me/demo") not in hub.repositories
    monkeypatch.setenv("NLPDEMO_SPACE_TOKEN", READER)
    deploy()
    monkeypatch.delenv("NLPDEMO_SPACE_TOKEN")
    deploy()  # the Space has it now
    space = hub.repositories["space", "me/demo"]
    assert space.secrets == {"HF_TOKEN": READER} and WRITER not in str(space.variables)


@pytest.mark.parametrize(
    ("source", "advice"),
    [("me/typo", "no model me/typo"), (".", "finetune.publish"), ("./gone", "neither a folder")],
)
def test_a_model_that_the_space_could_not_load_stops_the_deployment(hub, source, advice):
    with pytest.raises(SystemExit, match=advice):
        deploy(f"--model ner-bert-zh={source}")
    assert hub.repositories == {}


@pytest.mark.parametrize(
    ("key", "advice"), [("ner-bert-en", "finding entities"), ("sentiment-lstm-zh", "language “en”")]
)
def test_a_model_for_another_task_or_language_stops_the_deployment(hub, key, advice):
    manifest = (SHIPPED / "sentiment-lstm-en" / "nlpdemo.json").read_bytes()
    hub.repositories["model", "me/lstm"] = Repository(files={"nlpdemo.json": manifest})
    with pytest.raises(SystemExit, match=advice):
        deploy(f"--model {key}=me/lstm")


def test_another_app_is_not_overwritten(hub):
    hub.repositories["space", "me/demo"] = Repository(files={"app.py": b"theirs"})
    with pytest.raises(SystemExit, match="did not put there"):
        deploy()


def test_a_free_account_is_told_of_zero_gpu(hub):
    hub.paid = False
    with pytest.raises(SystemExit, match="pass --hardware zero-a10g"):
        deploy()
    deploy("--hardware zero-a10g")
    assert "app.py" in hub.repositories["space", "me/demo"].files


@pytest.mark.parametrize(
    ("token", "faults", "advice"),
    [
        ("", {}, "no Hugging Face token"),
        ("hf_expired", {}, "does not accept your token"),
        (READER, {}, "write access"),
        (WRITER, {"/create": 429}, "Wait a few minutes"),
        (WRITER, {"": 503}, "Try again later"),
        (WRITER, {"PUT /lfs": CUT}, "connection to the Hub failed"),
    ],
)
def test_a_refusal_says_what_to_do_and_leaves_no_half_of_an_app(
    hub, monkeypatch, token, faults, advice
):
    monkeypatch.setenv("HF_TOKEN", token)
    hub.faults = faults
    with pytest.raises(SystemExit, match=advice):
        deploy()
    assert not any(repository.files for repository in hub.repositories.values())
