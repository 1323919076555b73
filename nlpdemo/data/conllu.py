"""The CoNLL-U format of Universal Dependencies: a word a line, in ten columns."""

import re
from pathlib import Path

from nlpdemo.data.examples import Sentence
from nlpdemo.data.files import read_text
from nlpdemo.errors import InputError
from nlpdemo.sequence.pos_tags import JOINT, UNIVERSAL


def read_conllu(path: Path) -> list[Sentence]:
    """A word's tag is its UPOS and its XPOS together. A head that is not given is None."""
    sentences, rows, joined = [], list[list[str]](), set[int]()
    for number, line in enumerate([*read_text(path).split("\n"), ""], 1):
        fields = [field.strip() for field in line.split("\t")]
        if not any(fields):
            sentences += [_sentence(rows, joined)] if rows else []
            rows, joined = [], set()
        elif not line.startswith("#"):
            place = re.fullmatch(r"(\d+)(?:-(\d+)|(\.\d+))?", fields[0])
            is_word = bool(place and place.lastindex == 1)
            fits = (
                len(fields) == 10
                and fields[1]
                and fields[3] in UNIVERSAL
                and fields[0] == str(len(rows) + 1)
            )
            if not place or len(fields) != 10 or (is_word and not fits):
                raise InputError("bad_conllu_line", name=path.name, line=number, content=line[:60])
            if place[2]:  # 1-2 is "don't" as written, and its parts follow
                joined |= set(range(int(place[1]) - 1, int(place[2]) - 1))
            if "SpaceAfter=No" in fields[9] and not place[3]:
                joined.add(int(place[2] or place[1]) - 1)
            rows += [fields] if is_word else []
    return sentences


def _sentence(rows: list[list[str]], joined: set[int]) -> Sentence:
    _, words, _, universal, fine, _, heads, relations, _, _ = zip(*rows, strict=True)
    tags = (
        JOINT.join(pair).removesuffix(f"{JOINT}_") for pair in zip(universal, fine, strict=True)
    )
    numbers = (int(head) if head.isdecimal() else None for head in heads)
    return Sentence(words, tuple(tags), frozenset(joined), tuple(numbers), relations)
