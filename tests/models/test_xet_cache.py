"""The cache as the Hub's default client fills it: two links deep, into a store of shared blobs."""

import hashlib

import pytest
from huggingface_hub import constants

from nlpdemo.errors import ModelError
from nlpdemo.models import checksums, download
from tests.hub.server import CUT, Repository

WEIGHTS = bytes(range(256)) * 1000
FILES = {"config.json": b"{}", "model.safetensors": WEIGHTS}
DAMAGE = [lambda x: x[:1000] + b"?" + x[1001:], lambda x: x[:1000], lambda x: b""]


@pytest.fixture(params=[(), tuple(FILES)], ids=["a whole model", "named files"])
def start(request, xet_hub):
    """Finds a model's weights as a new process would."""
    for name in ("me/first", "me/twin"):
        xet_hub.repositories["model", name] = Repository(files=FILES)

    def weights(name="me/first"):
        checksums._whole.clear()
        xet_hub.requests.clear()
        return download.fetch(name, request.param, lambda: None) / "model.safetensors"

    return weights


def spoil(file, damage):
    file.chmod(0o600)
    file.write_bytes(damage(WEIGHTS))


def transfers(hub):
    return sum(request.startswith("GET /xorbs") for request in hub.requests)


def test_healthy_weights_are_fetched_once_and_then_need_no_network(xet_hub, start):
    file = start()
    assert file.read_bytes() == WEIGHTS and transfers(xet_hub) == 1
    assert file.resolve().name != file.readlink().name == hashlib.sha256(WEIGHTS).hexdigest()
    xet_hub.faults = {".": CUT}
    assert start() == file and xet_hub.requests == []


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_shared_blob_is_refused_offline_and_replaced_online(xet_hub, start, damage):
    blob = start().resolve()
    assert start("me/twin").resolve() == blob
    spoil(blob, damage)
    xet_hub.faults = {".": CUT}
    with pytest.raises(ModelError, match="could not be downloaded"):
        start()
    xet_hub.faults = {}
    assert start().resolve() == blob and blob.read_bytes() == WEIGHTS and transfers(xet_hub) == 1
    assert start("me/twin").read_bytes() == WEIGHTS and xet_hub.requests == []


def test_a_new_model_does_not_inherit_a_damaged_blob(start):
    spoil(start().resolve(), DAMAGE[0])
    assert start("me/twin").read_bytes() == WEIGHTS


def test_a_blob_that_was_deleted_is_fetched_again(start):
    start().resolve().unlink()
    assert start().read_bytes() == WEIGHTS


def test_a_damaged_blob_is_not_left_for_others_when_xet_is_off(start, monkeypatch):
    blob = start().resolve()
    start("me/twin")
    spoil(blob, DAMAGE[0])
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    assert start().read_bytes() == WEIGHTS and not blob.exists()
    assert start("me/twin").read_bytes() == WEIGHTS
