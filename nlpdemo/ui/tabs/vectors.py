"""Analogy, neighbours, similarity and an axis of meaning, each as a ranking beside a plot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.text.patterns import split_list
from nlpdemo.ui import plots
from nlpdemo.ui.jobs import View
from nlpdemo.ui.panel import Panel
from nlpdemo.ui.strings import Strings
from nlpdemo.ui.wiring import Context, Wiring
from nlpdemo.vectors.projection import word_map
from nlpdemo.vectors.space import VectorSpace, find, load_space

# The word boxes that each question uses.
QUESTIONS = {
    "analogy": ("b", "a", "c"),
    "neighbors": ("word",),
    "similarity": ("first", "second"),
    "axis": ("start", "end", "words"),
}


@dataclass(frozen=True)
class Form:
    question: str
    a: str
    b: str
    c: str
    word: str
    first: str
    second: str
    start: str
    end: str
    words: str
    exclude: bool
    solid: bool


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.field(gr.Radio, "question", list(QUESTIONS), container=False, elem_classes="segments")
        panel.field(gr.Checkbox, "exclude", value=True, container=False, elem_classes="for-analogy")
        panel.field(gr.Checkbox, "solid", container=False, elem_classes="for-map")
    with gr.Row(elem_classes="ask words"):
        # static/tabs.css shows only the boxes of the chosen question.
        for question, names in QUESTIONS.items():
            for name in names:
                wide = name == "words"
                panel.field(
                    gr.Textbox,
                    name,
                    max_lines=1,
                    min_width=220 if wide else 80,
                    scale=4 if wide else 1,
                    elem_classes=f"for-{question}",
                )
        panel.button("run")
    panel.examples()
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            panel.output("ranking")
        with gr.Column(scale=3, min_width=300):
            panel.plot("map")
    panel.output("about")
    panel.explanation()
    return Wiring(panel, Form, show)


def show(form: Form, context: Context) -> Iterator[View]:
    t = context.t
    words = [getattr(form, name) for name in QUESTIONS[form.question]]
    if form.question == "axis":
        listed = split_list(limits.check_text(form.words, limits.MODEL_CHARACTERS))
        limits.check_count(len(listed), limits.MAP_WORDS, "too_many_words")
        words = [form.start, form.end, *(listed or [""])]
    entry = find(words)
    space = store.load(entry, load_space)
    answer = {
        "analogy": _analogy,
        "neighbors": _neighbors,
        "similarity": _similarity,
        "axis": _axis,
    }
    ranking, figure = answer[form.question](space, [space.known(word) for word in words], form, t)
    manifest = store.manifest(entry)
    about = t.render(
        "vectors_about",
        name=entry.name,
        manifest=manifest,
        scores=store.scores(entry),
        replaced=entry.key not in CATALOG,
    )
    yield {"ranking": ranking, "map": figure, "about": about}


def _analogy(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    b, a, c = words
    ranking = space.analogy(a, b, c, 6, form.exclude)
    found = [scored.word for scored in ranking.words]
    note = t("vectors.excluded" if form.exclude else "vectors.included")
    html = t.render(
        "ranking",
        title=f"{b} − {a} + {c} ≈ {found[0]}",
        rows=ranking.words,
        inputs=words,
        note=note,
    )
    chart = word_map(space, [a, b, c, *found], 3 if form.solid else 2, anchors=[a, b, c, found[0]])
    return html, plots.word_map(chart, words, found[0], [(a, b), (c, found[0])], t)


def _neighbors(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    rows = space.neighbors(words[0], 10).words
    title = t("vectors.nearest", word=words[0])
    html = t.render("ranking", title=title, rows=rows, inputs=[], note=t("vectors.cosine"))
    chart = word_map(space, words + [row.word for row in rows], 3 if form.solid else 2)
    return html, plots.word_map(chart, words, None, [], t)


def _similarity(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    company = {word: [row.word for row in space.neighbors(word, 4).words] for word in words}
    html = t.render(
        "similarity",
        words=words,
        cosine=space.similarity(*words),
        angle=space.angle(*words),
        company=company,
    )
    around = [neighbor for found in company.values() for neighbor in found]
    chart = word_map(space, words + around, 3 if form.solid else 2)
    return html, plots.word_map(chart, words, None, [], t)


def _axis(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    start, end, *others = words
    rows = space.along_axis(start, end, others)
    note = t("vectors.axis_note", start=start, end=end)
    html = t.render("ranking", title=f"{start} → {end}", rows=rows[::-1], inputs=[], note=note)
    return html, plots.axis(rows, start, end)
