"""What the views that cut Chinese words have in common."""

from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.text.patterns import split_list

SHOWN = 200  # chips in a box; the counts always cover the whole text


@dataclass(frozen=True)
class Segmenting:
    text: str
    dictionary: str

    @property
    def own_words(self) -> list[str]:
        return split_list(limits.check_text(self.dictionary, limits.MODEL_CHARACTERS, True))
