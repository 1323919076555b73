"""A Hub model's files. Once they are in the cache, the network is not asked again."""

from pathlib import Path

from huggingface_hub import HfApi, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import LocalEntryNotFoundError, RepositoryNotFoundError

from nlpdemo.errors import ModelError

ANSWER_SECONDS = 20.0

_DESCRIPTION = ["*.json", "*.txt", "*.model"]  # config, manifest, scores and vocabulary
# An older model has only the second kind, which torch reads as data. The third is an n-gram's.
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin", "counts.npz")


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


def download(hub_id: str, files: tuple[str, ...] = ()) -> Path:
    """Bring the cache up to the Hub's latest revision."""
    try:
        # Asked first, as the download itself would wait on a silent server for ever.
        info = HfApi().model_info(hub_id, revision="main", timeout=ANSWER_SECONDS)
        listed = [Path(file.rfilename) for file in info.siblings or []]
        kinds = (kind for kind in _WEIGHTS if any(file.match(kind) for file in listed))
        folder = _snapshot(hub_id, list(files) or [*_DESCRIPTION, next(kinds, _WEIGHTS[0])])
    except RepositoryNotFoundError as error:
        raise ModelError("model_not_found", name=hub_id) from error
    except Exception as error:  # its text can hold paths, which are no business of a visitor's
        raise ModelError("download_failed", name=hub_id, cause=type(error).__name__) from error
    for file in files:
        if not (folder / file).is_file():
            raise ModelError("missing_model_file", name=hub_id, file=file)
    return folder


def _snapshot(hub_id: str, patterns: list[str], local_files_only: bool = False) -> Path:
    folder = snapshot_download(
        hub_id, allow_patterns=patterns, ignore_patterns="*/*", local_files_only=local_files_only
    )
    return Path(folder)
