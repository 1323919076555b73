"""Segmented Chinese: a passage a line, with spaces between its words."""

from pathlib import Path

import regex

from nlpdemo.data.examples import Sentence
from nlpdemo.data.files import read_text
from nlpdemo.errors import InputError

_SENTENCE = regex.compile(r".+?(?:\s[。！？](?:\s+[。！？”’）》』」])*(?!\S)|$)", regex.MULTILINE)
_TAGGED = regex.compile(r".+/[A-Za-z]+")
LONGEST_MEAN_WORD = 6  # characters. Text with longer "words" was never segmented.


def read_segmented(path: Path) -> list[Sentence]:
    """Its sentences, which have no tags."""
    found = (tuple(match[0].split()) for match in _SENTENCE.finditer(read_text(path)))
    rows = [Sentence(words, ()) for words in found if words]
    words = [word for row in rows for word in row.words]
    if sum(bool(_TAGGED.fullmatch(word)) for word in words) > len(words) / 2:
        raise InputError("tagged_words", name=path.name)
    if sum(map(len, words)) > LONGEST_MEAN_WORD * len(words):
        raise InputError("not_segmented", name=path.name)
    return rows
