import os
import shutil
import string
import time
from unittest import mock

import pytest
from hypothesis import settings

from tests.hub.server import Hub

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_operator_settings():
    """`nlpdemo --model` sets variables, which must not outlive a test."""
    own = {k: v for k, v in os.environ.items() if not k.startswith("NLPDEMO_")}
    with mock.patch.dict(os.environ, own, clear=True):
        yield


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A Hub on loopback, with an empty cache, for this process and any that it starts."""
    import datasets
    from huggingface_hub import constants, hf_api
    from huggingface_hub.utils import _http

    from nlpdemo.models import store

    server, home = Hub(), tmp_path / "home"
    for name, value in server.environment(home).items():
        monkeypatch.setenv(name, value)
    # The clients read those variables once, on import.
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(home / "assets"))
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(home / "token"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    monkeypatch.setattr(hf_api.api, "endpoint", server.url)
    monkeypatch.setattr(datasets.config, "HF_ENDPOINT", server.url)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", home / "datasets")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)  # another host
    monkeypatch.setattr(_http, "time", mock.Mock(wraps=time, sleep=lambda _: None))  # in retries
    monkeypatch.setattr(store, "_loaded", {})

    def empty_cache():
        shutil.rmtree(home, ignore_errors=True)
        store._loaded.clear()

    server.empty_cache = empty_cache
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a random two-layer BERT with no head, whose pieces are single characters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny-bert")
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,'张三李四在去北京上海。"]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.2,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def with_head(tiny_bert, tmp_path_factory):
    """Makes the folder of the tiny BERT with a random head for some labels."""
    import torch
    import transformers

    def make(auto_class, labels):
        folder = tmp_path_factory.mktemp("headed")
        torch.manual_seed(0)
        kind = getattr(transformers, auto_class)
        kind.from_pretrained(tiny_bert, id2label=dict(enumerate(labels))).save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(folder)
        return folder

    return make
