"""The phrases that the visitor's rules find, over the words' tags."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.topics.tagging import pos
from nlpdemo.topics.tagging.chunking import chunk, read_grammar
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.grammar import inputs

SHOWN_WORDS = 300


@dataclass(frozen=True)
class Form(inputs.Form):
    rules: str
    tagger: str


def show(form: Form, context: Context) -> Iterator[Update]:
    model = "bert" if form.tagger == "neural" else pos.CLASSIC
    result = cached(api.parts_of_speech, form.text, form.chosen_language, model)
    words = result.tokens[:SHOWN_WORDS]
    rules = read_grammar(form.rules, {*pos.KNOWN_TAGS, *(word.fine_tag for word in words)})
    yield {
        "result": context.t.render(
            "tree", trees=chunk(words, rules), result=result, most=SHOWN_WORDS
        ),
        "legend": context.t.render("tag_legend", words=words, language=result.language),
    }


VIEW = View("phrases", 5, Form, show, ["result", "legend"])
