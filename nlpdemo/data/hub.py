"""A data set from the Hugging Face Hub, by registry name or by id, within a deadline."""

import queue
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import datasets
from huggingface_hub import HfApi
from huggingface_hub.errors import RepositoryNotFoundError

from nlpdemo.data.registry import REGISTRY, Dataset
from nlpdemo.data.selection import SPLITS, Selection
from nlpdemo.data.tables.grids import Grid, from_records
from nlpdemo.data.tables.table import Table, find_header, to_table
from nlpdemo.errors import InputError
from nlpdemo.models import mirror

ANSWER_SECONDS = 20.0
DOWNLOAD_SECONDS = 1800.0
MOST_DOCUMENTS = 100_000  # of a corpus that the registry does not know, which may be endless

T = TypeVar("T")
Token = str | bool | None  # as the Hub's clients take it: False sends none

# Each load would also ask the data viewer's server, for a summary that nothing here uses.
datasets.config.USE_PARQUET_EXPORT = False


def tables(source: str, selection: Selection) -> dict[str, Table]:
    dataset, selection = _resolve(source, selection)
    found = {}
    for split, rows in _splits(source, dataset).items():
        sheet = find_header(from_records(enumerate(_named(rows), 1), source))
        try:
            table = to_table(sheet, selection.text, selection.label)
        except InputError as error:
            if error.code == "no_labelled_rows" and split == "test":
                continue  # a benchmark that keeps its test labels secret
            raise
        names = {str(number): name for number, name in enumerate(dataset.labels)}
        found[split] = replace(table, labels=[names.get(x, x) for x in table.labels])
    return found


def tagged(source: str, selection: Selection) -> dict[str, list[tuple[Any, Any]]]:
    """Each sentence's words and tags, as the two columns have them."""
    dataset, selection = _resolve(source, selection)
    columns = (str(selection.text or "tokens"), str(selection.label or "ner_tags"))
    splits = _splits(source, dataset)
    for rows in splits.values():
        _check_columns(source, columns, rows.column_names)
    return {
        split: [(row[columns[0]], row[columns[1]]) for row in _named(rows)]
        for split, rows in splits.items()
    }


def records(source: str, selection: Selection) -> dict[str, Any]:
    return _splits(source, _resolve(source, selection)[0])


def grids(source: str, selection: Selection) -> dict[str, Grid]:
    splits = records(source, selection)
    return {split: from_records(enumerate(rows, 1), source) for split, rows in splits.items()}


def paragraphs(source: str, selection: Selection) -> list[str]:
    dataset, selection = _resolve(source, selection)

    def read(token: Token) -> list[dict[str, Any]]:
        stream = _load(dataset, token, split="train", streaming=True)
        return list(islice(stream, dataset.articles or MOST_DOCUMENTS))

    sheet = find_header(from_records(enumerate(_fetch(source, dataset, read), 1), source))
    texts = to_table(sheet, selection.text, labelled=False).texts
    return [line for text in texts for line in text.split("\n")]


def _resolve(source: str, selection: Selection) -> tuple[Dataset, Selection]:
    if source in REGISTRY:
        return REGISTRY[source], Selection(*REGISTRY[source].columns)
    return Dataset("", "", hub_id=source, hub_config=selection.config), selection


def _check_columns(source: str, wanted: tuple[object, ...], columns: list[str]) -> None:
    for column in wanted:
        if column not in columns:
            raise InputError("unknown_column", name=source, column=column, columns=columns)


def _named(rows: Any) -> Iterator[dict[str, Any]]:
    """The rows with each class's name for its number. The Hub writes -1 for "no label"."""

    def name(value: Any, feature: Any) -> Any:
        if isinstance(value, list):
            return [name(item, getattr(feature, "feature", None)) for item in value]
        if isinstance(feature, datasets.ClassLabel) and value is not None:
            return feature.names[value] if value >= 0 else None
        return value

    features = dict(rows.features)
    return ({key: name(value, features[key]) for key, value in row.items()} for row in rows)


def _splits(source: str, dataset: Dataset) -> dict[str, Any]:
    loaded = _fetch(source, dataset, partial(_load, dataset))
    return {SPLITS[split]: rows for split, rows in loaded.items() if split in SPLITS}


def _load(dataset: Dataset, token: Token, **options: Any) -> Any:
    return datasets.load_dataset(
        dataset.hub_id, dataset.hub_config, revision=dataset.hub_revision, token=token, **options
    )


def _fetch(source: str, dataset: Dataset, download: Callable[[Token], T]) -> T:
    if (hub_id := dataset.hub_id) is None:
        raise InputError("not_on_hub", name=source)

    def look_up(client: HfApi) -> Any:
        return client.dataset_info(hub_id)

    try:
        client, _ = _within(ANSWER_SECONDS, lambda: mirror.download_client(look_up))
        if client.token and mirror.in_use():  # `datasets` can read only from HF_ENDPOINT
            raise InputError("private_data_on_mirror", name=hub_id)
        return _within(DOWNLOAD_SECONDS, lambda: download(client.token))
    except InputError:
        raise
    except RepositoryNotFoundError as error:
        raise InputError("hub_data_not_found", name=hub_id) from error
    except Exception as error:  # the clients raise unrelated types for the same failure
        # A ValueError is advice, such as the list of subsets. Other texts can hold paths.
        told = isinstance(error, ValueError | TimeoutError)
        cause = error if told else type(error).__name__
        raise InputError("hub_data_failed", name=source, cause=cause) from error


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
