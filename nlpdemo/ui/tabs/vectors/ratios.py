"""GloVe's starting point: the ratio of a word's probabilities near two others."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from nlpdemo.text.traditional import Script
from nlpdemo.topics.vectors.cooccurrence import counts_for
from nlpdemo.topics.vectors.space import find, space_for
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.vectors.spaces import about_vectors, listed_words, word_boxes

TELLING_WORDS = 8


@dataclass(frozen=True)
class Form:
    target: str
    contrast: str
    probes: str


def controls(panel: Panel) -> None:
    word_boxes(panel, "target", "contrast")
    panel.field(gr.Textbox, "probes", max_lines=1, min_width=220, scale=3)


def show(form: Form, context: Context) -> Iterator[Update]:
    listed = listed_words(form.probes, allow_blank=True)
    pair = [form.target, form.contrast]
    counts, space = counts_for(pair), space_for(pair, "glove")
    first, second = map(counts.known, pair)
    telling = {
        a: counts.telling(a, b, TELLING_WORDS) for a, b in ((first, second), (second, first))
    }
    words = listed or [word for found in telling.values() for word in found[:2]]
    rows = [
        (probe, *(space.similarity(probe.word, word) for word in pair))
        for probe in counts.probes(first, second, words)
    ]
    t, entry = context.t, find(pair, "glove")
    shown = {"counts": counts, "first": first, "second": second, "rows": rows, "telling": telling}
    drawn = t.render("ratios", spelt=Script(" ".join(pair + listed)).word, **shown)
    yield {"counts": drawn, "about": about_vectors(entry, t)}


VIEW = View("ratios", 5, Form, show, ["counts", "about"], controls)
