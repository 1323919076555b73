"""The named data sets that the Train tab offers, each as one table."""

import json
import random
import threading
from collections import defaultdict
from pathlib import Path

from huggingface_hub import constants

from nlpdemo import settings
from nlpdemo.data import sources
from nlpdemo.data.leakage import whole_sentences
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import Selection
from nlpdemo.data.splits import SEED
from nlpdemo.data.tables.table import Table, read_table
from nlpdemo.runtime.progress import Progress, report

SAMPLES = [name for name, data in REGISTRY.items() if data.sample and data.kind == "labelled"]
PUBLISHED = ["chnsenticorp-hotel", "waimai-10k", "thucnews-titles", "ag-news", "sst2"]
MOST_ROWS = 20_000  # of a larger set, a fixed sample

_tables: dict[tuple[str, Path | None], Table] = {}
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def offered() -> list[str]:
    """The data sets that ship with the app, are on disk, or can be downloaded."""
    root = settings.data_folder()
    return SAMPLES + [x for x in PUBLISHED if ((root / x).is_dir() if root else REGISTRY[x].hub_id)]


def table(name: str) -> Table:
    """All its splits together. One table serves every visitor, so it is segmented only once."""
    key = (name, settings.data_folder())
    if key not in _tables:
        remote = sources.locate(name, "labelled") is None
        report(Progress("downloading" if remote and not _copy(name).exists() else "loading", name))
        with _locks[name]:
            if key not in _tables:
                rows = _fetched(name) if remote else _pooled(name)
                _tables[key] = Table([text for text, _ in rows], [x for _, x in rows], name)
    return _tables[key]


def _copy(name: str) -> Path:
    return Path(constants.HF_ASSETS_CACHE, "nlpdemo", f"{name}.jsonl")


def _fetched(name: str) -> list[tuple[str, str]]:
    """From a copy of our own, since `datasets` asks the Hub even about what it has cached."""
    if not (path := _copy(name)).exists():
        lines = [json.dumps({"text": text, "label": label}) for text, label in _pooled(name)]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".partial").write_text("\n".join(lines), "ascii")
        path.with_suffix(".partial").replace(path)
    saved = read_table(path)
    return list(zip(saved.texts, saved.labels, strict=True))


def _pooled(name: str) -> list[tuple[str, str]]:
    parts = sources.tables(name, Selection()).values()
    rows = [row for part in parts for row in zip(part.texts, part.labels, strict=True)]
    if REGISTRY[name].nested_phrases:
        rows = list(whole_sentences(rows))
    return rows if len(rows) <= MOST_ROWS else random.Random(SEED).sample(rows, MOST_ROWS)
