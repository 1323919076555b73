"""The shift-reduce parser, a step at a time, and where it ends up beside the neural one."""

from collections.abc import Iterator

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.tasks import PARSE
from nlpdemo.topics.parsing import dependencies
from nlpdemo.topics.parsing.shift_reduce import attached
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.grammar.arcs import diagram
from nlpdemo.ui.tabs.grammar.inputs import Form


def show(form: Form, context: Context) -> Iterator[Update]:
    neural = cached(api.parse, form.text, "bert", form.chosen_language)
    sentences = neural.sentences
    place = context.place("sentence", len(sentences))
    steps = dependencies.steps(sentences[place], neural.language)
    words = attached(sentences[place], steps[-1].arcs)
    first_arc = next(i for i, step in enumerate(steps) if len(step.arcs) == min(len(words), 2))
    drawn = context.t.render(
        "shift_reduce",
        words=words,
        neural=sentences[place],
        diagram=diagram(words),
        steps=steps,
        now=context.place("step", len(steps), otherwise=first_arc - 1),
        place=place,
        count=len(sentences),
        language=neural.language,
        model=store.describe(PARSE, "shift-reduce", neural.language),
    )
    yield {"steps": drawn}


VIEW = View("shift_reduce", 2, Form, show, ["steps"], places=["sentence", "step"])
