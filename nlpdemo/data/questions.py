"""Questions whose answers are spans of a passage, as JSON Lines or in SQuAD's nested JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlpdemo.data import files
from nlpdemo.data.leakage import fingerprint
from nlpdemo.data.tables.records import read_records
from nlpdemo.errors import InputError
from nlpdemo.text.spans import Span


@dataclass(frozen=True)
class Question:
    text: str  # the passage. Questions on one passage stay in one split.
    question: str
    answers: tuple[Span, ...]  # any of them is right, and none means that the passage does not say
    title: str = ""

    @property
    def article(self) -> str:
        return self.title or self.text

    @property
    def marks(self) -> set[str]:
        return {fingerprint(self.text)}

    def __str__(self) -> str:
        return f"{self.question} → {[answer.text for answer in self.answers]}"


def read_questions(path: Path) -> list[Question]:
    records, _ = read_records(files.read_text(path), path.name)
    return [
        from_record(record, path.name, number)
        for number, item in records
        for record in _unnested(item, path.name, number)
    ]


def from_record(row: Any, name: str, number: int) -> Question:
    """It has `context`, `question`, and `answers` with the lists `text` and `answer_start`."""
    try:
        passage, question, given = row["context"], row["question"], row["answers"]
        if isinstance(given, list):
            given = {key: [answer[key] for answer in given] for key in ("text", "answer_start")}
        pairs = zip(given["text"], given["answer_start"], strict=True)
        found = [_nearest(passage, text.strip(), int(start)) for text, start in pairs]
        if not (passage.strip() and question.strip()):
            raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError("bad_question_record", name=name, number=number) from None
    if found and not any(found):
        raise InputError("answer_not_in_passage", name=name, number=number)
    return Question(passage, question, tuple(filter(None, found)), str(row.get("title") or ""))


def occurrences(passage: str, text: str) -> list[Span]:
    starts = (i for i in range(len(passage)) if text and passage.startswith(text, i))
    return [Span(text, start, start + len(text)) for start in starts]


def _nearest(passage: str, text: str, start: int) -> Span | None:
    """Published offsets are sometimes a little off."""
    if text and start >= 0 and passage.startswith(text, start):
        return Span(text, start, start + len(text))
    return min(occurrences(passage, text), key=lambda x: abs(x.start - start), default=None)


def _unnested(item: Any, name: str, number: int) -> list[Any]:
    """In SQuAD's own files an article has paragraphs, and a paragraph has questions."""
    try:
        if "data" in item:
            return [x for article in item["data"] for x in _unnested(article, name, number)]
        if "paragraphs" not in item:
            return [item]
        return [
            question | {"title": item.get("title"), "context": paragraph["context"]}
            for paragraph in item["paragraphs"]
            for question in paragraph["qas"]
        ]
    except (LookupError, TypeError):
        raise InputError("bad_question_record", name=name, number=number) from None
