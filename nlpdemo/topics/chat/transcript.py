"""A conversation's past turns as a text that a visitor can edit. The model has no other memory."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError

# A line of a message that looks like a speaker's is written with one more space before it.
_SPEAKER = r"(?:(?P<user>user|用户)|assistant|助手)[:：]"
_OPENING = re.compile(f"^{_SPEAKER}", re.IGNORECASE | re.MULTILINE)
_LOOKALIKE = re.compile(f"(?<=\n)(?= *{_SPEAKER})", re.IGNORECASE)
_INDENT = re.compile(f"(?<=\n) (?= *{_SPEAKER})", re.IGNORECASE)


@dataclass(frozen=True)
class Turn:
    message: str
    reply: str


def write(turns: Sequence[Turn]) -> str:
    return "\n".join(
        f"{speaker}: {_LOOKALIKE.sub(' ', text.strip())}"
        for turn in turns
        for speaker, text in (("User", turn.message), ("Assistant", turn.reply))
    )


def read(text: str | None) -> list[Turn]:
    """The user and the assistant must take turns, and the assistant must have the last."""
    text = limits.check_text(text, limits.TOKENIZER_CHARACTERS, allow_blank=True).strip()
    if not text:
        return []
    openings = list(_OPENING.finditer(text))
    by_user = [bool(opening["user"]) for opening in openings]
    if not _OPENING.match(text) or by_user != [True, False] * (len(openings) // 2):
        raise InputError("bad_transcript")
    ends = [*(opening.start() for opening in openings[1:]), len(text)]
    spoken = [
        _INDENT.sub("", text[opening.end() : end]).strip()
        for opening, end in zip(openings, ends, strict=True)
    ]
    return list(map(Turn, spoken[::2], spoken[1::2]))
