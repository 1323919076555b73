"""What the three views share: the search that each begins with."""

from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.text.sentences import paragraphs
from nlpdemo.topics.search.ranking import Searching
from nlpdemo.ui.core.view import Context


@dataclass(frozen=True)
class Asked:
    documents: str
    question: str


@dataclass(frozen=True)
class Retrieving(Asked):
    retriever: str
    passages: int


@dataclass
class Collection:
    """The visitor's passages, so that a click or a new question does not cut them again."""

    last: tuple[str, list[str]] | None = None

    def passages(self, text: str) -> list[str]:
        known, passages = self.last or (None, [])
        if known != text:
            self.last = (text, passages := paragraphs(text))
        return passages


def searching(form: Asked, context: Context) -> Searching:
    text = form.documents or ""
    limits.check_count(len(text), limits.SEARCHED_CHARACTERS, "too_much_to_search")
    text = limits.check_text(text, limits.SEARCHED_CHARACTERS, allow_blank=True)
    return Searching(form.question, context.kept(Collection).passages(text))
