"""What goes into a chat template, and what comes out of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    role: str  # "system", "user" or "assistant"
    content: str


@dataclass(frozen=True)
class Part:
    """A stretch of a prompt: one of the template's control tokens, or the text between two."""

    text: str
    ids: tuple[int, ...]
    is_control: bool
