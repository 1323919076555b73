"""The rows that the scripts learn from: labelled texts, and sentences tagged word by word."""

import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from nlpdemo.corpora.splits import fingerprint
from nlpdemo.errors import InputError
from nlpdemo.tagging.bio import chunks, is_tag
from nlpdemo.tagging.speech import JOINT, UNIVERSAL
from nlpdemo.text.files import read_text


@dataclass(frozen=True)
class Review:
    text: str
    label: str

    @property
    def marks(self) -> set[str]:
        """Rows that share a mark are one review, though one may have a reply or a typo."""
        whole = fingerprint(self.text)
        return {whole, whole[:30], whole[-30:]}


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    tags: tuple[str, ...]
    joined: frozenset[int] = frozenset()  # the words that have no space after them

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def marks(self) -> set[str]:
        return {fingerprint(self.text)}

    def as_typed(self, language: str) -> tuple[str, list[int]]:
        """The sentence as running text, and where each word starts in it."""
        pieces = [
            word if language == "zh" or i in self.joined else f"{word} "
            for i, word in enumerate(self.words)
        ]
        return "".join(pieces).removesuffix(" "), list(accumulate(map(len, pieces[:-1]), initial=0))

    def spans(self, language: str) -> list[tuple[str, int, int]]:
        """Each entity's label, and its offsets in the running text."""
        _, starts = self.as_typed(language)
        return [
            (label, starts[first], starts[after - 1] + len(self.words[after - 1]))
            for label, first, after in chunks(self.tags)
        ]


def read_conll(path: Path) -> list[Sentence]:
    """A word a line with its BIO tag last, and a blank line after each sentence."""
    sentences: list[list[list[str]]] = [[]]
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = line.split()
        if not fields or fields[0] == "-DOCSTART-":
            sentences.append([])
        elif len(fields) < 2 or not is_tag(fields[-1]):
            raise InputError("bad_conll_line", name=path.name, line=number, content=line[:60])
        else:
            sentences[-1].append(fields)
    filled = [lines for lines in sentences if lines]
    # Some files number each sentence's lines, and have the word second.
    numbered = all(len(f) > 2 and f[0].isdecimal() for lines in filled for f in lines)
    return [
        Sentence(tuple(f[numbered] for f in lines), tuple(f[-1] for f in lines)) for lines in filled
    ]


def read_conllu(path: Path) -> list[Sentence]:
    """Universal Dependencies' ten columns. A word's tag is its UPOS and its XPOS together."""
    sentences, rows, joined = [], list[list[str]](), set[int]()
    for number, line in enumerate([*read_text(path).split("\n"), ""], 1):
        fields = [field.strip() for field in line.split("\t")]
        if not any(fields):
            if rows:
                tags = tuple(JOINT.join(row[3:5]).removesuffix(f"{JOINT}_") for row in rows)
                sentences.append(Sentence(tuple(row[1] for row in rows), tags, frozenset(joined)))
            rows, joined = [], set()
        elif not line.startswith("#"):
            place = re.fullmatch(r"(\d+)(?:-(\d+)|(\.\d+))?", fields[0])
            is_word = bool(place and place.lastindex == 1)
            fits = len(fields) == 10 and fields[3] in UNIVERSAL and fields[0] == str(len(rows) + 1)
            if not place or len(fields) != 10 or (is_word and not fits):
                raise InputError("bad_conllu_line", name=path.name, line=number, content=line[:60])
            if place[2]:  # 1-2 is "don't" as written, and its parts follow
                joined |= set(range(int(place[1]) - 1, int(place[2]) - 1))
            if "SpaceAfter=No" in fields[9] and not place[3]:
                joined.add(int(place[2] or place[1]) - 1)
            rows += [fields] if is_word else []
    return sentences


def from_columns(rows: list[tuple[Any, Any]], name: str) -> list[Sentence]:
    """Sentences from a Hub data set's column of words and its column of tags."""
    for words, tags in rows:
        paired = isinstance(words, list) and isinstance(tags, list) and len(words) == len(tags)
        if not (paired and all(map(is_tag, tags))):
            raise InputError("bad_tag_column", name=name)
    return [Sentence(tuple(map(str, words)), tuple(tags)) for words, tags in rows if words]
