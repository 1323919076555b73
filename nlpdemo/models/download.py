"""A Hub model's files. Once they are in the cache, the network is not asked again."""

import hashlib
import re
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from huggingface_hub import HfApi, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import LocalEntryNotFoundError, RepositoryNotFoundError

from nlpdemo.errors import ModelError, is_full_disk

ANSWER_SECONDS = 20.0

_DESCRIPTION = ["*.json", "*.txt", "*.model"]  # config, manifest, scores and vocabulary
# An older model has only the second kind, which torch reads as data. The third is an n-gram's.
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin", "counts.npz")

_whole: set[tuple[Path, int, int]] = set()  # the files that this process has checked
_checking: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)
_mending: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)


def cached(hub_id: str, files: tuple[str, ...] = ()) -> Path | None:
    """The folder with all of `files`, or by default a whole model; None if any is missing."""
    if files:
        paths = [try_to_load_from_cache(hub_id, file) for file in files]
        return Path(str(paths[0])).parent if all(isinstance(p, str) for p in paths) else None
    for weights in _WEIGHTS:
        try:
            folder = _snapshot(hub_id, [*_DESCRIPTION, weights], local_files_only=True)
        except LocalEntryNotFoundError:
            return None
        if any(folder.glob(weights)):
            return folder
    return None


def fetch(hub_id: str, files: tuple[str, ...], announce: Callable[[], None]) -> Path:
    """From the cache, if all of it is there and whole."""
    with _checking[hub_id, files]:
        if (folder := cached(hub_id, files)) and not _damaged(folder, files):
            return folder
    announce()
    return download(hub_id, files)


def download(hub_id: str, files: tuple[str, ...] = ()) -> Path:
    """Bring the cache up to the Hub's latest revision, and replace what is damaged in it."""
    try:
        # Asked first, as the download itself would wait on a silent server for ever.
        info = HfApi().model_info(hub_id, revision="main", timeout=ANSWER_SECONDS)
        listed = [Path(file.rfilename) for file in info.siblings or []]
        kinds = (kind for kind in _WEIGHTS if any(file.match(kind) for file in listed))
        folder = _snapshot(hub_id, list(files) or [*_DESCRIPTION, next(kinds, _WEIGHTS[0])])
        with _mending[hub_id]:
            if damaged := _damaged(folder, files):
                snapshot_download(hub_id, allow_patterns=damaged, force_download=True)
                _whole.update(_identity(folder / name) for name in damaged)
    except RepositoryNotFoundError as error:
        raise ModelError("model_not_found", name=hub_id) from error
    except Exception as error:  # its text can hold paths, which are no business of a visitor's
        if is_full_disk(error):
            raise ModelError("disk_full") from error
        raise ModelError("download_failed", name=hub_id, cause=type(error).__name__) from error
    for file in files:
        if not (folder / file).is_file():
            raise ModelError("missing_model_file", name=hub_id, file=file)
    return folder


def _damaged(folder: Path, files: tuple[str, ...]) -> list[str]:
    """The cache names each file by its hash. A changed byte in the weights would load unnoticed."""
    found = []
    for file in [folder / name for name in files] or folder.iterdir():
        if not file.is_file() or _identity(file) in _whole:
            continue
        name, git_header = file.resolve().name, b"blob %d\0" % file.stat().st_size
        if re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name):  # Windows keeps no such names
            digest = hashlib.sha256() if len(name) == 64 else hashlib.sha1(git_header)
            with file.open("rb") as content:
                if hashlib.file_digest(content, digest.copy).hexdigest() != name:
                    found.append(file.name)
                    continue
        _whole.add(_identity(file))
    return found


def _identity(file: Path) -> tuple[Path, int, int]:
    return file.resolve(), file.stat().st_size, file.stat().st_mtime_ns


def _snapshot(hub_id: str, patterns: list[str], local_files_only: bool = False) -> Path:
    folder = snapshot_download(
        hub_id, allow_patterns=patterns, ignore_patterns="*/*", local_files_only=local_files_only
    )
    return Path(folder)
