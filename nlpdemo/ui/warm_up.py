"""Downloads and loads the models behind the open page, so that few visitors have to wait."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from itertools import product

from nlpdemo import api
from nlpdemo.errors import NlpdemoError

_WORDS = {"en": "good", "zh": "好"}


def start() -> None:
    threading.Thread(target=_use_each_model, name="warm-up", daemon=True).start()


def _use_each_model() -> None:
    """In the order of the tabs. A model that fails is tried again when a visitor asks for it."""
    tasks: list[Callable[[str], object]] = [
        api.tokenize,
        partial(api.tokenize, tokenizer="wordpiece"),
        api.neighbors,
        partial(api.sentiment, model="lstm"),
        api.sentiment,
        api.entities,
        api.next_tokens,
        api.attention,
    ]
    for task, word in product(tasks, _WORDS.values()):
        try:
            task(word)
        except NlpdemoError as error:
            logging.getLogger(__name__).warning("%s", error)
