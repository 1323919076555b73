"""What the views share: the visitor's article, and each method's attempt at it."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import NlpdemoError
from nlpdemo.text.language import model_language
from nlpdemo.topics.summaries.abstractive import T5, Abstract, abstract
from nlpdemo.topics.summaries.extractive import Extract, extract
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.panel import text_language


@dataclass(frozen=True)
class Article:
    article: str
    sentences: int
    language: str

    def checked(self) -> tuple[str, str]:
        """The text, and its language."""
        text = limits.check_text(self.article, limits.ARTICLE_CHARACTERS)
        return text, model_language(text, text_language(self.language))

    def extract(self, method: str) -> Extract:
        text, language = self.checked()
        return extract(text, method, int(self.sentences), language)


@dataclass(frozen=True)
class Attempts:
    lead: Extract
    textrank: Extract
    t5: Abstract | None = None  # with no error either, it has yet to be written
    error: NlpdemoError | None = None  # T5's


def attempts(form: Article) -> Iterator[Attempts]:
    """The extracts come first. They do not wait for T5's download, and outlast its failure."""
    extracts = form.extract("lead"), form.extract("textrank")
    yield Attempts(*extracts)
    try:
        written = cached(abstract, form.article, T5, extracts[0].language)
    except NlpdemoError as error:
        yield Attempts(*extracts, error=error)
    else:
        yield Attempts(*extracts, written)
