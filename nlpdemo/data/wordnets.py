"""Where the two wordnets are. They are not in the package, and are downloaded as a last resort."""

import threading
import zipfile
from dataclasses import dataclass
from pathlib import Path

from nlpdemo import settings
from nlpdemo.data import files
from nlpdemo.errors import ModelError
from nlpdemo.runtime.progress import Progress, report

SYSTEM = Path("/usr/share/wordnet")  # Debian's wordnet-base

Folder = Path | zipfile.Path


@dataclass(frozen=True)
class Wordnet:
    title: str
    name: str  # its folder in NLPDEMO_DATA_DIR
    package: str  # NLTK's
    file: str  # one that a copy must have


ENGLISH = Wordnet("WordNet 3.0", "wordnet-3.0", "wordnet", "data.noun")
CHINESE = Wordnet("Chinese Open Wordnet", "chinese-open-wordnet", "omw-1.4", "cow/wn-data-cmn.tab")

_downloads: dict[Wordnet, threading.Thread] = {}
_starting = threading.Lock()


def locate(wordnet: Wordnet, needed: bool = True) -> Folder:
    """Unless it is `needed`, its download is tried only once, and is not waited for."""
    if (folder := on_disk(wordnet)) is None and not settings.offline():
        _download(wordnet, needed)
        folder = on_disk(wordnet)
    if folder is None:
        raise ModelError("no_wordnet", name=wordnet.title, package=wordnet.package)
    return folder


def on_disk(wordnet: Wordnet) -> Folder | None:
    import nltk

    if (root := settings.data_folder()) and (root / wordnet.name).is_dir():
        return root / wordnet.name
    places: list[Folder] = [SYSTEM]
    for corpora in (Path(folder, "corpora") for folder in nltk.data.path):
        places.append(corpora / wordnet.package)
        if zipfile.is_zipfile(packed := corpora / f"{wordnet.package}.zip"):
            places.append(zipfile.Path(packed, f"{wordnet.package}/"))
    return next((place for place in places if (place / wordnet.file).exists()), None)


def read(folder: Folder, name: str) -> bytes:
    """A file may be gzipped."""
    file = plain if (plain := folder / name).exists() else folder / f"{name}.gz"
    return files.File(file.name, file.read_bytes()).unpacked()


def chinese_lemmas(folder: Folder) -> list[tuple[str, str]]:
    """Each lemma after its synset, which is Princeton's offset and a part of speech: 00001740-n."""
    name = CHINESE.file if (folder / CHINESE.file).exists() else "lemmas.tsv"
    rows = (line.split("\t") for line in read(folder, name).decode().splitlines())
    return [(row[0], row[2].strip()) for row in rows if row[0][:1].isdigit() and len(row) == 3]


def _download(wordnet: Wordnet, needed: bool) -> None:
    """On a thread of its own, so that whoever waits for it can stop waiting."""
    import nltk

    with _starting:
        thread = _downloads.get(wordnet)
        if thread is None or (needed and not thread.is_alive()):
            asked = {"download_dir": nltk.data.path[0], "quiet": True}
            thread = threading.Thread(None, nltk.download, None, [wordnet.package], asked)
            thread.daemon, _downloads[wordnet] = True, thread
            thread.start()
    while needed and thread.is_alive():
        report(Progress("downloading", wordnet.title))
        thread.join(0.2)
