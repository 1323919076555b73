"""A word's senses, and where the opened one hangs among its hypernyms."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.topics.senses.lookup import Lexicon
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View


@dataclass(frozen=True)
class Form:
    word: str


def controls(panel: Panel) -> None:
    panel.bare_text("word", max_lines=1)


def show(form: Form, context: Context) -> Iterator[Update]:
    result = api.senses(form.word)
    opened = context.place("sense", len(result.senses))
    lexicon = Lexicon(form.word, result.language)
    relatives = lexicon.relatives(result.senses[opened])
    shown = {"result": result, "opened": opened, "bilingual": lexicon.chinese.is_installed}
    yield {"result": context.t.render("wordnet_entry", relatives=relatives, **shown)}


VIEW = View("entry", 1, Form, show, ["result"], controls)
