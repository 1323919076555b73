"""WordNet 3.0 through NLTK, with the Chinese Open Wordnet's words attached to its synsets."""

import io
import re
import threading
import zipfile
from collections import defaultdict
from itertools import product

import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from nlpdemo.data import wordnets
from nlpdemo.data.wordnets import Folder
from nlpdemo.errors import ModelError
from nlpdemo.runtime.progress import Progress, report

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}

# Each synset is in one of these classes, which a database gives by their numbers.
CATEGORIES = [
    *"adj.all adj.pert adv.all".split(),
    *(
        f"noun.{name}"
        for name in """Tops act animal artifact attribute body cognition communication event feeling
        food group location motive object person phenomenon plant possession process quantity
        relation shape state substance time""".split()
    ),
    *(
        f"verb.{name}"
        for name in """body change cognition communication competition consumption contact creation
        emotion motion perception possession social stative weather""".split()
    ),
    "adj.ppl",
]

# A synset is known by the byte at which its line begins. Debian has corrected a verb's line and an
# adjective's, so that the lines after those begin this much later than in Princeton's files.
_DEBIAN_SHIFT = {"v": 18, "a": 1}

# NLTK seeks in its files whenever it meets a new synset, so only one thread may use it at a time.
lock = threading.RLock()
_english: list["WordNet"] = []  # each of these, once it has been read
_chinese: list["ChineseWordnet"] = []


class WordNet(WordNetCorpusReader):  # type: ignore[misc]
    """NLTK's reader, for a copy that is gzipped, or lacks the files that only NLTK's own has."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        root = str(folder.root.filename if isinstance(folder, zipfile.Path) else folder)
        if root not in nltk.data.path:  # NLTK reads a corpus only from a place on this list
            nltk.data.path.append(root)
        super().__init__(root, omw_reader=False)  # with None it warns that it has only English

    def open(self, file: str) -> io.TextIOBase:
        if file == "lexnames":
            return io.StringIO("".join(f"{i} {name} 0\n" for i, name in enumerate(CATEGORIES)))
        return io.TextIOWrapper(io.BytesIO(wordnets.read(self._folder, file)), "ascii")

    def map_wn(self, version: str = "wordnet") -> None:
        """There is no other version to map this one to."""

    def has_synset(self, pos: str, offset: int) -> bool:
        (data := self._data_file(pos)).seek(offset)
        return bool(data.read(9) == f"{offset:08} ")

    def base_forms(self, word: str, pos: str) -> list[str]:
        """The lemmas of which it may be a form: "saw" is "saw" or "see"."""
        first, *others = parts = re.split(r"[\s_-]+", word.lower())
        spellings = [word.lower().replace(" ", "_"), *(x.join(parts) for x in ("_", "-", ""))]
        if others:  # as in "took place"
            spellings += ["_".join([form, *others]) for form in self._morphy(first, pos)]
        forms = dict.fromkeys(form for x in spellings for form in self._morphy(x, pos))
        # "was" is not the plural of WA, the state of Washington.
        return [x for x in forms if not (pos == "n" and len(x) < 3 and f"{x}s" == word.lower())]

    def entries(self, word: str) -> list[tuple[str, int, Synset]]:
        """Each lemma, rank and synset. A lemma's commonest sense has the rank 1."""
        found: dict[Synset, tuple[str, int, Synset]] = {}
        for pos in "nvar":
            for lemma in self.base_forms(word, pos):
                for rank, offset in enumerate(self._lemma_pos_offset_map[lemma][pos], 1):
                    synset = self.synset_from_pos_and_offset(pos, offset)
                    found.setdefault(synset, (lemma, rank, synset))
        return list(found.values())


class ChineseWordnet:
    """It has no definitions or order of its own: only words for some of WordNet's synsets."""

    def __init__(self, rows: list[tuple[str, str]]) -> None:
        self.is_installed = bool(rows)
        self._lemmas: dict[str, list[str]] = defaultdict(list)
        self._synsets: dict[str, list[str]] = defaultdict(list)
        for synset, entry in rows:
            stem, whole = re.sub(r"\+[的地]$", "", entry), entry.replace("+", "")  # as in 漂亮+的
            self._lemmas[synset].append(stem.replace("+", ""))
            for spelling in {stem.lower(), whole.lower()}:
                self._synsets[spelling].append(synset)

    def lemmas(self, synset: Synset) -> list[str]:
        pos = synset.pos().replace("s", "a")
        offsets = synset.offset(), synset.offset() - _DEBIAN_SHIFT.get(pos, 0)
        return list(
            dict.fromkeys(x for at in offsets for x in self._lemmas.get(f"{at:08}-{pos}", ()))
        )

    def synsets(self, word: str) -> list[Synset]:
        reader, found = english(), []
        for name, shifted in product(self._synsets.get(word.lower(), ()), (False, True)):
            offset, pos = int(name[:8]) + shifted * _DEBIAN_SHIFT.get(name[-1], 0), name[-1]
            if reader.has_synset(pos, offset):
                found.append(reader.synset_from_pos_and_offset(pos, offset))
        return list(dict.fromkeys(found))


def sense_key(lemma: str, synset: Synset) -> str:
    return str(next(x for x in synset.lemmas() if x.name().lower() == lemma).key())


def english() -> WordNet:
    if not _english:
        folder = wordnets.locate(wordnets.ENGLISH)
        report(Progress("loading", wordnets.ENGLISH.title))
        with lock:  # a class opens the tab all at once
            _english[:] = _english or [WordNet(folder)]
    return _english[0]


def chinese(needed: bool = True) -> ChineseWordnet:
    """An English word can do without it, and then gets an empty one."""
    if not _chinese:
        try:
            folder = wordnets.locate(wordnets.CHINESE, needed)
        except ModelError:
            if needed:
                raise
            return ChineseWordnet([])
        with lock:
            _chinese[:] = _chinese or [ChineseWordnet(wordnets.chinese_lemmas(folder))]
    return _chinese[0]
