"""A model is the commit that was chosen, whatever its repository holds by now."""

import json
import re

import pytest
from huggingface_hub import snapshot_download

from finetune import sentiment
from nlpdemo import api
from nlpdemo.errors import ModelError
from nlpdemo.models import prefetch, store
from nlpdemo.models.catalog import CATALOG, SHIPPED, VOCABULARIES
from tests.hub.server import Repository
from tests.models.test_settings import put

PUBLISHED = [entry for entry in CATALOG.values() if entry.hub_id]


@pytest.fixture
def moved_on(hub):
    """Each published model has a newer commit than the catalog's."""
    for entry in PUBLISHED:
        repository = hub.repositories.setdefault(("model", entry.hub_id), Repository())
        repository.files |= dict.fromkeys(entry.files, b"newer")
        pinned = repository.earlier.setdefault(entry.revision, {})
        pinned |= dict.fromkeys(entry.files, b"pinned")
    return hub


def contents(entry):
    return {(store.locate(entry) / name).read_bytes() for name in entry.files}


def test_every_published_model_comes_from_its_commit(moved_on):
    for entry in PUBLISHED:
        assert re.fullmatch("[0-9a-f]{40}", entry.revision)
        snapshot_download(entry.hub_id)  # as another program would, into the same cache
        assert contents(entry) == {b"pinned"}
        if entry.key not in VOCABULARIES:  # of which the catalog has one file, not the model
            assert contents(store.entry_for(entry.hub_id)) == {b"pinned"}
    assert contents(store.base_of(SHIPPED / "ner-bert-zh")) == {b"pinned"}


def test_prefetch_gets_those_commits_and_then_needs_no_network(moved_on):
    assert not any(error for _, error in prefetch.prefetch())
    moved_on.requests.clear()
    assert not any(error for _, error in prefetch.prefetch())
    assert all(contents(entry) == {b"pinned"} for entry in PUBLISHED) and moved_on.requests == []


def test_a_cache_filled_from_main_at_that_commit_is_used_as_it_is(moved_on, monkeypatch):
    entry = CATALOG["lm-gpt2-en"]
    with monkeypatch.context() as patch:
        patch.setattr(Repository, "sha", entry.revision)
        snapshot_download(entry.hub_id, allow_patterns=list(entry.files))
    moved_on.requests.clear()
    assert contents(entry) == {b"pinned"} and moved_on.requests == []


@pytest.mark.parametrize("server", ["says so", "sends its latest"])
def test_another_commit_never_stands_in(moved_on, monkeypatch, server):
    entry = CATALOG["bpe-en"]
    moved_on.repositories["model", entry.hub_id].earlier.clear()
    if server == "sends its latest":
        monkeypatch.setattr(moved_on.handler, "at", lambda _, found, __: (found.sha, found.files))
    with pytest.raises(ModelError, match=f"{entry.revision}.* is not on the Hub"):
        store.locate(entry)


def test_an_adapter_keeps_the_commit_of_the_base_that_it_was_trained_on(hub, tiny_bert, tmp_path):
    base, out = put(hub, "me/base", tiny_bert), tmp_path / "out"
    flags = "--model bert --language en --data sample-reviews-en --max-samples 20 --epochs 1"
    sentiment.main(f"{flags} --no-test --base-model me/base --output {out}".split())
    before = api.sentiment("good", out).probabilities
    assert json.loads((out / "adapter_config.json").read_text())["revision"] == base.sha

    base.earlier[base.sha] = dict(base.files)
    base.files["model.safetensors"] = b"other weights"
    hub.empty_cache()
    assert api.sentiment("good", out).probabilities == before
