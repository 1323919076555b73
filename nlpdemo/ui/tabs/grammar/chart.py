"""CKY fills its chart cell by cell, on a grammar that the visitor can edit."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo.topics.parsing import cky
from nlpdemo.topics.parsing.pcfg import read_grammar
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View


@dataclass(frozen=True)
class Form:
    sentence: str
    pcfg: str


def controls(panel: Panel) -> None:
    panel.bare_text("sentence", value="I saw the man with the telescope", max_lines=1)


def show(form: Form, context: Context) -> Iterator[Update]:
    grammar = read_grammar(form.pcfg)
    chart = cky.parse(grammar.words_of(form.sentence), grammar)
    order = list(chart.cells)
    filled = context.place("filled", len(order), otherwise=len(order) - 1)
    opened = context.place("cell", filled + 1, otherwise=filled)
    shown = {"chart": chart, "order": order, "filled": filled, "opened": opened}
    yield {"chart": context.t.render("cky", start=grammar.start, **shown)}


VIEW = View("cky", 6, Form, show, ["chart"], controls)
