"""The rows that the scripts learn from: labelled texts, and sentences tagged word by word."""

import re
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import Any

from finetune import tag_schemes
from nlpdemo.corpora.splits import fingerprint
from nlpdemo.errors import InputError
from nlpdemo.tagging.bio import chunks
from nlpdemo.tagging.speech import JOINT, UNIVERSAL
from nlpdemo.text.files import read_text

# In "# O" and "#hashtag NN O" the # is a word, or part of one. Those lines end in a tag.
_COMMENT = re.compile(r"#+ ?[\w. -]+ = |#(?!.* (?:[Oo]|[A-Z_]+|\w[-_]\S+|\S+[-_][A-Z])(?: |$))")
_HEADER = re.compile(r"(?:word|token|char)s?\s(?:.*\s)?(?:ner|(?:ner_)?tags?|labels?)\s*", re.I)
_POSITIONED = re.compile(r"(.\D*)(\d{1,3})")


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
    """A word a line with its tag, and a blank line after each sentence. The tags become BIO."""
    sentences = _conll_lines(read_text(path))
    lines = [fields for sentence in sentences for fields in sentence.values()]
    # Some files number each sentence's lines, and have the word second.
    word_at = int(all(len(fields) > 2 and fields[0].isdecimal() for fields in lines))
    tag_at, spelling = _tag_column(lines, word_at)
    for number, fields in (line for sentence in sentences for line in sentence.items()):
        if len(fields) < max(2, tag_at + 1) or not tag_schemes.fits(fields[tag_at], spelling):
            content = " ".join(fields)[:60]
            raise InputError("bad_conll_line", name=path.name, line=number, content=content)
    words = iter(_without_positions([fields[word_at] for fields in lines]))
    return [
        Sentence(
            tuple(islice(words, len(sentence))),
            tag_schemes.to_bio([fields[tag_at] for fields in sentence.values()], spelling),
        )
        for sentence in sentences
    ]


def _conll_lines(text: str) -> list[dict[int, list[str]]]:
    """For each sentence, the fields of its lines by their numbers. Comments are left out."""
    sentences: list[dict[int, list[str]]] = [{}]
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.lstrip("\ufeff").split()
        if len(fields) == 1 and line[0].isspace():  # the word is itself a space
            fields = [" ", *fields]
        is_comment = not sentences[-1] and _COMMENT.match(" ".join(fields))
        if not fields or fields[0] == "-DOCSTART-":
            sentences.append({})
        elif not (is_comment or (number == 1 and _HEADER.fullmatch(line))):
            sentences[-1][number] = fields
    return [sentence for sentence in sentences if sentence]


def _tag_column(lines: list[list[str]], word_at: int) -> tuple[int, re.Pattern[str]]:
    """The last column, unless that holds something else and an earlier one holds tags."""
    width = min(map(len, lines), default=0)
    for column in [-1, *range(width - 2, word_at, -1)]:
        tags = [fields[column] for fields in lines]
        spelling = tag_schemes.spelling_of(tags)
        fitting = {tag for tag in set(tags) if tag_schemes.fits(tag, spelling)}
        if 2 * sum(tag in fitting for tag in tags) > len(tags):
            return column, spelling
    return -1, tag_schemes.spelling_of([])


def _without_positions(words: list[str]) -> list[str]:
    """The Weibo corpus follows each character with its position in its word: 南0 京1."""
    if not all(_POSITIONED.fullmatch(word) for word in words):
        return words
    parts = [part.groups() for word in words if (part := _POSITIONED.fullmatch(word))]
    positions = [int(position) for _, position in parts]
    in_order = sum(now in (0, before + 1) for before, now in pairwise([-1, *positions]))
    return [character for character, _ in parts] if in_order >= 0.9 * len(words) else words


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
        if not (paired and all(isinstance(tag, str) for tag in tags)):
            raise InputError("bad_tag_column", name=name)
    distinct = list({tag for _, tags in rows for tag in tags})
    spelling = tag_schemes.spelling_of(distinct)
    if not all(tag_schemes.fits(tag, spelling) for tag in distinct):
        raise InputError("bad_tag_column", name=name)
    return [
        Sentence(tuple(map(str, words)), tag_schemes.to_bio(tags, spelling))
        for words, tags in rows
        if words
    ]
