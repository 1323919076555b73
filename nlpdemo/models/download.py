"""A Hub model's files. Once they are in the cache, the network is not asked again.

A `model` here is a Hub id, or `id@commit`. A bare id means the catalog's commit, if it has one.
"""

import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from huggingface_hub import HfApi, try_to_load_from_cache
from huggingface_hub.errors import (
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)

from nlpdemo.errors import ModelError, NlpdemoError, is_full_disk
from nlpdemo.models import checksums, mirror
from nlpdemo.models.catalog import COMMITS

ANSWER_SECONDS = 20.0

# The config, the manifest, the scores, the vocabulary and the chat template.
_DESCRIPTION = ["*.json", "*.txt", "*.model", "*.spm", "*.jinja"]
# An older model has only the second kind, which torch reads as data. The third is an n-gram's.
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin", "counts.npz")

_checking: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)
_mending: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)


def cached(model: str, files: tuple[str, ...] = ()) -> Path | None:
    """The folder with all of `files`, or by default a whole model; None if any is missing."""
    if files:
        hub_id, revision = _id_and_revision(model)
        paths = [try_to_load_from_cache(hub_id, file, revision=revision) for file in files]
        return Path(str(paths[0])).parent if all(isinstance(p, str) for p in paths) else None
    for weights in _WEIGHTS:
        try:
            folder = _snapshot(HfApi(token=False), model, [*_DESCRIPTION, weights], offline=True)
        except LocalEntryNotFoundError:
            return None
        if any(folder.glob(weights)):
            return folder
    return None


def fetch(model: str, files: tuple[str, ...], announce: Callable[[], None]) -> Path:
    """From the cache, if all of it is there and whole."""
    with _checking[model, files]:
        if (folder := cached(model, files)) and not _damaged(folder, files):
            return folder
    announce()
    return download(model, files)


def download(model: str, files: tuple[str, ...] = (), client: HfApi | None = None) -> Path:
    """Bring the cache up to the model's commit, or to the latest, and replace what is damaged.

    `client` is for a caller that must have the Hub's own copy, which a mirror's can lag behind.
    """
    hub_id, revision = _id_and_revision(model)
    # Asked first, as the download itself would wait on a silent server for ever.
    look_up = partial(HfApi.model_info, repo_id=hub_id, revision=revision, timeout=ANSWER_SECONDS)
    try:
        client, info = (client, look_up(client)) if client else mirror.download_client(look_up)
        listed = [Path(file.rfilename) for file in info.siblings or []]
        kinds = (kind for kind in _WEIGHTS if any(file.match(kind) for file in listed))
        patterns = list(files) or [*_DESCRIPTION, next(kinds, _WEIGHTS[0])]
        folder = _snapshot(client, model, patterns)
        if revision not in ("main", info.sha) and not folder.is_dir():  # a mirror sent another
            raise ModelError("revision_not_found", name=hub_id, revision=revision)
        with _mending[hub_id]:
            if _discard_damaged(folder, files):
                folder = _snapshot(client, model, patterns)
                if names := _discard_damaged(folder, files):
                    raise ModelError("damaged_download", name=hub_id, files=names)
    except NlpdemoError:
        raise
    except RepositoryNotFoundError as error:
        raise ModelError("model_not_found", name=hub_id) from error
    except RevisionNotFoundError as error:
        raise ModelError("revision_not_found", name=hub_id, revision=revision) from error
    except Exception as error:  # its text can hold paths, which are no business of a visitor's
        if is_full_disk(error):
            raise ModelError("disk_full") from error
        raise ModelError("download_failed", name=hub_id, cause=type(error).__name__) from error
    for file in files:
        if not (folder / file).is_file():
            raise ModelError("missing_model_file", name=hub_id, file=file)
    return folder


def _id_and_revision(model: str) -> tuple[str, str]:
    hub_id, _, commit = model.partition("@")
    return hub_id, commit or COMMITS.get(hub_id, "main")


def _damaged(folder: Path, files: tuple[str, ...]) -> list[Path]:
    return checksums.damaged([folder / name for name in files] or folder.iterdir())


def _discard_damaged(folder: Path, files: tuple[str, ...]) -> list[str]:
    damaged = _damaged(folder, files)
    for file in damaged:
        checksums.discard(file)
    return [file.name for file in damaged]


def _snapshot(client: HfApi, model: str, patterns: list[str], offline: bool = False) -> Path:
    hub_id, revision = _id_and_revision(model)
    folder = client.snapshot_download(
        hub_id,
        revision=revision,
        allow_patterns=patterns,
        ignore_patterns="[!1]*/*",  # of the folders, only sentence-transformers' 1_Pooling
        local_files_only=offline,
    )
    return Path(folder)
