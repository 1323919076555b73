"""Downloads and loads the models behind the open page, so that few visitors have to wait.

The Attention tab, GloVe, T5, the chat model, the segmenter and the other parsers are left out.
Each loads when a visitor first asks for it.
"""

import importlib
import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import product

from nlpdemo import api
from nlpdemo.errors import NlpdemoError
from nlpdemo.runtime import memory, scheduler
from nlpdemo.topics.tokenization.pipeline import preprocess
from nlpdemo.ui.core import process

FIRST_TAB_SECONDS = 3.0  # left to whoever is opening the page, before the slow loading begins

_TEXTS = {"en": "good", "zh": "天气"}
_FIRST_TAB: list[Callable[[str], object]] = [
    partial(api.tokenize, tokenizer="bpe"),
    partial(api.tokenize, tokenizer="wordpiece"),
]
_LATER_TABS: list[Callable[[str], object]] = [
    api.tokenize,
    lambda text: preprocess([text], ["stem"], False),
    api.neighbors,
    partial(api.sentiment, model="lstm"),
    api.sentiment,
    api.entities,
    api.next_tokens,
    api.parse,
    partial(api.parts_of_speech, model="classic"),
    lambda text: api.generate(text, "ngram", 1),
    *(partial(api.translate, model=model) for model in ("gru", "attention", "transformer")),
    lambda _: importlib.import_module(
        "nlpdemo.topics.experiments.bag_learners"
    ),  # and scikit-learn
    *(partial(api.entities, model=model) for model in ("lookup", "hmm", "crf")),
]


def start() -> None:
    threading.Thread(target=_use_each_model, name="warm-up", daemon=True).start()


def _use_each_model() -> None:
    """In the order of the tabs. A model that fails is tried again when a visitor asks for it."""
    scheduler.give_way()  # and so do the engine's threads, which start here
    for tasks, pause in ((_FIRST_TAB, FIRST_TAB_SECONDS), (_LATER_TABS, 0)):
        for task, text in product(tasks, _TEXTS.values()):
            try:
                task(text)
            except (NlpdemoError, OSError) as error:
                logging.getLogger(__name__).warning("%s", error)
            memory.trim()
        time.sleep(pause)
    process.models_loaded()
    print("The warm-up has ended.", flush=True)
