"""The rows of one data file: labelled texts (CSV, TSV) or tagged sentences (CoNLL)."""

import csv
import io
import unicodedata
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from nlpdemo.errors import InputError
from nlpdemo.text.files import read_text

_SENTIMENTS = {"negative": 0, "positive": 1, "0": 0, "1": 1}


@dataclass(frozen=True)
class Review:
    text: str
    label: int  # 0 is negative and 1 positive

    @property
    def marks(self) -> set[str]:
        """Rows that share a mark are one review, though one may have a reply or a typo."""
        whole = fingerprint(self.text)
        return {whole[:30], whole[-30:]}


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    tags: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def marks(self) -> set[str]:
        return {fingerprint(self.text)}

    def as_typed(self, language: str) -> tuple[str, list[int]]:
        """The sentence as running text, and where each word starts in it."""
        separator = "" if language == "zh" else " "
        steps = (len(word) + len(separator) for word in self.words[:-1])
        return separator.join(self.words), list(accumulate(steps, initial=0))


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spaces, punctuation or character width."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold())) or text


def read_reviews(path: Path) -> list[Review]:
    """A table with the columns `text` and `label`, under any title and in any order."""
    content = read_text(path)
    try:
        for delimiter in ",\t;":
            rows = csv.reader(io.StringIO(content), delimiter=delimiter)
            for row in rows:
                header = [cell.strip().lower() for cell in row]
                if "text" in header and "label" in header:
                    filled = (cells for cells in rows if "".join(cells).strip())
                    return [_review(header, cells, path, rows.line_num) for cells in filled]
    except csv.Error as error:
        raise InputError("unreadable_file", name=path.name, cause=error) from error
    raise InputError("missing_columns", name=path.name)


def _review(header: list[str], cells: list[str], path: Path, line: int) -> Review:
    if "".join(cells[len(header) :]).strip():
        raise InputError("ragged_row", name=path.name, line=line)
    row = dict(zip(header, map(str.strip, cells), strict=False))
    label = row.get("label", "")
    if label.lower() not in _SENTIMENTS or not row.get("text"):
        raise InputError("bad_review", name=path.name, line=line, label=label)
    return Review(row["text"], _SENTIMENTS[label.lower()])


def read_conll(path: Path) -> list[Sentence]:
    """A word a line with its BIO tag last, and a blank line after each sentence."""
    sentences: list[list[tuple[str, str]]] = [[]]
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = line.split()
        if not fields or fields[0] == "-DOCSTART-":
            sentences.append([])
        elif len(fields) < 2 or not (fields[-1] == "O" or fields[-1][:2] in ("B-", "I-")):
            raise InputError("bad_conll_line", name=path.name, line=number, content=line[:60])
        else:
            sentences[-1].append((fields[0], fields[-1]))
    return [Sentence(*zip(*pairs, strict=True)) for pairs in sentences if pairs]
