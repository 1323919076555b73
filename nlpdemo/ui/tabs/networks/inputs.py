"""What the views that follow a text through a network have in common."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Form:
    text: str
    language: str
