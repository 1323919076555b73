"""What the views that analyse any text have in common."""

from dataclasses import dataclass

from nlpdemo.ui.core.panel import text_language


@dataclass(frozen=True)
class Form:
    text: str
    language: str

    @property
    def chosen_language(self) -> str | None:
        return text_language(self.language)
