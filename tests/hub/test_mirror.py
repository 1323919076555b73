"""With HF_ENDPOINT set to a mirror, public files come from it, and no secret goes to it."""

import io
import subprocess
import sys
import time
from pathlib import Path

import pyarrow
import pytest
from huggingface_hub import constants
from huggingface_hub.utils import _auth
from pyarrow import parquet

from finetune import publish, sentiment
from nlpdemo import api, cli
from nlpdemo.data import hub as hub_data
from nlpdemo.data.selection import Selection
from nlpdemo.errors import HubError, InputError, ModelError
from nlpdemo.models import mirror, store
from nlpdemo.models.catalog import SHIPPED
from tests.hub.server import CUT, READER, WRITER, Repository
from tests.hub.xet import XetHub
from tests.models.test_settings import put

TAGGER = SHIPPED / "ner-crf-en"
TEXTS = ["a fine film", "a dull film"]


def as_a_mirror(server):
    """It passes on the Hub's Xet hashes, but the storage behind them cannot be reached."""
    server.faults = {"xet-read-token|reconstructions|xorbs": 403}
    return server


@pytest.fixture
def copy(hub, serve, monkeypatch):
    """A mirror as if on another machine, with Xet left on. `hub` stands for huggingface.co."""
    server = as_a_mirror(serve(XetHub(), xet=True))
    monkeypatch.setattr(mirror, "HUGGING_FACE", hub.url)
    monkeypatch.setattr(mirror, "_is_loopback", lambda _: False)
    yield server
    assert server.tokens == set()
    assert all(x.startswith(("GET", "HEAD")) or "paths-info" in x for x in server.requests)


@pytest.fixture
def through_lfs(copy, monkeypatch):
    """The loopback Hub takes no upload through Xet."""
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)


def entities(model):
    return api.entities("Alice Smith went to Paris.", model).entities


def rows(**options):
    content = io.BytesIO()
    parquet.write_table(pyarrow.table({"text": TEXTS, "label": ["good", "bad"]}), content)
    return Repository(files={"train.parquet": content.getvalue()}, **options)


@pytest.mark.parametrize(
    ("endpoint", "setting", "expected"),
    [
        ("https://huggingface.co", "", "https://huggingface.co"),
        ("https://mirror.example", "", "https://huggingface.co"),
        ("http://192.168.1.5:8090", "", "https://huggingface.co"),
        ("http://huggingface.co", "", "https://huggingface.co"),
        ("https://huggingface.co.example", "", "https://huggingface.co"),
        ("http://127.0.0.1.example", "", "https://huggingface.co"),
        ("http://localhost@mirror.example", "", "https://huggingface.co"),
        ("http://127.0.0.1:8000", "", "http://127.0.0.1:8000"),
        ("http://localhost:8000", "", "http://localhost:8000"),
        ("http://[::1]:8000", "", "http://[::1]:8000"),
        ("https://hub.example", "https://hub.example/", "https://hub.example"),
        ("https://mirror.example", "https://hub.example", "https://hub.example"),
        ("http://localhost:8090", "https://huggingface.co", "https://huggingface.co"),
    ],
)
def test_which_address_is_trusted_with_the_token(monkeypatch, endpoint, setting, expected):
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setenv("NLPDEMO_HUB", setting)
    assert mirror.hub_address() == expected


def test_a_hub_setting_that_is_no_address_stops_the_app(monkeypatch):
    monkeypatch.setenv("NLPDEMO_HUB", "1")
    with pytest.raises(InputError, match="NLPDEMO_HUB must be the address"):
        store.check_settings()


def test_a_public_model_comes_from_the_mirror_alone(hub, copy):
    put(copy, "me/tagger", TAGGER)
    assert entities("me/tagger") == entities(TAGGER) and hub.requests == []


@pytest.mark.parametrize("way", ["whole", "streamed"])
def test_so_does_a_public_data_set(hub, copy, way):
    name = f"me/{way}"
    copy.repositories["dataset", name] = rows()
    if way == "whole":
        assert hub_data.tables(name, Selection())["train"].texts == TEXTS
    else:
        assert hub_data.paragraphs(name, Selection()) == TEXTS
    assert hub.requests == []


