"""Questions whose answers are spans of a passage, as JSON Lines or in SQuAD's nested JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from operator import index
from pathlib import Path
from typing import Any

from nlpdemo.data import files
from nlpdemo.data.leakage import fingerprint
from nlpdemo.errors import InputError
from nlpdemo.text.spans import Span


@dataclass(frozen=True)
class Question:
    text: str  # the passage. Questions on one passage stay in one split.
    question: str
    answers: tuple[Span, ...]  # any of them is right, and none means that the passage does not say
    title: str = ""

    @property
    def marks(self) -> set[str]:
        return {fingerprint(self.text)}

    def __str__(self) -> str:
        return f"{self.question} → {[answer.text for answer in self.answers]}"


def read_questions(path: Path) -> list[Question]:
    content = files.read_text(path)
    if files.kind(path) == ".jsonl":
        lines = enumerate(content.split("\n"), 1)
        return [from_record(x, path.name, number) for number, x in lines if x.strip()]
    try:
        records = list(_unnested(json.loads(content)))
    except (ValueError, LookupError, TypeError):
        raise InputError("not_questions_file", name=path.name) from None
    return [from_record(record, path.name, number) for number, record in enumerate(records, 1)]


def from_record(record: Any, name: str, number: int) -> Question:
    """It has `context`, `question`, and `answers` with the lists `text` and `answer_start`."""
    try:
        row = json.loads(record) if isinstance(record, str) else record
        passage, question, given = row["context"], row["question"], row["answers"]
        if isinstance(given, list):
            given = {key: [answer[key] for answer in given] for key in ("text", "answer_start")}
        pairs = zip(given["text"], given["answer_start"], strict=True)
        found = [_nearest(passage, text, index(start)) for text, start in pairs]
        if not (passage.strip() and question.strip()):
            raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError):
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


def _unnested(content: Any) -> Iterator[Any]:
    for item in content["data"] if isinstance(content, dict) else content:
        if "paragraphs" not in item:
            yield item
            continue
        for paragraph in item["paragraphs"]:
            shared = {"title": item.get("title"), "context": paragraph["context"]}
            yield from (question | shared for question in paragraph["qas"])
