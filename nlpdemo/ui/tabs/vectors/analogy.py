"""a is to b as c is to what?"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo.topics.vectors.projection import word_map
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.vectors import plots
from nlpdemo.ui.tabs.vectors.spaces import MAPS, Question, look_up, word_boxes


@dataclass(frozen=True)
class Form(Question):
    a: str
    b: str
    c: str
    exclude: bool
    solid: bool


def controls(panel: Panel) -> None:
    word_boxes(panel, "b", "a", "c")


def show(form: Form, context: Context) -> Iterator[Update]:
    t = context.t
    lookup = look_up(form, [form.b, form.a, form.c], context)
    space, words = lookup.space, lookup.words
    b, a, c = words
    ranking = space.analogy(a, b, c, 6, form.exclude)
    found = [scored.word for scored in ranking.words if not scored.blocked]
    best = found[0] if found else None  # a tiny vocabulary may have only the inputs
    note = t("vectors.excluded" if form.exclude else "vectors.included")
    html = t.render(
        "ranking",
        lookup=lookup,
        title="{} − {} + {} ≈ {}".format(*map(lookup.spelt, [*words, best or "?"])),
        rows=ranking.words,
        inputs=words,
        note=note if found else t("vectors.no_others"),
    )
    chart = word_map(space, [a, b, c, *found], 3 if form.solid else 2, anchors=[*words, *found[:1]])
    figure = plots.word_map(chart, words, best, [(a, b), (c, best or c)], lookup.spelt, t)
    yield {"ranking": html, "map": figure, "about": lookup.about}


VIEW = View("analogy", 1, Form, show, MAPS, controls)
