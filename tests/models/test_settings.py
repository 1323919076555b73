"""An operator's own models: chosen by a setting, fetched ahead of time, and never swapped."""

import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from nlpdemo import api, cli
from nlpdemo.errors import ModelError
from nlpdemo.models import download, prefetch, store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from tests.hub.server import Repository


def put(hub, name, folder, **options):
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    hub.repositories["model", name] = Repository(files=files, **options)
    return hub.repositories["model", name]


USES = {
    "sentiment-bert-en": api.sentiment,
    "sentiment-lstm-en": lambda text: api.sentiment(text, "lstm"),
    "ner-bert-en": api.entities,
    "lm-gpt2-en": api.generate,
    "vectors-en": api.neighbors,
    "wordpiece-en": lambda text: api.tokenize(text, "wordpiece"),
    "bpe-en": lambda text: api.tokenize(text, "bpe"),
}


@pytest.mark.parametrize("key", USES)
def test_a_wrong_setting_is_an_error_and_never_the_built_in_model(hub, monkeypatch, tiny_bert, key):
    put(hub, "me/headless", tiny_bert)
    variable = store.settings.model_variable(key)
    for source, cause in [
        ("me/typo", "has no model me/typo"),
        ("me/headless", "me/headless (is not a trained model|has no)"),
        ("./no/such/folder", f"{variable} is neither"),
    ]:
        monkeypatch.setenv(variable, source)
        with pytest.raises(ModelError, match=cause):
            USES[key]("good")


def test_a_misspelt_setting_stops_the_app(monkeypatch):
    monkeypatch.setenv("NLPDEMO_MODEL_NER_ZH", "me/names")
    with pytest.raises(SystemExit, match=r"NLPDEMO_MODEL_NER_ZH names no model.*ner-bert-zh"):
        cli.main(["prefetch"])


def test_a_cased_vocabulary_keeps_its_capitals(tmp_path, monkeypatch):
    (tmp_path / "vocab.txt").write_text("[UNK]\nA\na\n##s\n")
    monkeypatch.setenv("NLPDEMO_MODEL_WORDPIECE_EN", str(tmp_path))
    result = api.tokenize("As a", "wordpiece")
    assert [t.piece for t in result.tokens] == ["A", "##s", "a"] and result.cased


def test_an_adapter_stays_on_the_base_that_it_was_trained_on(monkeypatch, tiny_bert):
    monkeypatch.setenv("NLPDEMO_MODEL_BERT_ZH", str(tiny_bert))
    assert store.base_of(SHIPPED / "ner-bert-zh") == CATALOG["bert-zh"]


def test_a_model_with_only_the_older_weights_file(hub, with_head, tmp_path):
    folder = with_head("AutoModelForSequenceClassification", ["a", "b"])
    files = put(hub, "me/old", folder).files
    torch.save(load_file(folder / "model.safetensors"), tmp_path / "old.bin")
    files["pytorch_model.bin"] = (tmp_path / "old.bin").read_bytes()
    del files["model.safetensors"]
    assert api.sentiment("x", "me/old").probabilities == api.sentiment("x", folder).probabilities
    assert download.cached("me/old")


def test_a_failed_download_is_explained_and_tried_again(hub):
    put(hub, "me/lstm", SHIPPED / "sentiment-lstm-en")
    hub.faults["model.safetensors"] = 503
    with pytest.raises(ModelError, match="me/lstm could not be downloaded") as raised:
        api.sentiment("good", "me/lstm")
    assert "127.0.0.1" not in str(raised.value) and not download.cached("me/lstm")
    hub.faults.clear()
    assert api.sentiment("good", "me/lstm").model == "me/lstm"


def test_after_a_prefetch_the_hub_is_not_asked_again(hub, monkeypatch, with_head, capsys):
    tagger = with_head("AutoModelForTokenClassification", ["O", "B-GENE", "I-GENE"])
    put(hub, "me/genes", tagger)
    put(hub, "me/lstm", SHIPPED / "sentiment-lstm-en", private=True)
    small = {
        "ner-bert-en": replace(CATALOG["ner-bert-en"], hub_id="me/genes", files=(), revision=None),
        "sentiment-lstm-en": CATALOG["sentiment-lstm-en"],
    }
    for module in (cli, prefetch, store):
        monkeypatch.setattr(module, "CATALOG", small)
    with pytest.raises(SystemExit, match="1 of the models"):
        cli.main(["prefetch", "--model", "sentiment-lstm-en=me/typo"])
    cli.main(["--model", "sentiment-lstm-en=me/lstm", "prefetch"])
    assert "[2/2] sentiment-lstm-en: ready" in capsys.readouterr().out

    hub.requests.clear()
    store._loaded.clear()
    store._records.clear()
    assert api.entities("abc").labels == ["GENE"]
    assert api.sentiment("good", "lstm").model == "me/lstm"
    assert hub.requests == []


def test_threads_follow_the_spaces_quota(monkeypatch):
    monkeypatch.setenv("CPU_CORES", "1")
    monkeypatch.setenv("OMP_NUM_THREADS", "16")
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    code = """from nlpdemo import api; import threadpoolctl, torch
print({torch.get_num_threads(), *(p["num_threads"] for p in threadpoolctl.threadpool_info())})"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "{1}"