def test_a_program_that_imported_the_client_first_downloads_from_a_local_mirror(serve):
    server = as_a_mirror(serve(XetHub(), xet=True))
    put(server, "me/tagger", TAGGER)
    code = """import huggingface_hub.constants
from nlpdemo.models import store
store.locate(store.entry_for("me/tagger"))"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert server.tokens == set() and any("model.safetensors" in x for x in server.requests)


@pytest.mark.parametrize("access", [{"private": True}, {"gated": True}])
def test_what_needs_a_token_is_asked_of_the_hub_itself(hub, copy, access):
    for server in (hub, copy):
        put(server, "me/tagger", TAGGER, **access)
        server.repositories["dataset", "me/rows"] = rows(**access)
    assert entities("me/tagger") == entities(TAGGER) and hub.tokens == {WRITER}
    with pytest.raises(InputError, match="Unset HF_ENDPOINT"):
        hub_data.tables("me/rows", Selection())


def test_a_typo_is_named_even_where_the_hub_is_blocked(hub, copy):
    hub.faults = {".": CUT}
    with pytest.raises(ModelError, match="has no model me/typo"):
        entities("me/typo")


def test_a_script_takes_its_base_from_the_mirror_and_pushes_to_the_hub(
    hub, copy, tiny_bert, tmp_path, capsys
):
    put(copy, "me/base", tiny_bert)
    flags = "--model bert --language en --data sample-reviews-en --max-samples 20 --epochs 1"
    flags += f" --no-test --base-model me/base --output {tmp_path / 'out'} --push-to-hub me/x"
    sentiment.main(flags.split())
    assert "adapter_model.safetensors" in hub.repositories["model", "me/x"].files
    assert f"{hub.url}/me/x" in capsys.readouterr().out


def test_after_a_push_the_cache_has_the_new_model_though_the_mirror_lags(hub, copy):
    put(copy, "me/x", SHIPPED / "ner-hmm-en")
    entities("me/x")
    publish.main([str(TAGGER), "me/x", "--public"])
    manifest = store.locate(store.entry_for("me/x")) / "nlpdemo.json"
    assert manifest.read_bytes() == (TAGGER / "nlpdemo.json").read_bytes()


def test_a_deployment_and_the_spaces_token_pass_the_mirror_by(hub, copy, through_lfs, monkeypatch):
    put(hub, "me/tagger", TAGGER, private=True)
    monkeypatch.setenv("NLPDEMO_SPACE_TOKEN", READER)
    cli.main("deploy me/demo --model ner-crf-en=me/tagger".split())
    assert hub.repositories["space", "me/demo"].secrets == {"HF_TOKEN": READER}
    assert copy.requests == []


def test_a_login_is_renewed_at_the_hub(hub, copy, through_lfs, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    monkeypatch.setattr(_auth, "_OAUTH_REFRESH_CACHE", None)
    expiring = {"refresh_token": "secret", "expires_at": int(time.time())}
    _auth._save_token(token="hf_old", token_name="oauth-me", **expiring)
    Path(constants.HF_TOKEN_PATH).write_text("hf_old")
    publish.main([str(TAGGER), "me/x"])
    assert hub.requests[0] == "POST /oauth/token" and copy.requests == []


def test_an_upload_through_xet_asks_the_hub_too(hub, copy):
    hub.faults = {"xet-write-token": 403}
    with pytest.raises(HubError, match="may not write"):
        publish.main([str(TAGGER), "me/x"])
    assert "xet-write-token" in hub.requests[-1] and copy.requests == []


def test_a_blocked_push_says_where_it_went_and_how_to_name_a_hub_of_ones_own(hub, copy):
    hub.faults = {".": CUT}
    with pytest.raises(SystemExit, match=f"went to {hub.url}.*set NLPDEMO_HUB"):
        cli.exit_on_error(lambda: publish.main(["--all", "me", "--yes"]))


def test_a_hub_of_ones_own_takes_pushes_and_serves_private_files(hub, monkeypatch):
    monkeypatch.setattr(mirror, "_is_loopback", lambda _: False)
    monkeypatch.setattr(mirror, "HUGGING_FACE", f"{hub.url}/elsewhere")
    monkeypatch.setenv("NLPDEMO_HUB", hub.url)
    hub.repositories["dataset", "me/own"] = rows(private=True)
    publish.main([str(TAGGER), "me/x"])
    assert entities("me/x") == entities(TAGGER)
    assert hub_data.tables("me/own", Selection())["train"].texts == TEXTS
