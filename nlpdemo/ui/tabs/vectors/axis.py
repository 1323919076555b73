"""Some words along the direction from one word to another."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.vectors import plots
from nlpdemo.ui.tabs.vectors.spaces import MAPS, Question, listed_words, look_up, word_boxes


@dataclass(frozen=True)
class Form(Question):
    start: str
    end: str
    words: str


def controls(panel: Panel) -> None:
    word_boxes(panel, "start", "end")
    panel.field(gr.Textbox, "words", max_lines=1, min_width=220, scale=4)


def show(form: Form, context: Context) -> Iterator[Update]:
    listed, t = listed_words(form.words), context.t
    lookup = look_up(form, [form.start, form.end, *(listed or [""])], context)
    start, end, *others = lookup.words
    rows = lookup.space.along_axis(start, end, others)
    start, end = lookup.spelt(start), lookup.spelt(end)
    note = t("vectors.axis_note", start=start, end=end)
    html = t.render(
        "ranking", lookup=lookup, title=f"{start} → {end}", rows=rows[::-1], inputs=[], note=note
    )
    figure = plots.axis(rows, start, end, lookup.spelt)
    yield {"ranking": html, "map": figure, "about": lookup.about}


VIEW = View("axis", 4, Form, show, MAPS, controls)
