"""A registry data set from the Hugging Face Hub, within a deadline."""

import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import datasets
from huggingface_hub import HfApi

from finetune.formats import Review, Sentence
from finetune.registry import REGISTRY
from nlpdemo.errors import InputError

ANSWER_SECONDS = 20.0
DOWNLOAD_SECONDS = 1800.0

T = TypeVar("T")


def reviews(name: str) -> dict[str, list[Review]]:
    text, label = REGISTRY[name].columns or ("", "")
    return {
        split: [Review(row[text], row[label]) for row in rows if row[text] and row[label] >= 0]
        for split, rows in _fetch(name, lambda: _load(name)).items()
    }


def sentences(name: str) -> dict[str, list[Sentence]]:
    words, tags = REGISTRY[name].columns or ("", "")
    return {
        split: [
            Sentence(tuple(row[words]), tuple(rows.features[tags].feature.int2str(row[tags])))
            for row in rows
            if row[words]
        ]
        for split, rows in _fetch(name, lambda: _load(name)).items()
    }


def paragraphs(name: str) -> list[str]:
    def read() -> list[str]:
        articles = _load(name, split="train", streaming=True).take(REGISTRY[name].articles)
        return [line for article in articles for line in article["text"].split("\n")]

    return _fetch(name, read)


def _load(name: str, **options: Any) -> Any:
    dataset = REGISTRY[name]
    return datasets.load_dataset(
        dataset.hub_id, dataset.hub_config, revision=dataset.hub_revision, **options
    )


def _fetch(name: str, download: Callable[[], T]) -> T:
    hub_id = REGISTRY[name].hub_id
    if hub_id is None:
        raise InputError("not_on_hub", name=name)
    try:
        _within(ANSWER_SECONDS, lambda: HfApi().dataset_info(hub_id))
        return _within(DOWNLOAD_SECONDS, download)
    except Exception as error:  # the clients raise unrelated types for the same failure
        raise InputError("hub_data_failed", name=name, cause=error) from error


def _within(seconds: float, call: Callable[[], T]) -> T:
    """`datasets` waits on a silent server for ever, so it runs on a thread that can be left."""
    outcome: queue.SimpleQueue[T | Exception] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcome.put(call())
        except Exception as error:
            outcome.put(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        result = outcome.get(timeout=seconds)
    except queue.Empty:
        raise TimeoutError(f"no answer within {seconds:g} seconds") from None
    if isinstance(result, Exception):
        raise result
    return result
