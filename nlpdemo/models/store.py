"""Finds a model's files and loads them once. It knows no topic: the caller brings the loader."""

import os
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import snapshot_download, try_to_load_from_cache

from nlpdemo.errors import InputError, ModelError, NlpdemoError
from nlpdemo.models.catalog import CATALOG, SHIPPED, Entry
from nlpdemo.models.folder import read_manifest
from nlpdemo.progress import Progress, report

T = TypeVar("T")
Source = str | PathLike[str]

_SAFE_FILES = ["*.json", "*.txt", "model*.safetensors", "adapter_model.safetensors"]

_loaded: dict[tuple[Entry, object], Any] = {}
_locks: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)


def choose(model: Source, built_in: Collection[str], key: str, language: str) -> Entry:
    """The catalog entry `key` where `model` is a built-in name; otherwise a folder or a Hub id."""
    if isinstance(model, str) and model in built_in:
        return CATALOG[key]
    if not isinstance(model, str | PathLike) or (entry := entry_for(model)) is None:
        raise InputError("unknown_model", name=model, choices=", ".join(built_in))
    manifest = load(entry, read_manifest)
    if manifest and manifest.language != language:
        raise InputError(f"model_for_{manifest.language}", name=entry.name)
    return entry


def entry_for(source: Source) -> Entry | None:
    """An entry for a folder or a Hub id; None if `source` can be neither."""
    if os.path.isdir(source):  # noqa: PTH112 (Path would take "" for ".", and raise on a long name)
        folder = Path(source).resolve()
        # With the time in its key, a folder that is trained again is loaded again.
        written = max((file.stat().st_mtime_ns for file in folder.iterdir()), default=0)
        return Entry(f"{folder}@{written}", folder.name, folder=folder)
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name := str(source)):
        return None
    known = [entry for entry in CATALOG.values() if entry.hub_id == name]
    return known[0] if known else Entry(name, name, hub_id=name)


def load(entry: Entry, loader: Callable[[Path], T]) -> T:
    """`loader(folder)`, computed once. A failure is not remembered, so a retry tries again."""
    key = (entry, loader)
    if key not in _loaded:
        folder = locate(entry)
        report(Progress("loading", entry.name))
        with _locks[key]:
            try:
                if key not in _loaded:
                    _loaded[key] = loader(folder)
            except NlpdemoError:
                raise
            except Exception as error:  # each file format fails with a type of its own
                raise ModelError("damaged_model", name=entry.name, cause=_kind(error)) from error
    model: T = _loaded[key]
    return model


def locate(entry: Entry) -> Path:
    """The folder with the entry's files. The network is used only if the cache lacks one."""
    if entry.hub_id is None:
        return entry.folder or SHIPPED / entry.key
    cached = [try_to_load_from_cache(entry.hub_id, file) for file in entry.files]
    if cached and all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    report(Progress("downloading", entry.name))
    try:
        wanted = list(entry.files) or _SAFE_FILES
        folder = Path(snapshot_download(entry.hub_id, allow_patterns=wanted))
        # Offline, the client answers with whatever part of the snapshot it has.
        if not all((folder / file).is_file() for file in entry.files):
            raise ConnectionError
    except Exception as error:
        raise ModelError("download_failed", name=entry.hub_id, cause=_kind(error)) from error
    return folder


def _kind(error: Exception) -> str:
    """The cause without its text, which can hold paths that are no business of a visitor's."""
    return type(error).__name__
