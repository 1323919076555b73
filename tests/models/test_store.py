import json
import pkgutil
import shutil
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from nlpdemo import api, settings
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED, VOCABULARIES, task_of
from nlpdemo.models.tasks import TASKS
from nlpdemo.runtime import memory
from nlpdemo.runtime.memory import LruCache, model_cache


def test_many_threads_load_a_model_once(tmp_path):
    calls = []

    def loader(folder):
        calls.append(folder)
        return object()

    entry = store.entry_for(tmp_path)
    with ThreadPoolExecutor(8) as pool:
        loaded = set(pool.map(lambda _: store.load(entry, loader), range(32)))
    assert (len(loaded), calls) == (1, [tmp_path.resolve()])


class Network:
    parameters = 100_000_000  # 0.4 GB

    def __init__(self, folder):
        self.cycle = self


def test_past_the_budget_the_least_recently_used_model_is_unloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("NLPDEMO_MEMORY_GB", "1")
    monkeypatch.setattr(store, "_loaded", LruCache(settings.memory_budget))

    def use(name):
        (tmp_path / name).mkdir(exist_ok=True)
        return weakref.ref(store.load(store.entry_for(tmp_path / name), Network))

    first, second = use("first"), use("second")
    assert use("first")() is first()
    third = use("third")
    assert second() is None and first() and third()
    assert use("second")() and first() is None


def test_the_app_unloads_until_its_process_fits_whatever_the_estimates_say(monkeypatch):
    cache = LruCache(lambda: 3e9)
    cache.bounds_process = True
    monkeypatch.setattr(memory, "_free_models", lambda: None)
    process = SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=1e9 * len(cache._items)))
    monkeypatch.setattr(memory.psutil, "Process", lambda: process)
    for name in "abcd":
        cache.put(name, name, 300_000_000)
    assert list(cache._items) == ["c", "d"]


def test_neither_a_manifest_nor_a_cached_result_decides_what_stays_loaded(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_loaded", LruCache(lambda: 1e8))
    for name in "ab":
        (tmp_path / name).mkdir()
    entry = store.entry_for(tmp_path / "a")
    model = weakref.ref(model_cache(1)(lambda network: network)(store.load(entry, Network)))
    assert store.manifest(entry) is None and store.load(entry, Network) is model()
    store.load(store.entry_for(tmp_path / "b"), Network)
    assert model() is None


def test_a_model_larger_than_the_budget_still_answers(monkeypatch):
    monkeypatch.setenv("NLPDEMO_MEMORY_GB", "0.001")
    monkeypatch.setattr(store, "_loaded", LruCache(settings.memory_budget))
    for _ in range(2):
        assert api.sentiment("A wonderful film.", "lstm").label == "positive"
        assert api.similarity("cat", "cat") == pytest.approx(1)


@pytest.mark.parametrize("typed", ["0", "-1", "4GB"])
def test_a_budget_that_is_no_amount_stops_the_start(monkeypatch, typed):
    monkeypatch.setenv("NLPDEMO_MEMORY_GB", typed)
    with pytest.raises(InputError, match="NLPDEMO_MEMORY_GB"):
        store.check_settings()


def test_each_model_has_a_task_and_each_task_its_loader_and_protocol():
    assert {key for key in CATALOG if not task_of(key)} == set(VOCABULARIES)
    for task in TASKS.values():
        assert callable(pkgutil.resolve_name(task.loader))
        assert isinstance(pkgutil.resolve_name(task.protocol), type)


@pytest.fixture
def lstm(tmp_path):
    return shutil.copytree(SHIPPED / "sentiment-lstm-en", tmp_path / "lstm")


def test_a_folder_gives_the_same_answer_as_the_built_in_name(lstm):
    assert api.sentiment("fine", lstm).positive == api.sentiment("fine", "lstm").positive


def test_a_newer_format_is_refused(lstm):
    manifest = json.loads((lstm / "nlpdemo.json").read_text("utf-8")) | {"format_version": 99}
    (lstm / "nlpdemo.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="format version 99"):
        api.sentiment("fine", lstm)


def test_damaged_weights_are_explained(lstm):
    (lstm / "model.safetensors").write_bytes(b"half a file")
    with pytest.raises(ModelError, match="could not be loaded"):
        api.sentiment("fine", lstm)


def test_a_model_refuses_the_other_language(lstm):
    with pytest.raises(InputError, match="is for English"):
        api.sentiment("房间很干净", lstm)


def test_an_untrained_head_is_never_used(tiny_bert):
    for function in (api.sentiment, api.entities):
        with pytest.raises(ModelError, match="not a trained model"):
            function("good", tiny_bert)


@pytest.mark.parametrize("function", [api.entities, api.generate, api.neighbors])
def test_a_model_for_another_task_is_refused(function, lstm):
    with pytest.raises(ModelError, match="not a trained model"):
        function("good", model=lstm)


def test_one_head_is_not_taken_for_another_of_the_same_shape(with_head):
    classifier = with_head("AutoModelForSequenceClassification", ["O", "B-LOC"])
    with pytest.raises(ModelError, match="not a trained model for finding entities"):
        api.entities("good", classifier)
    with pytest.raises(ModelError, match="not a trained model for classifying"):
        api.sentiment("good", with_head("AutoModelForSequenceClassification", ["score"]))


def test_a_model_without_its_tokenizer_is_refused(with_head):
    folder = with_head("AutoModelForSequenceClassification", ["a", "b"])
    (folder / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match=r"no tokenizer\.json"):
        api.sentiment("good", folder)
