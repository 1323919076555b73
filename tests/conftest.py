import os
import shutil
import string
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings

import nlpdemo  # noqa: F401 (it turns telemetry off, before a test can import a library)
from tests.hub.server import Hub
from tests.hub.xet import XetHub

# Where the Chinese Open Wordnet is not installed, a few rows stand in for it.
_NLTK_DATA = os.environ.get("NLTK_DATA", str(Path.home() / "nltk_data"))
os.environ["NLTK_DATA"] = f"{_NLTK_DATA}{os.pathsep}{Path(__file__).parent}/topics/senses/nltk_data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_operator_settings():
    """`nlpdemo --model` sets variables, which must not outlive a test."""
    own = {k: v for k, v in os.environ.items() if not k.startswith("NLPDEMO_")}
    with mock.patch.dict(os.environ, own, clear=True):
        yield


@pytest.fixture(autouse=True, scope="session")
def models_stay_loaded():
    """The tests go from tab to tab far more than a class does, and each reloading takes seconds."""
    from nlpdemo.models import store

    with mock.patch.object(store._loaded, "_budget", lambda: 1e11):
        yield


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Makes a server on loopback the HF_ENDPOINT of this process and of any that it starts."""
    import datasets
    from huggingface_hub import constants, hf_api
    from huggingface_hub.utils import _http

    from nlpdemo.models import store
    from nlpdemo.runtime.memory import LruCache

    servers, home = [], tmp_path / "home"
    # The clients read their variables once, on import.
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(home / "assets"))
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(home / "token"))
    monkeypatch.setattr(constants, "HF_STORED_TOKENS_PATH", str(home / "stored_tokens"))
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", home / "datasets")
    monkeypatch.setattr(_http, "time", mock.Mock(wraps=time, sleep=lambda _: None))  # in retries
    for name in ("_loaded", "_records"):
        monkeypatch.setattr(store, name, LruCache(lambda: 1e10))

    def empty_cache():
        shutil.rmtree(home, ignore_errors=True)
        store._loaded.clear()
        store._records.clear()

    def use(server, xet=False):
        for name, value in server.environment(home).items():
            monkeypatch.setenv(name, value)
        if xet:
            monkeypatch.delenv("HF_HUB_DISABLE_XET")
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", not xet)
        monkeypatch.setattr(hf_api.api, "endpoint", server.url)
        monkeypatch.setattr(datasets.config, "HF_ENDPOINT", server.url)
        server.empty_cache = empty_cache
        servers.append(server)
        return server

    yield use
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def hub(serve):
    """A Hub on loopback, with an empty cache."""
    return serve(Hub())


@pytest.fixture
def xet_hub(serve, monkeypatch):
    """One that stands for huggingface.co under the default settings, so with Xet on."""
    from nlpdemo.models import mirror

    server = serve(XetHub(), xet=True)
    monkeypatch.setattr(mirror, "HUGGING_FACE", server.url)
    return server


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
