"""Sentences tagged word by word, from a CoNLL file or from two columns of a Hub data set."""

import re
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from nlpdemo.data import tag_schemes
from nlpdemo.data.examples import Sentence
from nlpdemo.data.files import read_text
from nlpdemo.errors import InputError

# In "# O" and "#hashtag NN O" the # is a word, or part of one. Those lines end in a tag.
_COMMENT = re.compile(r"#+ ?[\w. -]+ = |#(?!.* (?:[Oo]|[A-Z_]+|\w[-_]\S+|\S+[-_][A-Z])(?: |$))")
_HEADER = re.compile(r"(?:word|token|char)s?\s(?:.*\s)?(?:ner|(?:ner_)?tags?|labels?)\s*", re.I)
_POSITIONED = re.compile(r"(.\D*)(\d{1,3})")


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
