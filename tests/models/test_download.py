"""A download that breaks, or a cache that has, ends in recovery or in a message that says why."""

import errno

import pytest
from huggingface_hub import file_download

from nlpdemo import api
from nlpdemo.errors import ModelError
from nlpdemo.models import download, store
from nlpdemo.models.catalog import SHIPPED
from tests.hub.server import CUT
from tests.models.test_settings import put


@pytest.fixture
def ask(hub):
    put(hub, "me/tagger", SHIPPED / "ner-crf-en")

    def entities():
        store._loaded.clear()
        store._records.clear()
        return api.entities("Alice Smith went to Paris.", "me/tagger").entities

    return entities


def test_a_download_cut_half_way_says_so_and_then_succeeds(hub, ask, monkeypatch):
    monkeypatch.setattr(file_download.time, "sleep", lambda _: None)
    hub.cut_downloads = {"model.safetensors"}
    with pytest.raises(ModelError, match="could not be downloaded"):
        ask()
    hub.cut_downloads = set()
    assert len(ask()) == 2


@pytest.mark.parametrize("name", ["model.safetensors", "vocab.txt", "nlpdemo.json"])
@pytest.mark.parametrize("damage", [lambda x: x[: len(x) // 2], lambda x: x[:-9] + b"?" * 9])
def test_a_damaged_file_is_fetched_again_and_never_used(hub, ask, name, damage):
    expected, file = ask(), download.cached("me/tagger") / name
    file.write_bytes(damage(whole := file.read_bytes()))
    hub.faults = {".": CUT}
    with pytest.raises(ModelError, match="could not be downloaded"):
        ask()
    hub.faults = {}
    assert ask() == expected and file.read_bytes() == whole


def test_a_full_disk_is_named_and_the_download_works_once_there_is_room(hub, ask, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ModelError, match="disk is full"):
        patch.setattr(file_download, "http_get", full)
        ask()
    assert len(ask()) == 2


@pytest.mark.parametrize("name", ["model.safetensors", "vocab.txt"])
def test_a_server_that_keeps_sending_wrong_bytes_is_not_believed(hub, ask, name):
    hub.garbled = {name}
    for _ in range(2):
        with pytest.raises(ModelError, match=rf"does not match its checksums \({name}\)"):
            ask()
    hub.garbled = set()
    assert len(ask()) == 2
