"""Downloads every model that the app and the training scripts would, ahead of time."""

from collections.abc import Iterator

from nlpdemo.errors import NlpdemoError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, Entry
from nlpdemo.models.download import download


def prefetch() -> Iterator[tuple[str, NlpdemoError | None]]:
    """Each catalog key as it is done, with its failure if any. One failure stops no other."""
    for key in CATALOG:
        try:
            entry = store.configured(key)
            _update(entry)
            if base := store.load(entry, store.base_of):
                _update(base)
            yield key, None
        except NlpdemoError as error:
            yield key, error


def _update(entry: Entry) -> None:
    """A commit never changes, so only a model that follows its branch is asked about again."""
    if entry.revision:
        store.locate(entry)
    elif entry.hub_id:
        download(entry.hub_id, entry.files)
