"""Finds a model's files, loads it once, and unloads it when others need the memory."""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, cast

from nlpdemo import settings
from nlpdemo.errors import InputError, ModelError, NlpdemoError
from nlpdemo.models.catalog import CATALOG, SHIPPED, VOCABULARIES, Entry
from nlpdemo.models.download import fetch
from nlpdemo.models.folder import BILINGUAL, Manifest, Score, read_manifest, read_scores
from nlpdemo.models.tasks import Task
from nlpdemo.runtime.memory import LruCache
from nlpdemo.runtime.progress import Progress, report

T = TypeVar("T")
Source = str | PathLike[str]

ADAPTER_CONFIG = "adapter_config.json"  # peft's file, whose "revision" is the base's
ON_FROZEN_ENCODER = "frozen-encoder"
ON_FINISHED_READER = "abstention"
# The architectures whose folders are not a whole model.
NEED_A_BASE = ("lora", "sense-vectors", ON_FROZEN_ENCODER, ON_FINISHED_READER)
BYTES_A_PARAMETER = 4  # every model runs in float32
OVERHEAD = 2_000_000  # bytes that anything loaded is taken to need, as for a vocabulary

replacements_used: dict[str, str] = {}  # each variable that has replaced a model, with its value
_loaded = LruCache(settings.memory_budget)
# Manifests and scores are kept apart, so that reading one never unloads its model.
_records = LruCache(lambda: 500 * OVERHEAD)
_locks: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)


def configured(key: str) -> Entry:
    """The catalog's entry, or what the operator has put in its place."""
    variable = settings.model_variable(key)
    if not (source := settings.model_variables().get(variable)):
        return CATALOG[key]
    if (entry := entry_for(source)) is None:
        raise ModelError("bad_model_setting", variable=variable)
    replacements_used[variable] = source
    return replace(entry, files=CATALOG[key].files) if key in VOCABULARIES else entry


def is_replaced(key: str) -> bool:
    return configured(key) != CATALOG[key]


def check_settings() -> None:
    """A misspelt variable would otherwise leave the built-in model in place without a word."""
    settings.float32()
    settings.blocklist()
    settings.own_hub()
    settings.memory_budget()
    for variable in settings.model_variables().keys() - map(settings.model_variable, CATALOG):
        raise InputError("unknown_model_setting", variable=variable, choices=list(CATALOG))


def find(task: Task, model: Source, language: str) -> Entry:
    """The configured entry where `model` is a built-in name; otherwise a folder or a Hub id."""
    key = task.catalog_key(model, language)
    if isinstance(model, str) and model in task.models:
        entry: Entry | None = configured(key)
    else:
        entry = entry_for(model) if isinstance(model, str | PathLike) else None
    if entry is None:
        raise InputError("unknown_model", name=model, choices=", ".join(task.models))
    made = manifest(entry) if entry != CATALOG.get(key) else None
    if made and made.language not in (language, BILINGUAL):
        raise InputError(f"model_for_{made.language}", name=entry.name)
    return entry


def entry_for(source: Source) -> Entry | None:
    """An entry for a folder or a Hub id; None if `source` can be neither."""
    if os.path.isdir(source):  # noqa: PTH112 (Path would take "" for ".", and raise on a long name)
        return folder_entry(Path(source))
    if not settings.HUB_ID.fullmatch(name := str(source)):
        return None
    known = [x for key, x in CATALOG.items() if x.hub_id == name and key not in VOCABULARIES]
    return known[0] if known else Entry(name, name, hub_id=name)


def folder_entry(folder: Path) -> Entry:
    """With the time in its key, a folder that is trained again is loaded again."""
    folder = folder.resolve()
    written = max((file.lstat().st_mtime_ns for file in folder.iterdir()), default=0)
    return Entry(f"{folder}@{written}", folder.name, folder=folder)


def base_of(folder: Path) -> Entry | None:
    """The model that an adapter was trained on. No setting replaces it, as no other would fit."""
    manifest = read_manifest(folder)
    if manifest is None or manifest.architecture not in NEED_A_BASE:
        return None
    if (base := entry_for(manifest.config["base_model"])) is None:
        raise ModelError("missing_base_model")
    if manifest.architecture == "lora":
        commit = json.loads((folder / ADAPTER_CONFIG).read_text("utf-8")).get("revision")
    else:
        commit = manifest.config.get("revision")
    return replace(base, revision=commit) if commit else base


def manifest(entry: Entry) -> Manifest | None:
    return load(entry, read_manifest)


def scores(entry: Entry) -> list[Score]:
    """Those in the model's own folder. Ours of the published models ship with the package."""
    return read_scores(SHIPPED / entry.key) if entry.key in CATALOG else load(entry, read_scores)


@dataclass(frozen=True)
class Description:
    name: str
    scores: list[Score]
    replaced: bool  # by the operator


def describe(task: Task, model: str, language: str) -> Description:
    """For a page to say which model it has used, and how good that is."""
    entry = find(task, model, language)
    return Description(entry.name, scores(entry), is_replaced(task.catalog_key(model, language)))


def model_for(task: Task, entry: Entry) -> Any:
    """The entry as a model of the task's protocol."""
    return load(entry, task.load)


def load(entry: Entry, loader: Callable[[Path], T]) -> T:
    """`loader(folder)`, kept while it fits the memory budget. A failure is not remembered."""
    key = (entry, loader)
    kept = _records if loader in (read_manifest, read_scores, base_of) else _loaded
    with suppress(KeyError):
        return cast(T, kept[key])
    folder = locate(entry)
    report(Progress("loading", entry.name))
    with _locks[key]:
        with suppress(KeyError):  # another thread may have loaded it meanwhile
            return cast(T, kept[key])
        try:
            loaded = loader(folder)
        except NlpdemoError as error:
            error.details.setdefault("name", entry.name)  # a loader sees only a folder
            raise
        except MemoryError as error:
            raise ModelError("no_memory_for_model", name=entry.name) from error
        except Exception as error:  # each file format fails with a type of its own
            cause = type(error).__name__  # its text can hold paths
            raise ModelError("damaged_model", name=entry.name, cause=cause) from error
        kept.put(key, loaded, _bytes_of(loaded))
        return loaded


def bound_the_process() -> None:
    """For the app. In another program, most of the memory may be none of our business."""
    _loaded.bounds_process = True


def _bytes_of(loaded: object) -> int:
    """An encoder's weights count for the first model that loaded them, and not for the others."""
    shared = getattr(getattr(loaded, "model", loaded), "shared_parameters", 0)
    return BYTES_A_PARAMETER * (getattr(loaded, "parameters", 0) - shared) + OVERHEAD


def locate(entry: Entry) -> Path:
    """The folder with the entry's files. The network is used only if the cache lacks one."""
    if entry.hub_id is None:
        folder = entry.folder or SHIPPED / entry.key
        for file in entry.files:
            if not (folder / file).is_file():
                raise ModelError("missing_model_file", name=entry.name, file=file)
        return folder
    model = f"{entry.hub_id}@{entry.revision}" if entry.revision else entry.hub_id
    return fetch(model, entry.files, lambda: report(Progress("downloading", entry.name)))
