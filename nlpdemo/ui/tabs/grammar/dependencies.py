"""A sentence's dependency arcs, and the other heads that a word might have had."""

from base64 import b64encode
from collections.abc import Iterator

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.tasks import PARSE
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.grammar.arcs import diagram
from nlpdemo.ui.tabs.grammar.inputs import Form


def controls(panel: Panel) -> None:
    panel.bare_text("text", lines=1, max_lines=4)


def show(form: Form, context: Context) -> Iterator[Update]:
    parse = cached(api.parse, form.text, "bert", form.chosen_language)
    sentences = parse.sentences
    place = context.place("sentence", len(sentences))
    words = sentences[place]
    sure = [
        (x.tag == "PUNCT", x.likely_heads[0].probability if x.likely_heads else 1) for x in words
    ]
    drawn = context.t.render(
        "dependencies",
        words=words,
        diagram=diagram(words),
        opened=context.place("word", len(words), otherwise=sure.index(min(sure))),
        place=place,
        count=len(sentences),
        conllu=b64encode(parse.conllu.encode()).decode(),
        language=parse.language,
        model=store.describe(PARSE, "bert", parse.language),
    )
    yield {"arcs": drawn}


VIEW = View("dependencies", 1, Form, show, ["arcs"], controls, places=["sentence", "word"])
