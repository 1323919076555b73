"""Three methods each choose the sense that a word has in a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.tasks import DISAMBIGUATE
from nlpdemo.text.stop_words import is_stop_word
from nlpdemo.topics.senses.disambiguation import METHODS, words_in
from nlpdemo.topics.senses.lookup import Lexicon
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View


@dataclass(frozen=True)
class Form:
    text: str
    target: str


def controls(panel: Panel) -> None:
    opening = "She went to the bank to deposit the money."
    panel.bare_text("text", value=opening, max_lines=3, scale=5, min_width=220)
    panel.bare_text("target", value="bank", max_lines=1, scale=1, min_width=90)


def show(form: Form, context: Context) -> Iterator[Update]:
    text, word, start, clicked = form.text, form.target, None, Update()
    if span := context.span_in(text or ""):
        word, start = text[slice(*span)], span[0]
        clicked = {"target": word}
    answers = {"first": api.disambiguate(text, word, "first", start=start)}
    first, entry = answers["first"], store.find(DISAMBIGUATE, "bert", "en")
    lexicon = Lexicon(text, first.language)
    words = [
        (x, not is_stop_word(x.text) and len(lexicon.entries(x.text)) > 1)
        for x in words_in(first.context)
        if x.end <= first.word.start or x.start >= first.word.end
    ]
    scores = store.scores(entry) if first.language == "en" else []
    shown = {"text": text, "words": words, "answers": answers, "methods": METHODS, "scores": scores}
    answers["lesk"] = api.disambiguate(text, word, "lesk", start=start)
    yield clicked | {"choices": context.t.render("sense_choices", **shown)}  # BERT may have to load
    answers["bert"] = api.disambiguate(text, word, "bert", start=start)
    yield {"choices": context.t.render("sense_choices", **shown)}


VIEW = View("context", 3, Form, show, ["choices"], controls, writes=["target"])
